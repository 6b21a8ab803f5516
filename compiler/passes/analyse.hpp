/// The passes, in order. No header outside this folder includes isl's.
#pragma once

#include <variant>

#include "ir/schedule.hpp"

namespace swell::passes {

/// How the nest can run in parallel, or why it cannot.
std::variant<ir::Refusal, ir::Schedule> analyse(const ir::Nest& nest);

}  // namespace swell::passes
