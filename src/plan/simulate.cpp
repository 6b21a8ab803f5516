#include "swell/plan/simulate.hpp"

#include <algorithm>
#include <vector>

namespace swell {

double simulate_efficiency(const Plan& plan, int workers, double latency) {
  struct Finished {
    long position;
    double time;
  };
  double point_time = 1;
  for (int axis = 2; axis < plan.shape.rank; ++axis) point_time *= static_cast<double>(plan.shape.extent[axis]);

  std::vector<double> idle_from(plan.threaded ? workers : 1, 0.0);
  std::vector<Finished> before;
  double alone = 0;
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
      const double time = point_time * static_cast<double>(tile.size() * strip_cells(plan, strip).size());
      alone += time;
      clock += time;
      finished.push_back({tile.end, clock});
    }
    before = std::move(finished);
  }
  return alone / (workers * std::ranges::max(idle_from));
}

}  // namespace swell
