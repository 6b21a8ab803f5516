#pragma once

#include <functional>

#include "swell/plan/plan.hpp"

namespace swell {

/// The efficiency, from 0 to 1, with which `workers` would run the plan: the time of one worker alone over `workers`
/// times the time of the team. Every slot of a tile, ramps included, takes one unit of time, and a finished tile is
/// seen by the next strip `latency` units later. Memory bandwidth is not modelled.
double simulate_efficiency(const Plan& plan, int workers, double latency);

/// The same team's time, given that of each tile of a strip.
double simulate_time(const Plan& plan, int workers, double latency, const std::function<double(long, Span)>& time_of);

}  // namespace swell
