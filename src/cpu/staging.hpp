#pragma once

#include <array>
#include <vector>

#include "cpu/transpose.hpp"
#include "swell/abi.h"
#include "swell/plan/plan.hpp"

namespace swell::cpu {

/// Keeps one window's elements for a chunk in transposed lines, so that a step of a strip is a run of vectors:
///
///     array                         lines
///     row -1  . p q r               step 0   p | a . .
///     row  0    a b c d             step 1   q | b e .        row -1 is the halo, which the strip above wrote
///     row  1    e f g h             step 2   r | c f i
///     row  2    i j k l             step 3   . | d g j
///
/// It reads only elements that the nest is certain to touch, and reads a halo no earlier than the cells would.
class Stage {
 public:
  Stage(const swell_window& window, const Plan& plan, int widest, int vector_bytes);

  [[nodiscard]] long buffer_bytes() const;
  /// `buffer` has buffer_bytes() bytes, aligned to a cache line.
  void attach(char* buffer);
  [[nodiscard]] char* line() const { return line_; }
  [[nodiscard]] long pitch() const { return pitch_; }

  /// Takes effect at the next enter().
  void move_to(char* origin) { origin_ = origin; }
  /// Moves to the rows of a block. Its chunks follow in order, each as the columns that its first row covers.
  void enter(const swell_block& block);
  /// Stages a chunk, and says where a later one lies. `block_end` is where the block's last chunk ends.
  swell_ahead load(Span chunk, long block_end);
  void store(Span chunk) const;
  /// Stores what later chunks of the same rows would have, when `chunk` turns out to have been the last.
  void flush(Span chunk) const;

 private:
  enum class Layout { kLines, kOneLine, kReversed };

  /// A row outside the block. Its elements are staged for the steps of a chunk, moved by `reach`.
  struct Halo {
    long row;
    Span reach;
    Span columns;  ///< Those that are certain, as the first row's column at the same step.
  };

  [[nodiscard]] Span certain_columns(long row) const;
  [[nodiscard]] Patch patch_of(Span chunk, Span steps, Span columns, unsigned prefetched_rows) const;
  [[nodiscard]] char* start_of(long row) const;
  void find_rows(const swell_block& block);
  void add_halo(long row);
  void load_rows(Span chunk, Span steps) const;
  void reclaim(Span chunk) const;
  void load_singly(Span chunk, long row, Span at) const;
  void store_singly(Span chunk, long row, Span at) const;

  const swell_window& window_;
  const Plan& plan_;
  Transposes transposes_;
  Layout layout_;
  long size_, skew_;
  long plane_rows_, plane_columns_, row_stride_, column_stride_;
  long pitch_;
  char* origin_;
  char* line_ = nullptr;
  long above_ = 0, below_ = 0;  // Rows of halo.
  long back_ = 0, ahead_ = 0;   // Steps that the taps reach before and after their cell's.
  Span inner_columns_;          // Certain in a row that every tap reaches.

  // Of the block.
  char* corner_ = nullptr;  // Column 0 of the first row.
  /// Of separate rows, from the highest halo down, with room for a transpose to look past the last.
  std::vector<long> bases_;
  long first_row_ = 0, rows_ = 0;
  Span common_columns_;  // Certain in all of its rows.
  long previous_steps_ = 0;
  std::array<Halo, 2 * SWELL_MAX_REACH> halos_;
  int halo_count_ = 0;
};

}  // namespace swell::cpu
