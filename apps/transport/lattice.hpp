/// A rank's box of nodes, with a layer around it: its neighbours' nodes, or zeros. Axes are x, y, z, and x is
/// contiguous.
#pragma once

#include "common/vector.hpp"
#include "swell/mpi/routes.hpp"
#include "transport/problem.hpp"

namespace swell::transport {

/// On each axis, the first node of the ranks at each place, and then the end. A rank may have no nodes.
using Cuts = std::array<std::vector<long>, 3>;

/// A flat lattice has no layers on z, and no stride.
class Lattice {
 public:
  Index first{}, count{}, whole{}, stride{};
  long size = 0;

  /// Only ranks that have nodes in `users` get their layer filled.
  Lattice(const Decomposition& decomposition, const Cuts& cuts, const Cuts& users);

  /// From the rank's first node.
  [[nodiscard]] long at(long x, long y, long z) const { return x + 1 + (y + 1) * stride[1] + (z + 1) * stride[2]; }
  /// From the first of all.
  [[nodiscard]] long at(const Index& node) const {
    return at(node[0] - first[0], node[1] - first[1], node[2] - first[2]);
  }
  /// The first x of a row whose node has this colour of the chessboard.
  [[nodiscard]] long first_of(int colour, long y, long z) const {
    return (first[0] + first[1] + first[2] + y + z + colour) % 2;
  }

  void exchange(std::span<double> values) const;
  void clear_layer(std::span<double> values) const;
  /// One of the two must have a clear layer.
  [[nodiscard]] double dot(app::Values a, app::Values b) const;

 private:
  Communicator ranks_;
  Routes routes_;
  Spans stored_;
};

/// Calls `visit(y, z)` for the rows of a box, in parallel.
void for_each_row(const Index& count, const auto& visit) {
  if (count[0] == 0) return;
  app::for_each_index(count[1] * count[2], count[0], [&](long row) { visit(row % count[1], row / count[1]); });
}

}  // namespace swell::transport
