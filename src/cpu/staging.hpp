#pragma once

#include <array>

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

  /// `previous_steps` is the length of the last chunk if `block` continues it, and otherwise 0.
  void load(const swell_block& block, long previous_steps);
  [[nodiscard]] swell_ahead ahead_of(const swell_block& block) const;
  void store(const swell_block& block) const;

 private:
  enum class Layout { kLines, kOneLine, kReversed };

  /// The address of column 0 of the block's row `row`.
  [[nodiscard]] char* row_start(const swell_block& block, long row) const;
  [[nodiscard]] Span certain_columns(long plane_row) const;
  [[nodiscard]] Patch patch_of(const swell_block& block, Span steps) const;
  void load_rows(const swell_block& block, Span steps) const;
  void load_halo(const swell_block& block, long row) const;
  void load_reversed(const swell_block& block) const;

  const swell_window& window_;
  const Plan& plan_;
  Transposes transposes_;
  Layout layout_;
  int skew_;
  long plane_rows_, plane_columns_, row_stride_, column_stride_;
  long pitch_;
  char* line_ = nullptr;
  long above_ = 0, below_ = 0;  // Rows of halo.
  long back_ = 0, ahead_ = 0;   // Steps that the taps reach before and after their cell's.
  Span inner_columns_;          // Certain in a row that every tap reaches.
};

}  // namespace swell::cpu
