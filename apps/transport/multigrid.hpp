/// Multigrid for seven-point diffusion operators on a box of nodes. Its results do not depend on the ranks.
#pragma once

#include "transport/lattice.hpp"

namespace swell::transport {

/// A network of conductances. Those to the layer of zeros are the boundary conditions.
struct Network {
  std::array<app::Vector, 3> links;  ///< From each node to the one before it on an axis.
  app::Vector ground;                ///< Multigrid::coarsen adds the links to it, which makes it the diagonal.

  explicit Network(const Lattice& lattice);
};

/// The levels of a box, and work space for any number of networks on it. A level joins neighbours along an axis only
/// where they are among the narrowest, so that a point smoother suits stretched grids too.
class Multigrid {
 public:
  using Levels = std::vector<Network>;

  /// The widths of the nodes' volumes, on two or three axes. A rank has the nodes that begin its cells, and the last
  /// rank any beyond. A coarse node is on the rank of its last child.
  Multigrid(const Decomposition& decomposition, std::vector<std::vector<double>> widths);

  [[nodiscard]] const Lattice& lattice() const { return levels_[0].lattice; }
  [[nodiscard]] Levels coarsen(Network finest) const;
  /// `x` must have its layer filled.
  void multiply(const Levels& networks, app::Values x, std::span<double> product) const;
  /// One V-cycle from zero, which is a symmetric positive operator. It fills the layer of `x`.
  void cycle(const Levels& networks, app::Values source, std::span<double> x, std::size_t level = 0);

 private:
  struct Level {
    Lattice lattice;
    /// On each axis: the node of the next level that each belongs to; and the first node of each of those, then the
    /// end.
    std::array<std::vector<long>, 3> parents, children;
    app::Vector source, x, residual;
  };

  [[nodiscard]] Network restricted(const Network& fine, std::size_t level) const;

  std::vector<Level> levels_;
};

}  // namespace swell::transport
