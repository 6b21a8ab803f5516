#include "cpu/staging.hpp"

#include <algorithm>
#include <climits>
#include <cstdint>
#include <cstring>
#include <span>

namespace swell::cpu {
namespace {

constexpr long kCacheLine = 64;
// Far enough ahead to cover the latency of memory, and near enough to still be in the cache when needed.
constexpr long kChunksAhead = 2;
constexpr int kMostRows = SWELL_STRIP_ROWS(4);
constexpr Span kNothing{LONG_MAX / 2, -(LONG_MAX / 2)};

std::span<const swell_tap> taps_of(const swell_window& window) {
  return {window.taps, static_cast<std::size_t>(window.tap_count)};
}

Span hull(Span a, Span b) { return {std::min(a.begin, b.begin), std::max(a.end, b.end)}; }
Span overlap(Span a, Span b) { return {std::max(a.begin, b.begin), std::min(a.end, b.end)}; }
Span shifted(Span span, long by) { return {span.begin + by, span.end + by}; }

template <class T>
void copy_elements(char* to, long to_stride, const char* from, long from_stride, long count) {
#pragma GCC unroll 4
  for (long k = 0; k < count; ++k) std::memcpy(to + k * to_stride, from + k * from_stride, sizeof(T));
}

void copy_elements(int size, char* to, long to_stride, const char* from, long from_stride, long count) {
  switch (size) {
    case 1: return copy_elements<std::uint8_t>(to, to_stride, from, from_stride, count);
    case 2: return copy_elements<std::uint16_t>(to, to_stride, from, from_stride, count);
    case 4: return copy_elements<std::uint32_t>(to, to_stride, from, from_stride, count);
    default: return copy_elements<std::uint64_t>(to, to_stride, from, from_stride, count);
  }
}

// Runs `copy` on the steps of each row that `steps_of` gives, counted from the patch's first.
template <class StepsOf>
void copy_clipped(void (*copy)(const Patch&), Patch patch, const StepsOf& steps_of) {
  int first[kMostRows], end[kMostRows];
  for (int row = 0; row < patch.row_count; ++row) {
    const Span steps = steps_of(row);
    first[row] = static_cast<int>(std::clamp<long>(steps.begin, 0, patch.step_count));
    end[row] = static_cast<int>(std::clamp<long>(steps.end, 0, patch.step_count));
  }
  patch.first = first;
  patch.end = end;
  copy(patch);
}

}  // namespace

Stage::Stage(const swell_window& window, const Plan& plan, int widest, int vector_bytes)
    : window_(window),
      plan_(plan),
      transposes_(transposes_for(window.element_size, vector_bytes)),
      layout_(Layout::kLines),
      skew_(plan.shape.row_skew),
      plane_rows_(plan.shape.extent[plan.shape.rank - 2]),
      plane_columns_(plan.shape.extent[plan.shape.rank - 1]),
      row_stride_(window.stride[plan.shape.rank - 2]),
      column_stride_(window.stride[plan.shape.rank - 1]),
      pitch_(SWELL_LINE_LENGTH(widest) * window.element_size),
      inner_columns_(kNothing) {
  if (window.kind == SWELL_PER_ROW) {
    layout_ = Layout::kOneLine;
    pitch_ = 0;
  } else if (window.kind == SWELL_PER_COLUMN && skew_ == 1) {
    // Row r needs at step s what row 0 needs at step s - r, so the lines overlap in one reversed copy of the columns.
    layout_ = Layout::kReversed;
    pitch_ = -window.element_size;
  }
  for (const swell_tap& tap : taps_of(window)) {
    const long step = tap.column + skew_ * tap.row;
    above_ = std::max<long>(above_, -tap.row);
    below_ = std::max<long>(below_, tap.row);
    back_ = std::max(back_, -step);
    ahead_ = std::max(ahead_, step);
    if (tap.certain) inner_columns_ = hull(inner_columns_, {tap.column, plane_columns_ + tap.column});
  }
}

long Stage::buffer_bytes() const {
  const long steps = back_ + plan_.chunk_steps + ahead_;
  // A line of slack on each side holds the first line's halo, and what a vector reads past the last.
  const long bytes = layout_ == Layout::kLines ? (steps + kTransposeGrain + 2) * pitch_
                                               : (steps + 3L * kMostRows) * window_.element_size;
  return (bytes / kCacheLine + 2) * kCacheLine;
}

void Stage::attach(char* buffer) {
  // Lanes without a cell compute on what is left here, and arbitrary bits could be slow denormals.
  std::memset(buffer, 0, buffer_bytes());
  const long size = window_.element_size;
  switch (layout_) {
    case Layout::kLines: line_ = buffer + (back_ + 1) * pitch_; break;
    case Layout::kOneLine: line_ = buffer + kMostRows * size; break;
    case Layout::kReversed: line_ = buffer + (kMostRows + plan_.chunk_steps + ahead_) * size; break;
  }
}

char* Stage::row_start(const swell_block& block, long row) const {
  long offset = (block.row + row) * row_stride_;
  for (int axis = 0; axis < plan_.shape.rank - 2; ++axis) offset += block.outer[axis] * window_.stride[axis];
  return window_.origin + offset;
}

Span Stage::certain_columns(long plane_row) const {
  if (plane_row >= below_ && plane_row < plane_rows_ - above_) return inner_columns_;
  Span columns = kNothing;
  for (const swell_tap& tap : taps_of(window_)) {
    const long cell_row = plane_row - tap.row;
    if (tap.certain && cell_row >= 0 && cell_row < plane_rows_) {
      columns = hull(columns, {tap.column, plane_columns_ + tap.column});
    }
  }
  return columns;
}

Patch Stage::patch_of(const swell_block& block, Span steps) const {
  return {.rows = row_start(block, 0) + (block.column + steps.begin) * column_stride_,
          .row_stride = row_stride_ - skew_ * column_stride_,
          .step_stride = column_stride_,
          .lines = line_ + steps.begin * pitch_,
          .pitch = pitch_,
          .row_count = static_cast<int>(block.rows),
          .step_count = static_cast<int>(steps.size()),
          .first = nullptr,
          .end = nullptr};
}

swell_ahead Stage::ahead_of(const swell_block& block) const {
  const Patch patch = patch_of(block, {0, block.steps});
  return {patch.rows + kChunksAhead * plan_.chunk_steps * column_stride_, patch.row_stride, patch.step_stride};
}

void Stage::load(const swell_block& block, long previous_steps) {
  const int size = window_.element_size;
  if (layout_ == Layout::kReversed) return load_reversed(block);
  if (layout_ == Layout::kOneLine) {
    for (long row = -above_; row < block.rows + below_ && previous_steps == 0; ++row) {
      if (certain_columns(block.row + row).size() > 0) std::memcpy(line_ + row * size, row_start(block, row), size);
    }
    return;
  }
  Span steps{-back_, block.steps + ahead_};
  if (previous_steps > 0) {
    std::memmove(line_ - back_ * pitch_, line_ + (previous_steps - back_) * pitch_, (back_ + ahead_) * pitch_);
    steps.begin = ahead_;
  }
  // What the cells are about to produce need not be read; what lies beside the plane must.
  const bool within_plane = block.column >= skew_ * (block.rows - 1) && block.column + steps.end <= plane_columns_;
  const bool only_centre = window_.tap_count == 1;
  if (window_.access == SWELL_PRODUCE && (within_plane || only_centre)) steps.end = 0;
  if (steps.size() > 0) load_rows(block, steps);
  for (long row = -above_; row < 0; ++row) load_halo(block, row);
  for (long row = 0; row < below_; ++row) load_halo(block, block.rows + row);
}

void Stage::load_rows(const swell_block& block, Span steps) const {
  Patch patch = patch_of(block, steps);
  const long first_column = block.column + steps.begin;
  const bool inner_rows = block.row >= below_ && block.row + block.rows <= plane_rows_ - above_;
  Span common = inner_columns_;
  for (long row = 0; row < block.rows && !inner_rows; ++row) common = overlap(common, certain_columns(block.row + row));
  if (first_column - skew_ * (block.rows - 1) >= common.begin && first_column + steps.size() <= common.end) {
    return transposes_.load(patch);
  }
  copy_clipped(transposes_.load, patch,
               [&](long row) { return shifted(certain_columns(block.row + row), skew_ * row - first_column); });
}

// Another worker may be writing this row beyond the steps that the chunk's cells read.
void Stage::load_halo(const swell_block& block, long row) const {
  Span steps = kNothing;
  for (const swell_tap& tap : taps_of(window_)) {
    if (row - tap.row >= 0 && row - tap.row < block.rows) {
      steps = hull(steps, shifted({0, block.steps}, tap.column + skew_ * tap.row));
    }
  }
  const long column_at_0 = block.column - skew_ * row;
  steps = overlap(steps, shifted(certain_columns(block.row + row), -column_at_0));
  if (steps.size() <= 0) return;
  const char* from = row_start(block, row) + (column_at_0 + steps.begin) * column_stride_;
  copy_elements(window_.element_size, line_ + steps.begin * pitch_ + row * window_.element_size, pitch_, from,
                column_stride_, steps.size());
  if (row > 0) {
    const long ahead = kChunksAhead * plan_.chunk_steps * column_stride_;
    for (long s = 0; s < steps.size(); s += kCacheLine / window_.element_size) {
      __builtin_prefetch(from + s * column_stride_ + ahead, 0, 2);
    }
  }
}

void Stage::load_reversed(const swell_block& block) const {
  const Span steps = overlap({1 - block.rows - back_, block.steps + ahead_}, shifted(inner_columns_, -block.column));
  copy_elements(window_.element_size, line_ + steps.begin * pitch_, pitch_,
                row_start(block, 0) + (block.column + steps.begin) * column_stride_, column_stride_, steps.size());
}

void Stage::store(const swell_block& block) const {
  if (window_.access == SWELL_READ) return;
  const int size = window_.element_size;
  if (layout_ == Layout::kOneLine)
    return copy_elements(size, row_start(block, 0), row_stride_, line_, size, block.rows);
  Patch patch = patch_of(block, {0, block.steps});
  if (block.column >= skew_ * (block.rows - 1) && block.column + block.steps <= plane_columns_) {
    return transposes_.store(patch);
  }
  copy_clipped(transposes_.store, patch,
               [&](long row) { return shifted({0, plane_columns_}, skew_ * row - block.column); });
}

}  // namespace swell::cpu
