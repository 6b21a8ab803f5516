#include "swell/plan/kba_plan.hpp"

#include <cmath>

namespace swell {
namespace {

// The longest chain of stages goes from rank to rank across an axis once for each run of directions.
long hops_on(const KbaPlan& plan, int axis) { return plan.shape.runs[axis] * (plan.ranks[axis] - 1); }

// From 1 to `most` in steps of about a quarter, or only what is asked for.
void for_each_choice(long wanted, long most, const auto& visit) {
  if (wanted > 0) return visit(std::min(wanted, most));
  for (long choice = 1; choice < most; choice += 1 + choice / 4) visit(choice);
  visit(most);
}

}  // namespace

long KbaPlan::idle_stages() const {
  long count = hops_on(*this, 0) * slabs;
  for (int axis = 1; axis < SWELL_MAX_RANK; ++axis) count += hops_on(*this, axis);
  return count;
}

KbaPrediction predict(const KbaPlan& plan, const KbaCosts& costs) {
  const auto real = [](long number) { return static_cast<double>(number); };
  const KbaShape& shape = plan.shape;
  const double threads = std::max(costs.threads, 1), blocks = real(shape.blocks) / real(plan.group_runs());
  std::array<double, SWELL_MAX_RANK> sides{};
  double cells = 1, all_cells = 1;
  for (int axis = 0; axis < SWELL_MAX_RANK; ++axis) {
    sides[axis] =
        real(std::max(divide_up(shape.extent[axis], plan.ranks[axis]), 1L)) / (axis == 0 ? real(plan.slabs) : 1);
    cells *= sides[axis], all_cells *= real(shape.extent[axis]);
  }
  // The threads of a rank end a stage about a quarter of a block apart.
  const double block_seconds = costs.point_seconds * real(shape.block_points);
  double stage = costs.stage_seconds + cells * block_seconds * (blocks + (threads - 1) / 4) / threads, waits = 0;
  for (int axis = 0; axis < SWELL_MAX_RANK; ++axis) {
    const double bytes = cells / sides[axis] * blocks * real(shape.line_bytes),
                 slabs = axis == 0 ? real(plan.slabs) : 1;
    const double copies = (2 * (slabs - 1) + real(std::min(plan.ranks[axis] - 1, 2L))) / slabs;
    stage += copies * bytes / costs.copy_rate / threads + (plan.ranks[axis] > 1 ? bytes / costs.bandwidth / slabs : 0);
    waits += real(hops_on(plan, axis)) * costs.latency;
  }
  const double seconds = real(plan.stages() + plan.idle_stages()) * stage + waits;
  const double ideal = all_cells * real(shape.directions * shape.blocks) * block_seconds / threads;
  return {seconds, ideal / real(product_of(plan.ranks)) / seconds};
}

KbaPlan make_plan(const KbaShape& shape, const Sizes& ranks, const Kba& kba) {
  if (kba.slabs < 0 || kba.stage_groups < 0) throw std::invalid_argument("swell: a size is negative");
  KbaPlan best{shape, ranks, 1, shape.blocks}, plan = best;
  if (product_of(ranks) == 1) return best;
  double least = HUGE_VAL;
  for_each_choice(kba.slabs, std::max(shape.extent[0] / ranks[0], 1L), [&](long slabs) {
    for_each_choice(divide_up(kba.stage_groups, shape.block_groups), shape.blocks, [&](long blocks) {
      plan.slabs = slabs, plan.stage_blocks = blocks;
      if (const double seconds = predict(plan, kba.costs).seconds; seconds < least) best = plan, least = seconds;
    });
  });
  return best;
}

KbaPlan make_plan(const KbaShape& shape, long count, const Sizes& fixed, const Kba& kba) {
  const auto seconds = [&](const Sizes& ranks) { return predict(make_plan(shape, ranks, kba), kba.costs).seconds; };
  return make_plan(shape, choose_rank_grid(shape.extent, count, fixed, seconds), kba);
}

std::string to_string(const KbaPlan& plan, int rank) {
  return to_string(plan.shape.extent, rank) + " cells on " + to_string(plan.ranks, rank) + " ranks; " +
         std::to_string(plan.stages()) + " stages, of " + std::to_string(plan.stage_blocks) +
         " block(s) of groups and one of " + std::to_string(plan.slabs) + " slab(s); " +
         std::to_string(plan.idle_stages()) + " idle";
}

}  // namespace swell
