/// Turns the loop headers into a box of iterations:
///
///     for (i = n - 2; i >= 0; i -= 2)        i = n - 2 - 2 * x,  0 <= x < (n - 2) / 2 + 1
#pragma once

#include "ir/schedule.hpp"
#include "passes/algebra.hpp"

namespace swell::passes {

struct Axis {
  ir::Value index;
  ir::Value iteration;  ///< The atom that counts from 0.
  Polynomial first, last;
  long step;
  Polynomial slack;  ///< In terms of the index; at least 0 exactly while the loop goes on.
  ir::Value count;
  ir::Value starts;  ///< What else must hold for the loop to run as the slack says.
};

using ir::Bounds;

/// The innermost loop as one row sees it, where its bounds differ from row to row.
struct RowBounds {
  Polynomial first, slack;
};

struct Space {
  std::vector<Axis> axes;
  std::optional<RowBounds> row;   ///< If set, the last axis is the hull of the rows, which is found at run time.
  std::vector<ir::Check> checks;  ///< That the loops run as the box says.

  /// The same polynomial in terms of iterations, in place of indices.
  [[nodiscard]] Polynomial in_iterations(Polynomial polynomial) const;
  /// Over the box, for a polynomial in the indices and in narrow values.
  [[nodiscard]] Bounds bounds(const Polynomial& polynomial, ir::Graph& graph) const;
  [[nodiscard]] ir::Check check(const Assumption& assumption, ir::Graph& graph) const;
};

/// Whether its type, a mask or a clamp keeps an integer to 16 bits.
bool is_narrow(ir::Value value);

/// How often a loop runs, if that is invariant and known; otherwise null.
ir::Value fixed_count(const ir::Nest& nest, int axis);

/// Throws ir::Refusal.
Space find_space(const ir::Nest& nest);

}  // namespace swell::passes
