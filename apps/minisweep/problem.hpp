/// The problem of Minisweep, Oak Ridge's proxy for the sweep of Denovo: its sizes, its made-up coefficients and its
/// states. A "group" of the face form is one unknown of one energy group.
#pragma once

#include "common/ranks.hpp"

namespace swell::minisweep {

inline constexpr int kUnknowns = 4, kOctants = 8;

struct Sizes {
  long x = 5, y = 5, z = 5;
  long energies = 30, angles = 33, moments = 16;
};

enum class Start { kStandard, kRough };

/// The exponent of the factor S of a cell, which may lie outside the grid. Places are (z, y, x).
constexpr int space_exponent(const Place<3>& at) { return static_cast<int>((at[2] + 3 * at[1] + 7 * at[0] + 2) & 3); }

/// Minisweep's number for an octant: x is bit 0.
constexpr int octant_of(Direction direction) {
  return (direction.step(2) < 0) + 2 * (direction.step(1) < 0) + 4 * (direction.step(0) < 0);
}

/// Operations in a cell, for one group and angle.
constexpr long cost_of(long moments) { return 2 * moments + 8; }

/// How the cells are shared among ranks, and how their sweeps are cut up.
struct Sharing {
  Kba kba;
  Partition<3> partition;

  explicit Sharing(const Sizes& sizes, const Communicator& ranks = {}, const app::RankOptions& options = {},
                   bool is_on_device = false);
};

struct Problem : Sharing {
  Problem(const Sizes& sizes, const Sharing& sharing);
  explicit Problem(const Sizes& sizes) : Problem(sizes, Sharing(sizes)) {}

  /// A state of zeros, with a row for each of the rank's cells and each moment.
  [[nodiscard]] Array<double> empty_state() const {
    return {faces, size_product({partition.share().cells(), moments})};
  }
  [[nodiscard]] Array<double> initial_state(Start start) const;

  Grid<3> grid;
  Faces<double> faces;
  long moments;
  Array<double, Per::kAngle> to_angles, to_moments;  ///< A and M, with a row for each moment.
  Array<double, Per::kAngle> x_weights;              ///< 1/4 - 1/G
  Array<double, Per::kAngle> angle_factors;          ///< (1 + a) G
  Array<double> group_factors;                       ///< E U
};

double flops_of_sweep(const Sizes& sizes);
double bytes_needed(const Sizes& sizes, const Sharing& sharing);

struct Norms {
  double squared = 0, difference = 0;
};
/// The sums of the squares of `q`, and of its differences from `p`.
Norms norms_of(const Problem& problem, const Array<double>& p, const Array<double>& q);

}  // namespace swell::minisweep
