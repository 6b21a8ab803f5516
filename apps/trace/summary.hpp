#pragma once

#include "trace/timeline.hpp"

namespace swell::timeline {

/// All the sweeps of one name.
struct Summary {
  std::string name;
  const Sweep* typical;  ///< Half of the time went on shorter ones.
  long count = 0, workers = 0;
  double seconds = 0;  ///< On the slowest rank.
  /// The same, were each sweep as long as the median of those of its size.
  double steady_seconds = 0;
  double busy_seconds = 0, bytes = 0;  ///< Of all workers.
  /// Shares of the workers' time, which add up to 1. A ramp is before a worker's first tile or after its last.
  double utilisation = 0, ramp = 0, waits = 0, messages = 0;
  /// The share of the busiest worker's time that the mean worker does not need.
  double imbalance = 0;
  double critical_seconds = 0;  ///< With any number of threads in a rank.
};

/// The longest first.
std::vector<Summary> summarise(const Timeline& timeline);

/// The time of a sweep's tiles or tasks, as measured, on so many threads that wait only for what they need.
double replay(const Sweep& sweep, int threads);

}  // namespace swell::timeline
