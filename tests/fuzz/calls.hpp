/// The calls that a cell makes.
#pragma once

#include "fuzz/draft.hpp"

namespace swell::fuzz {

/// Of the C library, on a real.
Value math_call(Draft& draft, const Value& argument);
/// Of a new small function, with `first` as the first argument. If the nest is promised, the call may be hidden.
Value function_call(Draft& draft, const Scope& scope, const Value& first);

}  // namespace swell::fuzz
