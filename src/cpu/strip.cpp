#include "cpu/strip.hpp"

#include <algorithm>
#include <cstdint>

namespace swell::cpu {
namespace {

constexpr std::uintptr_t kAlignment = 64;

bool continues(const swell_block& next, const swell_block& last) {
  return next.row == last.row && next.rows == last.rows && next.outer[0] == last.outer[0] &&
         next.outer[1] == last.outer[1] && next.column == last.column + last.steps;
}

}  // namespace

int LaneStrip::vector_bytes(const swell_lanes& lanes, const Machine& machine) {
  for (int bytes = machine.vector_bytes(); bytes >= 16; bytes /= 2) {
    if (lanes.run[bytes / 32]) return bytes;
  }
  return 0;
}

LaneStrip::LaneStrip(const swell_lanes& lanes, const Plan& plan, const Machine& machine)
    : lanes_(lanes), plan_(plan), function_(lanes.run[plan.shape.vector_bytes / 32]) {
  stages_.reserve(lanes.window_count);
  long bytes = kAlignment;
  for (int w = 0; w < lanes.window_count; ++w) {
    bytes += stages_.emplace_back(lanes.windows[w], plan, lanes.widest, machine.vector_bytes()).buffer_bytes();
  }
  memory_ = std::make_unique_for_overwrite<char[]>(bytes);
  char* buffer = memory_.get() + -reinterpret_cast<std::uintptr_t>(memory_.get()) % kAlignment;
  for (int w = 0; w < lanes.window_count; ++w) {
    stages_[w].attach(buffer);
    buffer += stages_[w].buffer_bytes();
    chunk_.line[w] = stages_[w].line();
    chunk_.pitch[w] = stages_[w].pitch();
  }
  chunk_.block = {};
  chunk_.columns = plan.shape.extent[plan.shape.rank - 1];
  chunk_.values = lanes.values;
}

void LaneStrip::move_terms(int sum, long origin) {
  for (int w = 0; w < lanes_.window_count; ++w) {
    if (lanes_.windows[w].sum == sum + 1) stages_[w].move_to(reinterpret_cast<char*>(origin));
  }
}

bool LaneStrip::at_edge(const swell_block& block) const {
  const Shape& shape = plan_.shape;
  const long margin = lanes_.margin;
  const long widest_vector = lanes_.widest == 8 ? 8 : 16;
  return (block.rows & (widest_vector - 1)) != 0 || block.row < margin ||
         block.row + block.rows + margin > shape.extent[shape.rank - 2] ||
         block.column < shape.row_skew * (block.rows - 1) + margin ||
         block.column + block.steps + margin > chunk_.columns;
}

void LaneStrip::run(const swell_block& block) {
  if (!continues(block, chunk_.block)) {
    flush();
    for (Stage& stage : stages_) stage.enter(block);
  }
  chunk_.block = block;
  const long end = block.column + block.steps;
  for (Span part{0, block.column}; part.end < end;) {
    part = {part.end, std::min(part.end + plan_.chunk_steps, end)};
    for (std::size_t w = 0; w < stages_.size(); ++w) chunk_.ahead[w] = stages_[w].load(part, end);
    chunk_.block.column = part.begin;
    chunk_.block.steps = part.size();
    chunk_.edge = at_edge(chunk_.block);
    function_(&chunk_);
    for (const Stage& stage : stages_) stage.store(part);
  }
  // With a rim, the rows end in the caller's own blocks.
  if (!lanes_.rim && end >= chunk_.columns + plan_.shape.row_skew * (block.rows - 1)) flush();
}

void LaneStrip::flush() {
  const swell_block& last = chunk_.block;
  if (last.rows == 0) return;
  for (const Stage& stage : stages_) stage.flush({last.column, last.column + last.steps});
  chunk_.block.rows = 0;
}

}  // namespace swell::cpu
