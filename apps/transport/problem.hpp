/// A transport problem as its file states it. Axes are x, y, z, in that order.
#pragma once

#include <array>
#include <optional>
#include <string>
#include <vector>

#include "io/cross_sections.hpp"
#include "swell/mpi/partition.hpp"
#include "transport/mesh.hpp"
#include "transport/quadrature.hpp"

namespace swell::transport {

using Point = std::array<double, 3>;
using Index = std::array<long, 3>;
using Cells = std::array<Span, 3>;

/// A sweep has its axes the other way round, so that x is contiguous.
Spans in_sweep_axes(const Cells& cells, int dimensions);

struct Material : io::CrossSections {
  std::string name;
};

struct Region {
  std::string name;
  int material = 0;
  std::vector<double> source;  ///< By group, in particles for each cm^3 and second.
  /// The cells from the first up to the end. A later region replaces an earlier one.
  Index first{}, end{1, 1, 1};
};

struct Side {
  bool reflects = false;
  std::vector<double> incident;  ///< By group: the scalar flux of the isotropic field outside.
};

enum class Scheme { kDiamond, kStep, kLinear };
enum class Method { kGmres, kSourceIteration };

struct Settings {
  bool is_eigenvalue = false, is_adjoint = false;
  Scheme scheme = Scheme::kDiamond;
  bool fixes_up = true;
  Method method = Method::kGmres;
  bool accelerates = true;
  int legendre_order = 0;
  double tolerance = 1e-6;
  double floor = 1e-30;  ///< A flux below this share of its group's greatest converges in absolute terms.
  long most_sweeps = 1000;
  int history = 24;
};

struct Problem {
  std::string title;
  std::vector<std::vector<double>> planes;   ///< Between the cells, on two or three axes.
  std::array<std::array<Side, 2>, 3> sides;  ///< By axis; the lower one first.
  /// With a mesh, the planes are only its bounds, `surfaces` replace the sides, and `cell_regions` has all its cells.
  std::shared_ptr<const TetMesh> mesh;
  std::vector<Side> surfaces;
  std::vector<Angle> angles;
  std::vector<Material> materials;
  std::vector<Region> regions;
  std::vector<int> cell_regions;  ///< Of the rank's cells, with x contiguous.
  std::vector<Point> probes;
  Settings settings;
  Decomposition decomposition;  ///< The outermost axis is never split, which app::Stack relies on.
  Kba kba;

  [[nodiscard]] int dimensions() const { return static_cast<int>(planes.size()); }
  [[nodiscard]] long groups() const { return materials.front().groups(); }
  [[nodiscard]] long cells_along(int axis) const { return axis < dimensions() ? std::ssize(planes[axis]) - 1 : 1; }
  [[nodiscard]] long cells() const { return mesh ? mesh->size() : cells_along(0) * cells_along(1) * cells_along(2); }
  [[nodiscard]] const Communicator& ranks() const { return decomposition.communicator(); }
  [[nodiscard]] Cells own_cells() const;
  /// The region of each of some cells, or -1.
  [[nodiscard]] std::vector<int> regions_in(const Cells& box) const;
  /// A two-dimensional problem is one centimetre deep.
  [[nodiscard]] double width(int axis, long cell) const {
    return axis < dimensions() ? planes[axis][cell + 1] - planes[axis][cell] : 1;
  }
  [[nodiscard]] bool has_two_mirrors(int axis) const { return sides[axis][0].reflects && sides[axis][1].reflects; }
  /// Nothing varies along one cell between two mirrors, so nothing need stream that way.
  [[nodiscard]] bool is_uniform(int axis) const { return has_two_mirrors(axis) && cells_along(axis) == 1; }
  [[nodiscard]] bool lags(int axis) const { return has_two_mirrors(axis) && !is_uniform(axis); }
  /// The longest side.
  [[nodiscard]] double diameter() const;
  [[nodiscard]] long moments() const { return std::ssize(harmonics(settings.legendre_order, dimensions())); }
  [[nodiscard]] Faces<double> faces() const { return {.groups = groups(), .angles = std::ssize(angles)}; }
  /// Of a state.
  [[nodiscard]] Packing packing() const;
  /// An axis with one mirror is first crossed towards it.
  [[nodiscard]] std::vector<Direction> directions() const;
};

/// The directions that cross a mesh together.
inline constexpr long kMostInSet = 12;

/// Operations in a cell, for one group and angle.
constexpr long cost_of(long moments) { return 12 + 2 * moments; }

/// The forward problem whose scalar flux is this one's adjoint. Its groups are in reverse order, so that most
/// scattering still leads to later groups.
Problem adjoint_of(Problem problem);

/// The eigenvalue problem of the same system, if a fixed source drives one that has fission.
std::optional<Problem> criticality_of(const Problem& problem);

/// About the most that a solve takes on this rank, in bytes.
double bytes_needed(const Problem& problem);
/// The part of that which sweeps touch.
double bytes_swept(const Problem& problem);

}  // namespace swell::transport
