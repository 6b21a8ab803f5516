#include "cpu/staging.hpp"

#include <algorithm>
#include <climits>
#include <cstdint>
#include <cstring>
#include <span>

namespace swell::cpu {
namespace {

constexpr long kCacheLine = 64;
// Prefetches this far ahead cover the latency of memory, and are still in the cache when needed.
constexpr long kStepsAhead = 64;
// Memory is kept busy all the time: of each four rows the lane function prefetches the last two, and the copies the
// others.
constexpr unsigned kFirstRows = 1, kSecondRows = 2, kAllRows = 15;
constexpr int kMostRows = SWELL_STRIP_ROWS(4);

std::span<const swell_tap> taps_of(const swell_window& window) {
  return {window.taps, static_cast<std::size_t>(window.tap_count)};
}

void prefetch_to_write(const char* address) {
#ifdef __x86_64__
  // The builtin needs -mprfchw for this. Processors without the instruction pass over it.
  asm("prefetchw (%0)" : : "r"(address));
#else
  __builtin_prefetch(address, 1);
#endif
}

template <class T>
void copy_elements(char* to, long to_stride, const char* from, long from_stride, long count) {
#pragma GCC unroll 4
  for (long k = 0; k < count; ++k) std::memcpy(to + k * to_stride, from + k * from_stride, sizeof(T));
}

void copy_elements(long size, char* to, long to_stride, const char* from, long from_stride, long count) {
  switch (size) {
    case 1: return copy_elements<std::uint8_t>(to, to_stride, from, from_stride, count);
    case 2: return copy_elements<std::uint16_t>(to, to_stride, from, from_stride, count);
    case 4: return copy_elements<std::uint32_t>(to, to_stride, from, from_stride, count);
    default: return copy_elements<std::uint64_t>(to, to_stride, from, from_stride, count);
  }
}

}  // namespace

Stage::Stage(const swell_window& window, const Plan& plan, int widest, int vector_bytes)
    : window_(window),
      plan_(plan),
      transposes_(transposes_for(window.element_size, vector_bytes)),
      layout_(Layout::kLines),
      size_(window.element_size),
      skew_(plan.shape.row_skew),
      plane_rows_(plan.shape.extent[plan.shape.rank - 2]),
      plane_columns_(plan.shape.extent[plan.shape.rank - 1]),
      row_stride_(window.stride[plan.shape.rank - 2]),
      column_stride_(window.stride[plan.shape.rank - 1]),
      pitch_(SWELL_LINE_LENGTH(widest) * window.element_size),
      origin_(window.origin),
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
  // Until the row that shares its memory has caught up, a row's last elements are the ones that memory must end up
  // with.
  back_ = std::max(back_, window.period * skew_);
  if (window.rows) bases_.resize(above_ + plan.block_rows + below_ + kTransposeGrain);
}

long Stage::buffer_bytes() const {
  const long steps = back_ + plan_.chunk_steps + ahead_;
  // A line of slack on each side holds the first line's halo, and what a vector reads past the last.
  const long bytes = layout_ == Layout::kLines ? (steps + kTransposeGrain + 2) * pitch_
                                               : (steps + 3L * kMostRows) * window_.element_size;
  return (bytes / kCacheLine + 2) * kCacheLine;
}

// A lane that holds no cell computes on whatever is left here, and its result is dropped.
void Stage::attach(char* buffer) {
  switch (layout_) {
    case Layout::kLines: line_ = buffer + (back_ + 1) * pitch_; return;
    case Layout::kOneLine: line_ = buffer + kMostRows * size_; break;
    case Layout::kReversed: line_ = buffer + (kMostRows + plan_.chunk_steps + ahead_) * size_; break;
  }
  // No transpose fills these, and arbitrary bits could be slow denormals.
  std::memset(buffer, 0, buffer_bytes());
}

Span Stage::certain_columns(long row) const {
  const long plane_row = first_row_ + row;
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

// Another worker may be writing such a row beyond the steps that the chunk's own cells read.
void Stage::add_halo(long row) {
  Span reach = kNothing;
  for (const swell_tap& tap : taps_of(window_)) {
    const long step = tap.column + skew_ * tap.row;
    if (row - tap.row >= 0 && row - tap.row < rows_) reach = hull(reach, {step, step});
  }
  halos_[halo_count_++] = {row, reach, shifted(certain_columns(row), skew_ * row)};
}

char* Stage::start_of(long row) const {
  return corner_ + row * row_stride_ + (window_.rows ? bases_[above_ + row] : 0);
}

// The table has an entry only for a row that some cell touches.
void Stage::find_rows(const swell_block& block) {
  const swell_rows& rows = *window_.rows;
  const int row_axis = plan_.shape.rank - 2;
  long first = rows.first + block.row * rows.step[row_axis];
  for (int axis = 0; axis < row_axis; ++axis) first += block.outer[axis] * rows.step[axis];
  for (long row = -above_; row < rows_ + below_; ++row) {
    const bool is_touched = (row >= 0 && row < rows_) || certain_columns(row).size() > 0;
    bases_[above_ + row] = SWELL_ROW_AT(rows.table, rows.ring, first + (is_touched ? row : 0) * rows.step[row_axis]);
  }
}

void Stage::enter(const swell_block& block) {
  corner_ = origin_ + block.row * row_stride_;
  for (int axis = 0; axis < plan_.shape.rank - 2; ++axis) corner_ += block.outer[axis] * window_.stride[axis];
  first_row_ = block.row;
  rows_ = block.rows;
  previous_steps_ = 0;
  halo_count_ = 0;
  if (window_.rows) find_rows(block);
  if (layout_ == Layout::kOneLine) {
    Span rows{-above_, rows_ + below_};
    while (rows.size() > 0 && certain_columns(rows.begin).size() <= 0) ++rows.begin;
    while (rows.size() > 0 && certain_columns(rows.end - 1).size() <= 0) --rows.end;
    const long run = window_.rows ? 1 : rows.size();
    for (long row = rows.begin; row < rows.end; row += run)
      copy_elements(size_, line_ + row * size_, size_, start_of(row), row_stride_, run);
  }
  if (layout_ != Layout::kLines) return;
  common_columns_ = inner_columns_;
  for (long k = 0; k < std::min(rows_, above_ + below_); ++k) {
    common_columns_ = overlap(common_columns_, overlap(certain_columns(k), certain_columns(rows_ - 1 - k)));
  }
  for (long row = -above_; row < 0; ++row) add_halo(row);
  for (long row = rows_; row < rows_ + below_; ++row) add_halo(row);
}

Patch Stage::patch_of(Span chunk, Span steps, Span columns, unsigned prefetched_rows) const {
  const long start = chunk.begin + steps.begin;
  return {.rows = corner_ + start * column_stride_,
          .row_stride = row_stride_ - skew_ * column_stride_,
          .step_stride = column_stride_,
          .lines = line_ + steps.begin * pitch_,
          .pitch = pitch_,
          .row_count = rows_,
          .step_count = steps.size(),
          .first = columns.begin - start,
          .end = columns.end - start,
          .skew = skew_,
          .prefetch_distance = kStepsAhead * column_stride_,
          .prefetched_rows = window_.period > 0 ? 0
                             : window_.rows     ? kAllRows
                                                : prefetched_rows,
          .bases = window_.rows ? &bases_[above_] : nullptr};
}

// Stages one row for the steps at which the first row is in the columns `at`.
void Stage::load_singly(Span chunk, long row, Span at) const {
  if (at.size() <= 0) return;
  copy_elements(size_, line_ + (at.begin - chunk.begin) * pitch_ + row * size_, pitch_,
                start_of(row) + (at.begin - skew_ * row) * column_stride_, column_stride_, at.size());
}

void Stage::store_singly(Span chunk, long row, Span at) const {
  if (at.size() <= 0) return;
  copy_elements(size_, start_of(row) + (at.begin - skew_ * row) * column_stride_, column_stride_,
                line_ + (at.begin - chunk.begin) * pitch_ + row * size_, pitch_, at.size());
}

void Stage::load_rows(Span chunk, Span steps) const {
  const unsigned prefetched = window_.access == SWELL_READ ? kFirstRows | kSecondRows : kFirstRows;
  if (common_columns_.size() > 0) transposes_.load(patch_of(chunk, steps, common_columns_, prefetched));
  if (common_columns_.begin == inner_columns_.begin && common_columns_.end == inner_columns_.end) return;
  // Near the plane's first and last rows, fewer taps reach a row.
  for (long row = 0; row < rows_; ++row) {
    const Span own = overlap(shifted(certain_columns(row), skew_ * row), shifted(steps, chunk.begin));
    const Span done = common_columns_.size() > 0 ? shifted(common_columns_, skew_ * row) : Span{own.end, own.end};
    load_singly(chunk, row, {own.begin, std::min(own.end, done.begin)});
    load_singly(chunk, row, {std::max(own.begin, done.end), own.end});
  }
}

swell_ahead Stage::load(Span chunk, long block_end) {
  if (layout_ == Layout::kReversed) {
    load_singly(chunk, 0, overlap({chunk.begin + 1 - rows_ - back_, chunk.end + ahead_}, inner_columns_));
  }
  if (layout_ != Layout::kLines) return {};
  Span steps{-back_, chunk.size() + ahead_};
  if (previous_steps_ > 0) {
    std::memmove(line_ - back_ * pitch_, line_ + (previous_steps_ - back_) * pitch_, (back_ + ahead_) * pitch_);
    steps.begin = ahead_;
  }
  previous_steps_ = chunk.size();
  // What the cells are about to produce need not be read; what lies beside the plane must.
  const bool within_plane = chunk.begin >= skew_ * (rows_ - 1) && chunk.end <= plane_columns_;
  if (window_.access == SWELL_PRODUCE && (within_plane || window_.tap_count == 1)) steps.end = 0;
  if (steps.size() > 0) load_rows(chunk, steps);
  for (const Halo& halo : std::span(halos_).first(halo_count_)) {
    load_singly(chunk, halo.row, overlap({chunk.begin + halo.reach.begin, chunk.end + halo.reach.end}, halo.columns));
    // To fetch what the strip above has yet to write would only take the line away from it.
    const Span later = overlap(shifted(chunk, kStepsAhead),
                               {0, halo.row < 0 && plan_.shape.rank == 2 ? block_end + plan_.lead : LONG_MAX});
    const char* const row = start_of(halo.row) - halo.row * skew_ * column_stride_;
    for (long at = later.begin; at < later.end; at += kCacheLine / size_) __builtin_prefetch(row + at * column_stride_);
  }
  if (window_.rows || window_.period > 0) return {line_, 0, 0};
  // From the last row up, so that a hardware prefetcher which follows the stride stays out of the next strip.
  const long down = row_stride_ - skew_ * column_stride_, last_of_four = (rows_ - 1) | 3;
  return {corner_ + last_of_four * down + (chunk.begin + kStepsAhead) * column_stride_, -down, column_stride_};
}

// The strip above has read the first rows as its halo, so a store to them would wait for another core.
void Stage::reclaim(Span chunk) const {
  for (long row = 0; row < std::min(below_, rows_); ++row) {
    const char* const start = start_of(row) - row * skew_ * column_stride_;
    for (long at = chunk.begin; at < chunk.end; at += kCacheLine / size_)
      prefetch_to_write(start + at * column_stride_);
  }
}

void Stage::store(Span chunk) const {
  if (window_.access == SWELL_READ || layout_ != Layout::kLines) return;
  if (window_.period > 0) {
    // What the other rows write, a row below overwrites.
    for (long row = std::max(rows_ - window_.period, 0L); row < rows_; ++row) store_singly(chunk, row, chunk);
    return;
  }
  if (plan_.threaded && plan_.shape.rank == 2) reclaim(shifted(chunk, kStepsAhead / 2));
  const unsigned prefetched = window_.access == SWELL_PRODUCE ? kFirstRows | kSecondRows : kSecondRows;
  transposes_.store(patch_of(chunk, {0, chunk.size()}, {0, plane_columns_}, prefetched));
  for (const Halo& halo : std::span(halos_).first(window_.access == SWELL_SPREAD ? halo_count_ : 0)) {
    if (halo.row >= 0) store_singly(chunk, halo.row, {chunk.begin + halo.reach.begin, chunk.end + halo.reach.end});
  }
}

void Stage::flush(Span chunk) const {
  if (window_.period > 0) {
    for (long row = 0; row < rows_ - window_.period; ++row)
      store_singly(chunk, row, {chunk.end - window_.period * skew_, chunk.end});
  } else if (window_.access == SWELL_SPREAD) {
    transposes_.store(patch_of(chunk, {chunk.size(), chunk.size() + ahead_}, {0, plane_columns_}, 0));
  } else if (window_.access != SWELL_READ && layout_ == Layout::kOneLine) {
    const long run = window_.rows ? 1 : rows_;
    for (long row = 0; row < rows_; row += run)
      copy_elements(size_, start_of(row), row_stride_, line_ + row * size_, size_, run);
  }
}

}  // namespace swell::cpu
