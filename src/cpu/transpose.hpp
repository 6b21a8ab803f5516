#pragma once

namespace swell::cpu {

/// Elements to copy between the rows of an array and staged lines: element (r, s) lies at
/// rows + r * row_stride + s * step_stride in the array, and at lines + s * pitch + r * size when staged.
struct Patch {
  char* rows;
  long row_stride, step_stride;
  char* lines;
  long pitch;
  long row_count, step_count;
  /// Row r has elements only at the steps from first + skew * r up to end + skew * r.
  long first, end, skew;
  /// Row r is prefetched this many bytes further on if bit r % 4 of `prefetched_rows` is set.
  long prefetch_distance;
  unsigned prefetched_rows;
  /// Unless null, row r lies a further bases[r] bytes on.
  const long* bases;
};

/// A load may overwrite up to this many staged elements past the patch, in rows and in steps. Neither a load nor a
/// store touches an element of the array outside the patch.
inline constexpr int kTransposeGrain = 16;

struct Transposes {
  void (*load)(const Patch&);
  void (*store)(const Patch&);
};

/// The copies for elements of 1, 2, 4 or 8 bytes, on a machine with the given vector width.
Transposes transposes_for(int element_size, int vector_bytes);

}  // namespace swell::cpu
