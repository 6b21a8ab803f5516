/// Recovers arrays and subscripts from addresses, whether the user wrote them flat or not:
///
///     a[(i - 1) * n + j]  and  a[i * n + j + 1]      strides (8n, 8, 1); subscripts (i - 1, j, 0) and (i, j + 1, 0)
///
/// Any such split is right as long as different subscripts are different addresses, which a run-time check confirms.
/// Accesses that end up in different arrays are checked not to overlap.
#pragma once

#include "ir/nest.hpp"
#include "passes/algebra.hpp"
#include "passes/space.hpp"

namespace swell::passes {

struct Reference {
  int access;
  Polynomial offset;                   ///< In bytes from the array's root.
  std::vector<Polynomial> subscripts;  ///< One for each stride.
};

struct Array {
  ir::Value root = nullptr;
  Polynomial base;                  ///< Bytes from the root to subscript 0.
  std::vector<Polynomial> strides;  ///< In bytes; the last is 1, for the bytes within an element.
  std::vector<Reference> references;
  bool written = false;
  /// Its one reference is a load whose subscript depends on data.
  bool gathered = false;
};

struct Arrays {
  std::vector<Array> arrays;
  /// The first access that is not in an array because nothing can be said of it.
  std::optional<ir::Refusal> left_out;
};

Arrays find_arrays(const ir::Nest& nest, const Space& space, Algebra& algebra);

}  // namespace swell::passes
