#include "swell/plan/cost.hpp"

#include <algorithm>
#include <cmath>

namespace swell {
namespace {

double rows_of(const Shape& shape) { return static_cast<double>(shape.extent[shape.rank - 2]); }
double columns_of(const Shape& shape) { return static_cast<double>(shape.mean_columns()); }

}  // namespace

double serial_cycles(const Shape& shape) {
  // The processor looks about this many cells ahead, and so overlaps the ends of neighbouring rows by itself.
  constexpr double kLookAhead = 30;
  const double columns = columns_of(shape),
               waiting = static_cast<double>(shape.latency) * columns / (columns + kLookAhead);
  return std::max(SWELL_SERIAL_CYCLES(static_cast<double>(shape.cost), shape.latency > 0), waiting);
}

double block_cycles(const Shape& shape) {
  constexpr double kRowSetUp = 8, kStepSetUp = 6, kVectorsSetUp = 60;
  if (shape.order == SWELL_ROW_MAJOR) return serial_cycles(shape) + kRowSetUp / columns_of(shape);
  if (shape.order == SWELL_ROW_VECTORS)
    return SWELL_SERIAL_CYCLES(static_cast<double>(shape.cost), false) + kVectorsSetUp / columns_of(shape);
  const double rows = std::min<double>(rows_of(shape), SWELL_DIAGONAL_ROWS);
  // A step waits for the row above too, through memory and often through more of the cell than the row's own
  // recurrence.
  const double step =
      std::max(rows * (1 + static_cast<double>(shape.cost) / 4), 2.0 * static_cast<double>(shape.latency)) + kStepSetUp;
  return step * (columns_of(shape) + shape.row_skew * (rows - 1)) / (rows * columns_of(shape));
}

double lane_cycles(const Shape& shape) {
  constexpr long kLineBytes = SWELL_LINE_LENGTH(1);
  constexpr double kSweepSetUp = 900, kVector = 4, kStagedVector = 6;
  // Narrower vectors lose less than their share, because staging and latency do not shrink with them.
  const double lanes = shape.lane_rows / 8.0, narrowness = shape.vector_bytes == 64   ? 1
                                                           : shape.vector_bytes == 32 ? 1.4
                                                                                      : 2.6;
  const double windows = static_cast<double>(shape.step_bytes) / static_cast<double>(kLineBytes);
  const double vector =
      (kVector + kStagedVector * std::max(windows, 1.0) + static_cast<double>(shape.cost) / 2) * narrowness;
  // Each strip has a halo to stage, and each row two ramps.
  const double strips = std::ceil(rows_of(shape) / shape.lane_rows);
  const double slots =
      (std::ceil(rows_of(shape) / lanes) + strips) * (columns_of(shape) + 16 + lanes * (1 + shape.row_skew));
  // At each end of a row, half a piece and the windows' reach run one cell at a time, and the lanes keep starting anew.
  constexpr double kRimCells = 16, kRimRow = 250;
  const double rim =
      shape.reach > 0 ? (kRimCells + static_cast<double>(shape.reach)) * serial_cycles(shape) + kRimRow : 0;
  // A lone vector has nothing to overlap its recurrence with, and one that is not full is staged lane by lane.
  constexpr double kPartVector = 45;
  const double alone =
      rows_of(shape) < 1.5 * lanes ? (2.0 * static_cast<double>(shape.latency) + kPartVector) / rows_of(shape) : 0;
  return std::max(vector * slots / (rows_of(shape) * columns_of(shape)), alone) +
         shape.lane_by_lane * SWELL_LANE_BY_LANE_CYCLES + rim / columns_of(shape) + kSweepSetUp / cell_count(shape);
}

}  // namespace swell
