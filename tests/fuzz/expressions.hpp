#pragma once

#include "fuzz/draft.hpp"

namespace swell::fuzz {

/// `depth` is the most operations on the way from a leaf.
Value random_value(Draft& draft, const Scope& scope, int depth);
/// One that may be assigned to the slot.
Value random_value(Draft& draft, const Scope& scope, int depth, const Slot& slot);
Value random_condition(Draft& draft, const Scope& scope, int depth);

}  // namespace swell::fuzz
