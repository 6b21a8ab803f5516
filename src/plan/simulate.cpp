#include "swell/plan/simulate.hpp"

#include <algorithm>
#include <vector>

namespace swell {

double simulate_time(const Plan& plan, int workers, double latency, const std::function<double(long, Span)>& time_of) {
  struct Finished {
    long position;
    double time;
  };
  std::vector<double> idle_from(plan.threaded ? workers : 1, 0.0);
  std::vector<Finished> before;
  for (long strip = 0; strip < strip_count(plan); ++strip) {
    double& clock = *std::ranges::min_element(idle_from);
    const Span positions = strip_positions(plan, strip);
    std::vector<Finished> finished;
    for (long position = positions.begin; position < positions.end; position = finished.back().position) {
      const Span tile = tile_at(plan, strip, position);
      if (plan.shape.coupled && strip > 0) {
        const long needed = std::min(tile.end + lead_for(plan, workers), before.back().position);
        clock = std::max(clock, std::ranges::lower_bound(before, needed, {}, &Finished::position)->time + latency);
      }
      clock += time_of(strip, tile);
      finished.push_back({tile.end, clock});
    }
    before = std::move(finished);
  }
  return std::ranges::max(idle_from);
}

double simulate_efficiency(const Plan& plan, int workers, double latency) {
  double point_time = 1, alone = 0;
  for (int axis = 2; axis < plan.shape.rank; ++axis) point_time *= static_cast<double>(plan.shape.extent[axis]);
  const double together = simulate_time(plan, workers, latency, [&](long strip, Span tile) {
    const double time = point_time * static_cast<double>(tile.size() * strip_cells(plan, strip).size());
    return alone += time, time;
  });
  return alone / (workers * together);
}

}  // namespace swell
