#include "cpu/rim.hpp"

#include <span>

namespace swell::cpu {
namespace {

// Along a slanted border, the rows on lanes change this often.
constexpr long kPieceSteps = 16;
constexpr long kFewestLaneRows = 4;

// The steps before and after a cell's own that are staged with it.
Span staged_steps(const swell_nest& nest) {
  Span steps;
  for (const swell_window& window : std::span(nest.lanes->windows, nest.lanes->window_count)) {
    steps.begin = std::min<long>(steps.begin, -window.period * nest.row_skew);
    for (const swell_tap& tap : std::span(window.taps, window.tap_count)) {
      const long step = tap.column + nest.row_skew * tap.row;
      steps = hull(steps, {step, step});
    }
  }
  return steps;
}

}  // namespace

long reach_of(const swell_nest& nest) { return nest.lanes && nest.lanes->rim ? staged_steps(nest).size() + 1 : 0; }

RimWalk::RimWalk(const swell_nest& nest, const Plan& plan) : nest_(nest), plan_(plan) {
  if (plan.on_lanes) rows_.reserve(plan.block_rows);
}

// Of a row of the block's plane.
Span RimWalk::columns_of(long row) const {
  if (!nest_.spans) return {0, nest_.extent[nest_.rank - 1]};
  long plane = 0;
  for (int axis = 0; axis < nest_.rank - 2; ++axis) plane = plane * nest_.extent[axis] + block_.outer[axis];
  const long* const span = nest_.spans + 2 * (plane * nest_.extent[nest_.rank - 2] + row);
  return {span[0], span[1]};
}

// Everything that is staged must be something that a cell within the rim touches.
void RimWalk::survey() {
  any_cells_ = inner_rows_ = kNothing;
  common_core_ = {kNothing.end, kNothing.begin};
  rows_.clear();
  const Span staged = plan_.on_lanes ? staged_steps(nest_) : Span{};
  for (long r = 0; r < block_.rows; ++r) {
    const long row = block_.row + r, shift = nest_.row_skew * r, plane_rows = nest_.extent[nest_.rank - 2];
    Span core = columns_of(row);
    // An empty row has a column for its prologue and epilogue.
    const Span cells = shifted({core.begin, std::max(core.end, core.begin + 1)}, shift);
    any_cells_ = hull(any_cells_, cells);
    if (!plan_.on_lanes) continue;
    const swell_rim& rim = *nest_.lanes->rim;
    const long margin = nest_.lanes->margin / 2;
    const Span near = overlap({row - margin, row + margin + 1}, {0, plane_rows});
    for (long other = near.begin; other < near.end; ++other) core = overlap(core, columns_of(other));
    core = overlap({core.begin + 1, core.end - 1}, {rim.left, nest_.extent[nest_.rank - 1] - rim.right});
    core = shifted({core.begin - staged.begin + margin, core.end - staged.end - margin}, shift);
    const bool is_inner = near.begin >= rim.top && near.end <= plane_rows - rim.bottom;
    rows_.push_back({cells, is_inner ? core : kNothing});
    if (!is_inner) continue;
    inner_rows_ = hull(inner_rows_, {r, r + 1});
    common_core_ = overlap(common_core_, core);
  }
}

void RimWalk::start(const swell_block& block) {
  const bool same_rows = block.row == block_.row && block.rows == block_.rows && block.outer[0] == block_.outer[0] &&
                         block.outer[1] == block_.outer[1];
  block_ = block;
  if (!same_rows) survey();
  steps_.end = std::max(block.column, any_cells_.begin);
}

Span RimWalk::longest_run() const {
  Span longest, run;
  for (const Row& row : rows_) {
    ++run.end;
    if (row.core.begin > steps_.begin || row.core.end < steps_.end) run.begin = run.end;
    if (run.size() > longest.size()) longest = run;
  }
  return longest;
}

void RimWalk::cut() {
  steps_ = {steps_.end, std::min(block_.column + block_.steps, any_cells_.end)};
  in_hand_ = {Span{0, block_.rows}, {}, {}};
  if (!plan_.on_lanes) return;
  Span lanes = inner_rows_;
  if (lanes.size() > 0 && common_core_.begin <= steps_.begin &&
      common_core_.end - steps_.begin >= std::min(kPieceSteps, steps_.size())) {
    if (common_core_.end < steps_.end) steps_.end = common_core_.end - (common_core_.end - steps_.begin) % kPieceSteps;
  } else {
    steps_.end = std::min(steps_.end, steps_.begin + kPieceSteps);
    lanes = longest_run();
  }
  if (lanes.size() >= kFewestLaneRows) in_hand_ = {Span{0, lanes.begin}, lanes, {lanes.end, block_.rows}};
  const auto is_idle = [&](long row) { return overlap(rows_[row].cells, steps_).size() <= 0; };
  for (Span& rows : in_hand_) {
    while (rows.size() > 0 && is_idle(rows.begin)) ++rows.begin;
    while (rows.size() > 0 && is_idle(rows.end - 1)) --rows.end;
  }
}

bool RimWalk::next(Piece& piece) {
  for (;; cut()) {
    for (Span& rows : in_hand_) {
      while (rows.size() > 0) {
        piece = {block_, &rows == &in_hand_[1]};
        const bool in_groups = !piece.on_lanes && nest_.order == SWELL_DIAGONAL;
        const Span columns = overlap(shifted(steps_, -nest_.row_skew * rows.begin), {0, kNothing.begin});
        piece.block.row += rows.begin;
        piece.block.rows = in_groups ? std::min<long>(rows.size(), SWELL_DIAGONAL_ROWS) : rows.size();
        piece.block.column = columns.begin;
        piece.block.steps = columns.size();
        rows.begin += piece.block.rows;
        if (columns.size() > 0) return true;
      }
    }
    if (steps_.end >= std::min(block_.column + block_.steps, any_cells_.end)) return false;
  }
}

}  // namespace swell::cpu
