#include "swell/plan/face_plan.hpp"

#include "swell/core/buffer.hpp"

namespace swell {
namespace {

// A face that leaves a box goes to a slower cache, or to another core. Sides this long make that rare enough.
constexpr long kLeastSide = 4;
constexpr long kLeastTiles = 8;
// The tallest register tile.
constexpr long kStepGrain = 16;
// In cycles, for a row of a tile to pay for its loop's set-up.
constexpr double kLeastRow = 4000;
constexpr double kHandOversInTile = 60;
// Memory answers this many times more slowly under load.
constexpr double kLoadedMemory = 4;

// The size of the pieces if `count` is cut evenly into pieces of at most `most`.
long even_piece(long count, long most) { return divide_up(count, divide_up(count, std::max(most, 1L))); }

}  // namespace

long FacePlan::passes_per_direction() const { return divide_up(shape.steps, pass_steps); }

long FacePlan::strips_per_pass() const { return divide_up(shape.extent[0], box[0]); }

double FacePlan::cycles() const {
  double count = static_cast<double>(shape.directions) * static_cast<double>(shape.blocks * shape.steps);
  for (const long extent : shape.extent) count *= static_cast<double>(extent);
  return count * shape.step_cycles;
}

FacePlan make_plan(const FaceShape& shape, const Machine& machine, const SweepMapping& mapping) {
  FacePlan plan{.shape = shape, .box = shape.extent};
  const long most_steps = std::max(machine.l1_bytes() / 6 / shape.step_bytes, 1L);
  const long grain = most_steps >= kStepGrain ? kStepGrain : 1;
  plan.pass_steps = std::min(shape.steps, round_up(even_piece(shape.steps, most_steps), grain));
  const double cell_cycles = shape.step_cycles * static_cast<double>(plan.pass_steps);
  plan.lead = between(kLoadedMemory * machine[Level::kNuma].latency * machine.hertz / cell_cycles, 2, 16);
  if (shape.rank == 1) return plan;

  // A row's faces should wait for the next row in the first-level cache.
  const long row = std::max(machine.l1_bytes() * 2 / 3 / plan.face_bytes(), kLeastSide);
  if (shape.rank > 2) plan.box[2] = even_piece(shape.extent[2], std::max(row / shape.extent[3], kLeastSide));
  const double column_cycles = cell_cycles * static_cast<double>(shape.extent[2] * shape.extent[3]);
  // A pipeline keeps about as many workers busy as its strips have tiles.
  const long widest = std::min(divide_up(shape.extent[1], kLeastTiles), row);
  plan.box[1] = even_piece(shape.extent[1], between(kLeastRow / column_cycles, kLeastSide, widest));
  const double row_cycles = column_cycles * static_cast<double>(plan.box[1]);
  plan.box[0] = even_piece(shape.extent[0],
                           between(kHandOversInTile * machine.hand_over_cycles() / row_cycles, 2 * kLeastSide, 64));
  if (mapping.strip > 0) plan.box[0] = even_piece(shape.extent[0], mapping.strip);
  if (mapping.tile > 0) plan.box[1] = even_piece(shape.extent[1], mapping.tile);
  return plan;
}

FacePlan make_stress_plan(const FaceShape& shape) {
  constexpr long kSteps = 19;
  return {.shape = shape,
          .box = {std::min(shape.extent[0], 2L), std::min(shape.extent[1], 3L), std::min(shape.extent[2], 2L),
                  shape.extent[3]},
          .pass_steps = std::min(shape.steps, kSteps)};
}

FaceStore store_of(const FacePlan& plan, int axis) {
  FaceStore store{.bytes = plan.face_bytes(), .outlives_box = plan.box[axis] < plan.shape.extent[axis]};
  for (int other = SWELL_MAX_RANK - 1; other >= 0; --other) {
    if (other == axis || (other < axis && !store.outlives_box)) continue;
    store.strides[other] = store.bytes;
    const bool spans_grid = other > axis && store.outlives_box;
    store.bytes = size_product({store.bytes, spans_grid ? plan.shape.extent[other] : plan.box[other]});
  }
  return store;
}

Plan pipeline_of(const FacePlan& plan) {
  const long strips = plan.shape.directions * plan.passes_per_direction() * plan.strips_per_pass();
  return {.shape = {.rank = 3, .extent = {strips, plan.shape.extent[1], 1}}, .tile_width = plan.box[1]};
}

std::string to_string(const Sizes& sizes, int rank) {
  std::string text = std::to_string(sizes[0]);
  for (int axis = 1; axis < rank; ++axis) text.append(" x ").append(std::to_string(sizes[axis]));
  return text;
}

std::string to_string(const FacePlan& plan) {
  const auto sizes = [&](const Sizes& of) { return to_string(of, plan.shape.rank); };
  return sizes(plan.shape.extent) + " cells in boxes of " + sizes(plan.box) + "; " + std::to_string(plan.shape.blocks) +
         " block(s) of groups, each in " + std::to_string(plan.shape.directions * plan.passes_per_direction()) +
         " pass(es)";
}

}  // namespace swell
