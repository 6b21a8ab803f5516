#include "swell/plan/dependences.hpp"

#include <algorithm>

namespace swell {
namespace {

// The least skew for which along + skew * across >= least, where across > 0.
int skew_for(long across, long along, long least) {
  return static_cast<int>(std::max(0L, (least - along + across - 1) / across));
}

}  // namespace

void fit_to_dependences(Shape& shape, std::span<const Distance> distances) {
  const int row = shape.rank - 2, column = shape.rank - 1;
  shape.coupled = false;
  shape.tile_skew = shape.row_skew = 0;
  shape.order = SWELL_ROW_MAJOR;
  for (const Distance& distance : distances) {
    if (distance[0] > 0) {
      shape.coupled = true;
      shape.tile_skew = std::max(shape.tile_skew, skew_for(distance[0], distance[1], 0));
    }
    if (std::any_of(distance.begin(), distance.begin() + row, [](int part) { return part != 0; })) continue;
    if (distance[row] > 0) {
      shape.row_skew = std::max(shape.row_skew, skew_for(distance[row], distance[column], 1));
    } else {
      shape.order = SWELL_DIAGONAL;
    }
  }
  if (shape.rank == 2) shape.tile_skew = shape.row_skew;
}

}  // namespace swell
