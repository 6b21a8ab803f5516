#pragma once

#include "fuzz/draft.hpp"

namespace swell::fuzz {

/// Whether every conflict between the cells will have a constant distance, whatever the body.
bool can_promise(const Draft& draft);
/// A `depend` clause that is true of the accesses that the body made.
std::string depend_clause(Draft& draft);

}  // namespace swell::fuzz
