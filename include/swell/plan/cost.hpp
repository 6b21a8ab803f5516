/// The planner's estimates, in cycles for each cell on one core. They only choose between right ways of running a nest,
/// and lean towards the loop as written.
#pragma once

#include "swell/plan/plan.hpp"

namespace swell {

double serial_cycles(const Shape& shape);
/// For blocks of cells run one at a time, in the shape's order.
double block_cycles(const Shape& shape);
double lane_cycles(const Shape& shape);

}  // namespace swell
