/// What can be told of guards from their ands, ors and nots alone.
#pragma once

#include "ir/value.hpp"

namespace swell::passes {

/// Whether one of the guards holds for every outcome of the comparisons in them.
bool exhaustive(const std::vector<ir::Value>& guards);

/// Whether the comparisons for which `is_known` holds decide if any of the guards does.
bool decided_by(const std::vector<ir::Value>& guards, const std::function<bool(ir::Value)>& is_known);

/// The conditions that `guard` is the conjunction of, in order of id.
std::vector<ir::Value> conjuncts(ir::Value guard);

}  // namespace swell::passes
