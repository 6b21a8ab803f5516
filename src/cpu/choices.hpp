/// What is chosen where a sweep begins: its plan, whether that may run, and on how many threads.
#pragma once

#include "swell/plan/plan.hpp"

namespace swell::cpu {

/// From the environment.
struct Settings {
  bool verbose, stress;
  unsigned long seed;
  int processors;
};
const Settings& settings();

Plan plan_for(const swell_nest& nest);

/// Why the loop must run as written, or null.
const char* obstacle_to(const swell_nest& nest, const Plan& plan);

/// For work that threads could share, and that would take one so many cycles. `threads` is as for swell_begin.
int team_size(double cycles, int threads);

/// Says, under SWELL_VERBOSE, how a nest runs.
void announce(const swell_nest& nest, const Plan& plan, int threads);

}  // namespace swell::cpu
