#pragma once

#include "transport/discretisation.hpp"
#include "transport/multigrid.hpp"

namespace swell::transport {

/// The diffusion equations of a Cartesian grid, which share their work space.
///
/// The step scheme's has a node in each cell, and adds that scheme's numerical diffusion. Diamond difference's has a
/// node at each vertex: in a thick medium that scheme tends to trilinear elements integrated at their centres alone.
///
/// A rank works on the *near* cells: its own, and the layer before them, which touches its first nodes.
class GridDiffusion {
 public:
  explicit GridDiffusion(const Problem& problem);

  [[nodiscard]] std::unique_ptr<Diffusion> equation(Values total, Values removal);

 private:
  class Equation;

  /// Calls `visit(node)` for the nodes of a cell, or with an axis for those on its upper side.
  void for_each_node(const Index& cell, int axis, const auto& visit) const;
  /// Calls `visit(cell, index)` for the cells of a box, in parallel where they share no node.
  void for_each_cell(const Cells& box, const auto& visit) const;
  /// Calls `visit(axis, cells, first)` for all cells, with axis -1, and then for each lagged side. `first` is
  /// the place of the rank's values in a vector.
  void for_each_part(const auto& visit) const;
  /// From values on the rank's own cells of a part to those on its near cells.
  Values near_values(Values own, const Cells& part);
  [[nodiscard]] long near_index(const Index& cell) const;
  [[nodiscard]] double volume(const Index& cell) const;
  [[nodiscard]] bool leaks(const Index& cell, int axis, int side) const;

  const Problem& problem_;
  Cells own_, near_;
  Routes routes_;
  std::vector<int> materials_;  ///< Of the near cells.
  std::vector<double> near_values_;
  int dimensions_;
  bool at_vertices_;
  Index cells_;
  std::array<std::vector<double>, 3> widths_;
  Multigrid multigrid_;
  Vector solution_, residual_, search_, scratch_;
};

}  // namespace swell::transport
