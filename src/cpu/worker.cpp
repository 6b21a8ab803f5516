#include "cpu/worker.hpp"

namespace swell::cpu {

Worker::Worker(const swell_nest& nest, const Plan& plan, Pipeline& pipeline, unsigned long seed, Gate gate)
    : nest_(nest), plan_(plan), pipeline_(pipeline), gate_(gate), terms_(nest, plan) {
  cursor_.spans = nest.spans;
  if (plan.on_lanes) lanes_.emplace(*nest.lanes, plan, this_machine());
  if (nest.spans || (plan.on_lanes && nest.lanes->rim)) rim_.emplace(nest, plan);
  if (nest.distance_count > 0) shuffle_ = std::make_unique<Shuffle>(nest, seed);
}

bool Worker::next_tile() {
  if (nest_.sum_count > 0 && pipeline_.ends_strip(cursor_.tile)) {
    pipeline_.publish(cursor_);
    if (!pipeline_.await_turn(strip())) return false;
    terms_.add(strip());
    pipeline_.end_turn(strip());
  }
  const long before = cursor_.tile.strip;
  if (gate_ && pipeline_.ends_strip(cursor_.tile)) {
    pipeline_.publish(cursor_);
    gate_.retire(strip_cells(plan_, before), before + 1 == strip_count(plan_));
  }
  if (!pipeline_.advance(cursor_)) return false;
  if (gate_ && strip() != before) gate_.await(strip_cells(plan_, strip()));
  blocks_ = {plan_, cursor_.tile};
  for (int sum = 0; lanes_ && sum < nest_.sum_count; ++sum) lanes_->move_terms(sum, terms(sum));
  return true;
}

bool Worker::next_piece() {
  while (!rim_ || !rim_->next(piece_)) {
    while (!blocks_.next(piece_.block)) {
      if (!next_tile()) return false;
    }
    piece_.on_lanes = plan_.on_lanes;
    if (!rim_) break;
    rim_->start(piece_.block);
  }
  return true;
}

const swell_block* Worker::next_block() {
  if (shuffle_) {
    if (shuffle_->next(piece_.block)) return &piece_.block;
    terms_.add(0);
    return nullptr;
  }
  while (next_piece()) {
    if (piece_.on_lanes) {
      lanes_->run(piece_.block);
      continue;
    }
    if (lanes_) lanes_->flush();
    return &piece_.block;
  }
  return nullptr;
}

}  // namespace swell::cpu
