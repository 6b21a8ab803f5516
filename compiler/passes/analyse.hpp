/// The passes, in order. No header outside this folder includes isl's.
#pragma once

#include <variant>

#include "ir/schedule.hpp"

namespace swell::passes {

/// How each variant of the nest can run in parallel, or why it cannot. There is at least one.
std::vector<ir::Variant> analyse(const ir::Nest& nest);

}  // namespace swell::passes
