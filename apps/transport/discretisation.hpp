/// What the solvers need of a mesh and its spatial scheme.
#pragma once

#include <memory>

#include "common/ranks.hpp"
#include "common/sums.hpp"
#include "common/vector.hpp"
#include "swell/core/field.hpp"
#include "transport/problem.hpp"

namespace swell::transport {

using app::Values;
using app::Vector;

/// Particles through the outer boundary, for each second.
struct Currents {
  double in = 0, out = 0;
};

/// A one-group diffusion equation that errs as the scheme does in a thick medium. Its vectors have a value for each
/// point, and then one for each lagged place.
class Diffusion {
 public:
  virtual ~Diffusion() = default;
  /// From sources, for each unit of volume or area, to an approximate flux.
  virtual void solve(Values source, std::span<double> flux) = 0;
};

/// The current through a vacuum boundary, for a unit of flux there.
inline constexpr double kMarshak = 0.5;

struct Medium {
  double diffusion, removal;
};

/// A void would have no bound on its coefficient, and a closed medium without removal no solution.
inline std::vector<Medium> media_of(const Problem& problem, Values total, Values removal) {
  std::vector<Medium> media;
  for (std::size_t k = 0; k < total.size(); ++k) {
    const double collisions = std::max(total[k], 1 / problem.diameter());
    media.push_back({1 / (3 * collisions), std::max(removal[k], 1e-9 * collisions)});
  }
  return media;
}

/// Part of a state, as *sheets* that each have a value on a box of cells.
struct StatePart {
  std::string name;
  app::Holding held;
  long sheets;
  /// Where a sheet's values on the rank's cells begin in a state, and how far apart they are.
  std::function<long(long)> offset;
  long stride;
};

/// A rank has only its own points. A *state* is moments at all points, and then the lagged values: angular fluxes that
/// a sweep needs before it has made them, as between two mirrors. A sweep turns a state of sources into one of fluxes.
class Discretisation {
 public:
  explicit Discretisation(const Problem& problem)
      : ranks(problem.ranks()), faces(problem.faces()), packing(problem.packing()), moments(problem.moments()) {}
  virtual ~Discretisation() = default;

  Communicator ranks;
  long layers = 1;                 ///< Of the points, as a stack.
  std::vector<app::Stack> stacks;  ///< Of a state.
  Faces<double> faces;
  Packing packing;
  long moments;
  std::vector<double> volumes;  ///< Of the points.
  std::vector<int> regions, materials;
  long lagged_size = 0;
  std::vector<long> lagged_places;  ///< The point beside each.

  [[nodiscard]] long points() const { return std::ssize(volumes); }
  [[nodiscard]] long flux_size() const { return packed_size(packing, points() * moments); }
  [[nodiscard]] long state_size() const { return flux_size() + lagged_size; }
  /// With a row for each point and moment.
  template <class T>
  [[nodiscard]] Field<T> flux_in(std::span<T> state) const {
    return packed(packing, points() * moments, state.data());
  }

  /// Over all ranks.
  [[nodiscard]] double sum_over_points(const auto& term) const {
    return app::sum_over(ranks, {0, layers, points() / layers}, term);
  }
  /// For the output. A cell has equally many points, which follow each other.
  [[nodiscard]] virtual app::Holding cells() const = 0;
  [[nodiscard]] virtual std::vector<StatePart> state_parts() const = 0;

  virtual void sweep(Values source, std::span<double> flux, Currents* currents) = 0;

  /// The coefficients are by material.
  [[nodiscard]] virtual std::unique_ptr<Diffusion> diffusion(Values total, Values removal) = 0;
  /// The current that a group's lagged values carry in, at each lagged place.
  virtual void lagged_currents(Values state, long group, std::span<double> currents) const = 0;
  virtual void add_isotropic(Values flux, long group, std::span<double> state) const = 0;

  /// The rank's points and their weights, from which the flux at a place is interpolated.
  [[nodiscard]] virtual std::vector<std::pair<long, double>> stencil(const Point& place) const = 0;

 protected:
  [[nodiscard]] StatePart source_part(app::Holding held) const {
    const auto offset = [flux = flux_in(Values()), groups = faces.groups](long sheet) {
      return flux.offset(sheet / groups, sheet % groups, 0);
    };
    return {"source", std::move(held), moments * faces.groups, offset, moments * packing.block};
  }
};

}  // namespace swell::transport
