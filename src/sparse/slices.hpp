/// How a RowSweep keeps its rows. A front is cut into *slices* of 8, 4 or 2 rows, longest first, that run side by side:
///
///     indices   width, ragged << 4 | common | rows | columns of entry 0 | ... | count | columns of a ragged entry |
///     ... values                                       | values of entry 0  | ...         | values | diagonal
///
/// Only `count` rows have a ragged entry; the others point at themselves. A slice with too few rows repeats its last.
///
/// In serial order, a row is its length and its columns; and its values and its diagonal.
#pragma once

#include "swell/sparse/row_sweep.hpp"

namespace swell::sparse {

inline constexpr int kWidest = 8, kWidthBits = 4, kHeader = 2;

struct Slices {
  const int *indices, *end;
  const double* values;
  /// Fronts cut across the rows' order, which no processor foresees. So each slice fetches `rate` of the lines of the
  /// next task.
  std::span<const int> next_lines;
  long rate;
};

void run_slices(const Slices& slices, const double* b, double* x, const RowSweep::Variant& variant);

void run_rows(std::span<const int> order, const int* indices, const double* values, const double* b, double* x,
              const RowSweep::Variant& variant);

}  // namespace swell::sparse
