#pragma once

namespace swell::cpu {

/// Elements to copy between the rows of an array and staged lines: element (r, s) lies at
/// rows + r * row_stride + s * step_stride in the array, and at lines + s * pitch + r * size when staged.
struct Patch {
  char* rows;
  long row_stride, step_stride;
  char* lines;
  long pitch;
  int row_count, step_count;
  /// Row r has elements only at steps from first[r] up to end[r]. Both are null if every row has them all.
  const int *first, *end;
};

/// A load may overwrite staged elements up to the next multiple of this, in rows and in steps. Neither a load nor a
/// store touches an element of the array outside the patch.
inline constexpr int kTransposeGrain = 16;

struct Transposes {
  void (*load)(const Patch&);
  void (*store)(const Patch&);
};

/// The copies for elements of 1, 2, 4 or 8 bytes, on a machine with the given vector width.
Transposes transposes_for(int element_size, int vector_bytes);

}  // namespace swell::cpu
