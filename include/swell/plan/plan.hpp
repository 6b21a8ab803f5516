#pragma once

#include <algorithm>
#include <array>
#include <string>

#include "swell/abi.h"
#include "swell/machine/mapping.hpp"

namespace swell {

/// What the planner needs to know of a nest. The terms are those of `swell_nest`.
struct Shape {
  int rank = 2;
  std::array<long, SWELL_MAX_RANK> extent{};
  bool coupled = true;
  int tile_skew = 0;
  int row_skew = 0;
  swell_order order = SWELL_ROW_MAJOR;
  long cost = 1;
  long latency = 0;
  int lane_rows = 0;    ///< Rows in a strip of lanes; 0 if the cell cannot run on lanes.
  long step_bytes = 0;  ///< Staged bytes for one step of such a strip.
  int vector_bytes = 64;
  int lane_by_lane = 0;
  bool rows_share_sets = false;  ///< A strip's rows lie a multiple of a page apart, or nearly.
  long row_length = 0;           ///< The mean, if the rows are not all as long as the last extent.
  long reach = 0;  ///< If the lanes leave a rim: how many steps back and ahead their windows reach, together, plus one.
  int sums = 0;    ///< Whose terms are added in serial order.
  long bytes = 0;

  [[nodiscard]] long mean_columns() const { return row_length > 0 ? row_length : extent[rank - 1]; }
};

/// How a nest is cut up. Axis 0 is cut into strips, which workers claim in order. A strip is cut into tiles along
/// the skewed axis 1, whose positions are x[1] + tile_skew * x[0]; the other axes run whole within a tile. A tile may
/// start once the strip before it has passed the tile's last position.
///
/// A plan does not depend on the number of threads, so neither does the code that computes any one cell.
struct Plan {
  Shape shape;
  bool worthwhile = false;  ///< Otherwise the loop as written is faster.
  bool threaded = false;    ///< Enough independent work for a second thread.
  bool on_lanes = false;
  double cell_cycles = 1;  ///< An estimate, for one core.
  long strip_height = 1;
  long tile_width = 1;
  long lead = 0;  ///< How far beyond a tile the strip before must have got, so that its last row can be prefetched.
  long block_rows = 1;   ///< A tile's part of a plane runs in blocks of at most this many rows.
  long chunk_steps = 1;  ///< On lanes, a block is staged this many steps at a time.
};

/// A half-open range of cells or positions.
struct Span {
  long begin = 0, end = 0;
  [[nodiscard]] long size() const { return end - begin; }
};

/// Less than empty, so that it adds nothing to a hull. It can be shifted, and its size taken, without overflow.
inline constexpr Span kNothing{1L << 60, -(1L << 60)};
inline Span hull(Span a, Span b) { return {std::min(a.begin, b.begin), std::max(a.end, b.end)}; }
inline Span overlap(Span a, Span b) { return {std::max(a.begin, b.begin), std::min(a.end, b.end)}; }
inline Span shifted(Span span, long by) { return {span.begin + by, span.end + by}; }

/// Clamps first, because the amount of work in a huge nest does not fit an integer.
inline long between(double wanted, long least, long most) {
  return static_cast<long>(std::clamp(wanted, static_cast<double>(least), static_cast<double>(std::max(least, most))));
}

/// Less work than this, in cycles, is not worth waking a team for.
inline constexpr double kLeastSharedWork = 200'000;

Plan make_plan(const Shape& shape, const Machine& machine, const SweepMapping& mapping = {});

/// A plan with the smallest pieces, worthwhile at any size: it makes small tests cross every kind of boundary.
Plan make_stress_plan(const Shape& shape);

/// About how many cells there are.
double cell_count(const Shape& shape);

long strip_count(const Plan& plan);
/// The strip's cells on axis 0.
Span strip_cells(const Plan& plan, long strip);
/// The positions that the strip's cells take on the skewed axis.
Span strip_positions(const Plan& plan, long strip);
/// The tile of `strip` that starts at `position`. Tiles end at multiples of the width, so that those of all strips line
/// up.
Span tile_at(const Plan& plan, long strip, long position);

/// How far beyond a tile the strip before must have got. With few workers there is room for more than the plan's own
/// lead, which keeps one core's hardware prefetcher off the rows that another is about to write.
long lead_for(const Plan& plan, int workers);

std::string to_string(const Plan& plan);

}  // namespace swell
