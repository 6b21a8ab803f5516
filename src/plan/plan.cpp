#include "swell/plan/plan.hpp"

#include <algorithm>
#include <bit>

#include "swell/core/buffer.hpp"
#include "swell/plan/cost.hpp"

namespace swell {
namespace {

// A shorter run of a row, in cycles, loses too much to its loop's set-up and to the start of the prefetcher.
constexpr double kLeastRun = 1500;
// A strip trails the one before it by a tile, so this many tiles in a strip keep about half as many workers busy.
constexpr long kTilesPerStrip = 64;
// With fewer strips than this for each worker, the last round of them leaves many idle.
constexpr long kStripsEach = 8, kWantedStrips = 64;
constexpr long kTallStrip = 32;
constexpr long kLaneLead = 64;
// To keep a term of an ordered sum, and add it later.
constexpr double kTermCycles = 3;
// The transposes move 16 steps at a time.
constexpr long kChunkGrain = 16;

long plane_rows(const Shape& shape) { return shape.extent[shape.rank - 2]; }

// The staged lines get a third of the cache; the rows that they are copied from and to, and those being prefetched,
// take the rest. A tall strip hides more of the recurrence's latency, so steps are given up before rows, and rows only
// if the lines would take more than two fifths.
void cut_lanes(Plan& plan, const Machine& machine) {
  const Shape& shape = plan.shape;
  const long cache_steps = machine.l1_bytes() / std::max(shape.step_bytes, 1L);
  if (shape.rows_share_sets) {
    // Such rows evict each other whatever the size, so it is best to take few and to use whole cache lines of them.
    plan.block_rows = 2 * kChunkGrain;
    plan.chunk_steps = 4 * kChunkGrain;
    return;
  }
  plan.block_rows = cache_steps * 2 / 5 >= kChunkGrain ? shape.lane_rows : shape.lane_rows / 2;
  // A long grid of few rows would be one strip, and so have one thread.
  const bool is_long = shape.rank == 2 && plan.cell_cycles * cell_count(shape) >= 4 * kLeastSharedWork;
  while (is_long && 2 * plane_rows(shape) < 3 * plan.block_rows && plan.block_rows > kTallStrip) plan.block_rows /= 2;
  const long steps = cache_steps / 3 * shape.lane_rows / std::min(plan.block_rows, plane_rows(shape));
  plan.chunk_steps = steps >= 4 * kChunkGrain   ? 4 * kChunkGrain
                     : steps >= 2 * kChunkGrain ? 2 * kChunkGrain
                                                : kChunkGrain;
}

// Of one place on axes 0 and 1.
double point_cycles(const Plan& plan) {
  const Shape& shape = plan.shape;
  if (shape.rank == 2) return plan.cell_cycles;
  return plan.cell_cycles * cell_count(shape) / static_cast<double>(shape.extent[0] * shape.extent[1]);
}

// The rows at a strip's two borders pass between cores, so a strip should be tall and a tile take a while.
void cut_plane(Plan& plan, const Machine& machine) {
  const Shape& shape = plan.shape;
  const long rows = shape.extent[0], columns = shape.mean_columns();
  if (plan.on_lanes) {
    plan.strip_height = plan.block_rows;
    plan.tile_width =
        round_up(std::max(columns / kTilesPerStrip, std::clamp(columns / 16, 1L, 2 * kLaneLead)), kLaneLead);
    plan.lead = std::max(columns >= 8 * kLaneLead ? kLaneLead : 0, shape.reach);
  } else {
    const long grain = shape.order == SWELL_DIAGONAL ? SWELL_DIAGONAL_ROWS : 1;
    const double row_cycles = point_cycles(plan) * static_cast<double>(columns);
    const long wanted = between(512 * machine.hand_over_cycles() / row_cycles, 1, rows / 8);
    plan.strip_height = round_up(
        std::max(wanted, std::min(rows / std::min(kStripsEach * machine.processors, kWantedStrips), kTallStrip)),
        grain);
    const double step_cycles = point_cycles(plan) * static_cast<double>(plan.strip_height);
    plan.tile_width =
        std::max(columns / kTilesPerStrip, between(32 * machine.hand_over_cycles() / step_cycles, 1, columns / 4));
    // The prefetcher starts anew on each row of a tile, so that is made long if the workers still fit into a strip.
    const double cell_bytes = std::max(static_cast<double>(shape.bytes) / cell_count(shape), 8.0);
    plan.tile_width = std::max(plan.tile_width, between(static_cast<double>(machine.l1_bytes()) / cell_bytes, 1,
                                                        columns / (4 * std::max(machine.processors, 2))));
    if (shape.order == SWELL_ROW_VECTORS) {
      plan.strip_height = std::min(plan.strip_height, kTallStrip);
      plan.tile_width = round_up(between(1.5 * kLeastRun / serial_cycles(shape), 1, columns / 2), kChunkGrain);
    }
    if (shape.latency == 0)
      plan.tile_width = std::max(plan.tile_width, between(kLeastRun / plan.cell_cycles, 1, columns));
  }
  if (!shape.coupled) plan.tile_width = shape.extent[1] + shape.tile_skew * rows;
}

// Above rank 2 a taller strip reuses more of what its neighbouring planes brought into the cache, and over a
// time loop it is what tiles through time. Every processor still gets as many strips as the others.
void cut_volume(Plan& plan, const Machine& machine) {
  constexpr long kTallest = 16;
  const Shape& shape = plan.shape;
  // Blocks decide which cells are on a rim, and those may be fused differently. So an affinity mask must not move them.
  const long processors = plan.on_lanes && shape.reach > 0 ? 2 : machine.processors;
  plan.strip_height =
      shape.sums > 0 ? 1 : divide_up(shape.extent[0], round_up(divide_up(shape.extent[0], kTallest), processors));
  const double step_cycles = point_cycles(plan);
  plan.tile_width = between(16 * machine.hand_over_cycles() / step_cycles, 1, shape.extent[1] / 8);
  if (shape.rank == 3 && (plan.on_lanes || shape.order == SWELL_DIAGONAL)) {
    plan.tile_width = round_up(plan.tile_width, plan.block_rows);
  }
}

// Two strips overlap only if the second can start well before the first ends.
bool threads_pay(const Plan& plan) {
  const Shape& shape = plan.shape;
  const double cycles = plan.cell_cycles * cell_count(shape);
  const long gaps = shape.rank == 2 ? shape.extent[1] - shape.mean_columns() : 0;
  const long lag = plan.tile_width + plan.lead + shape.tile_skew * plan.strip_height;
  const bool overlap = !shape.coupled || 3 * lag <= 2 * (strip_positions(plan, 0).size() - gaps);
  return strip_count(plan) > 1 && overlap && cycles >= kLeastSharedWork;
}

// At rank 2 a strip on lanes is one block, and where no dependence crosses the strips each is one tile.
void follow(Plan& plan, const SweepMapping& mapping) {
  const Shape& shape = plan.shape;
  if (mapping.strip > 0 && plan.on_lanes && shape.rank == 2) {
    plan.block_rows =
        std::clamp<long>(std::bit_floor<unsigned long>(mapping.strip), shape.lane_rows / 4, shape.lane_rows);
    plan.strip_height = plan.block_rows;
  } else if (mapping.strip > 0 && shape.sums == 0) {
    plan.strip_height = std::min(mapping.strip, std::max(shape.extent[0], 1L));
  }
  if (mapping.tile > 0 && (shape.coupled || shape.rank > 2))
    plan.tile_width = plan.on_lanes && shape.rank == 2 ? round_up(mapping.tile, kChunkGrain) : mapping.tile;
}

}  // namespace

Plan make_plan(const Shape& shape, const Machine& machine, const SweepMapping& mapping) {
  const double serial = serial_cycles(shape), in_blocks = block_cycles(shape);
  const double on_lanes = shape.lane_rows > 0 ? lane_cycles(shape) : serial;
  Plan plan{.shape = shape,
            .on_lanes = mapping.lanes && shape.lane_rows > 0 && on_lanes < std::min(serial * 0.9, in_blocks * 1.2)};
  plan.cell_cycles = plan.on_lanes ? on_lanes : in_blocks;
  if (plan.on_lanes) {
    cut_lanes(plan, machine);
  } else {
    plan.block_rows = shape.order == SWELL_DIAGONAL ? SWELL_DIAGONAL_ROWS : plane_rows(shape);
  }
  if (shape.rank == 2) {
    cut_plane(plan, machine);
  } else {
    cut_volume(plan, machine);
  }
  follow(plan, mapping);
  plan.threaded = threads_pay(plan);
  // The plan may be run by one thread, so it must be about as fast as the loop even then.
  const double cycles = plan.cell_cycles + kTermCycles * shape.sums;
  plan.worthwhile = (plan.on_lanes && shape.sums == 0) || cycles < (plan.threaded ? 1.1 : 0.7) * serial;
  return plan;
}

Plan make_stress_plan(const Shape& shape) {
  Plan plan{.shape = shape, .worthwhile = true, .threaded = true, .on_lanes = shape.lane_rows > 0};
  plan.block_rows = plan.on_lanes ? shape.lane_rows / 4 : 3;
  plan.chunk_steps = kChunkGrain;
  plan.lead = shape.rank == 2 ? shape.reach : 0;
  plan.strip_height = shape.rank > 2 ? 2 : plan.on_lanes ? plan.block_rows : 5;
  plan.tile_width = !plan.on_lanes || shape.rank == 4 ? 2 : shape.rank == 2 ? kChunkGrain + 3 : plan.block_rows + 3;
  return plan;
}

double cell_count(const Shape& shape) {
  auto cells = static_cast<double>(shape.mean_columns());
  for (int axis = 0; axis < shape.rank - 1; ++axis) cells *= static_cast<double>(shape.extent[axis]);
  return cells;
}

long strip_count(const Plan& plan) { return divide_up(plan.shape.extent[0], plan.strip_height); }

Span strip_cells(const Plan& plan, long strip) {
  const long begin = strip * plan.strip_height;
  return {begin, std::min(begin + plan.strip_height, plan.shape.extent[0])};
}

Span strip_positions(const Plan& plan, long strip) {
  const Span cells = strip_cells(plan, strip);
  return {plan.shape.tile_skew * cells.begin, plan.shape.tile_skew * (cells.end - 1) + plan.shape.extent[1]};
}

Span tile_at(const Plan& plan, long strip, long position) {
  return {position, std::min(round_up(position + 1, plan.tile_width), strip_positions(plan, strip).end)};
}

long lead_for(const Plan& plan, int workers) {
  constexpr long kPrefetcherReach = 1024;
  if (plan.shape.rank > 2) return plan.lead;
  const long spare =
      plan.shape.mean_columns() * 3 / 4 / workers - plan.tile_width - plan.shape.tile_skew * plan.strip_height;
  return std::clamp(spare * 2 / 3, plan.lead, kPrefetcherReach);
}

std::string to_string(const Plan& plan) {
  std::string text = std::to_string(plan.shape.extent[0]);
  for (int axis = 1; axis < plan.shape.rank; ++axis) text += " x " + std::to_string(plan.shape.extent[axis]);
  if (!plan.worthwhile) return text + " cells: too small or thin to gain";
  text += " cells in tiles of " + std::to_string(plan.strip_height) + " x " + std::to_string(plan.tile_width) +
          ", skew " + std::to_string(plan.shape.tile_skew);
  if (plan.on_lanes) {
    text +=
        "; on lanes, " + std::to_string(plan.block_rows) + " rows by " + std::to_string(plan.chunk_steps) + " steps";
  }
  return text;
}

}  // namespace swell
