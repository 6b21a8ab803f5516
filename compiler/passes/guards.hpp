/// What can be told of guards from their ands, ors and nots alone.
#pragma once

#include "ir/value.hpp"

namespace swell::passes {

/// Whether one of the guards holds for every outcome of the comparisons in them.
bool exhaustive(const std::vector<ir::Value>& guards);

/// The conditions that `guard` is the conjunction of, in order of id.
std::vector<ir::Value> conjuncts(ir::Value guard);

}  // namespace swell::passes
