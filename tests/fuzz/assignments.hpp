#pragma once

#include "fuzz/values.hpp"

namespace swell::fuzz {

/// A statement that brings `value` into `target` by plain or compound assignment, and leaves it within the slot.
std::string random_assignment(Random& random, const std::string& target, const Slot& slot, const Value& value);

}  // namespace swell::fuzz
