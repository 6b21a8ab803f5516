/// What is chosen where a sweep begins: its plan, whether that may run, and on how many threads.
#pragma once

#include "swell/plan/plan.hpp"
#include "swell/trace/trace.hpp"

namespace swell::cpu {

/// From the environment.
struct Settings {
  bool verbose, stress;
  unsigned long seed;
};
const Settings& settings();

Plan plan_for(const swell_nest& nest);

/// Why the loop must run as written, or null.
const char* obstacle_to(const swell_nest& nest, const Plan& plan);

/// For work that threads could share, and that would take one so many cycles. `threads` is as for swell_begin.
int team_size(double cycles, int threads);
/// The same, within what the mapping gives the sweep of that name.
int team_size(double cycles, int threads, std::string_view name);

/// Says how a nest runs, under SWELL_VERBOSE and in the timeline.
trace::Sweep announce(const swell_nest& nest, const Plan& plan, int threads);

}  // namespace swell::cpu
