#include "cpu/blocks.hpp"

#include <algorithm>

namespace swell::cpu {

BlockWalk::BlockWalk(const Plan& plan, const Tile& tile) : plan_(&plan), positions_(tile.positions) {
  (plan.shape.rank == 2 ? left_rows_ : left_0_) = strip_cells(plan, tile.strip);
}

Span BlockWalk::axis_1_at(long cell_0) const {
  const long shift = plan_->shape.tile_skew * cell_0;
  return {std::max(positions_.begin - shift, 0L), std::min(positions_.end - shift, plan_->shape.extent[1])};
}

bool BlockWalk::next_plane() {
  if (left_1_.size() > 0) {
    outer_1_ = left_1_.begin++;
    left_rows_ = {0, plan_->shape.extent[2]};
  } else if (left_0_.size() > 0) {
    outer_0_ = left_0_.begin++;
    (plan_->shape.rank == 3 ? left_rows_ : left_1_) = axis_1_at(outer_0_);
  } else {
    return false;
  }
  return true;
}

bool BlockWalk::next(swell_block& block) {
  for (block.steps = 0; block.steps <= 0;) {
    while (left_rows_.size() <= 0) {
      if (!next_plane()) return false;
    }
    const Shape& shape = plan_->shape;
    block.outer[0] = outer_0_;
    block.outer[1] = outer_1_;
    block.row = left_rows_.begin;
    block.rows = std::min(left_rows_.size(), plan_->block_rows);
    left_rows_.begin += block.rows;
    Span steps{0, shape.extent[shape.rank - 1] + shape.row_skew * (block.rows - 1)};
    if (shape.rank == 2) {
      const long shift = shape.row_skew * block.row;
      steps = {std::max(positions_.begin - shift, 0L), std::min(positions_.end - shift, steps.end)};
    }
    block.column = steps.begin;
    block.steps = steps.size();
  }
  return true;
}

}  // namespace swell::cpu
