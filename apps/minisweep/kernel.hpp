/// Minisweep's cell and its boundary.
#pragma once

#include "minisweep/sweep.hpp"
#include "swell/mpi/faces.hpp"

namespace swell::minisweep {

constexpr double space_scale(const Place<3>& at) { return 1 << space_exponent(at); }
/// A power of two, so multiplying by it is the same as dividing by the scale.
constexpr double inverse_space_scale(const Place<3>& at) { return 0.125 * (8 >> space_exponent(at)); }

struct Cell {
  enum { kZ, kY, kX };
  Fields fields;

  SWELL_ANYWHERE void operator()(const auto& cell) const {
    const auto upwind = [&](int axis) {
      Place<3> at = cell.at;
      at[axis] -= cell.direction.step(axis);
      return at;
    };
    // The scales are the same for all of a cell's points, and gathering them here changes no bit.
    const double x_scale = space_scale(upwind(kX)), octant = 1 + octant_of(cell.direction);
    const double z_weight = 0.5 * inverse_space_scale(upwind(kZ)) * x_scale;
    const double y_weight = 0.25 * inverse_space_scale(upwind(kY)) * x_scale;
    const double share = 1 / octant * (space_scale(cell.at) * inverse_space_scale(upwind(kX)));
    cell.clear(fields.result.state, fields.result.count);
    cell.transform(fields.source, fields.result, [&](const auto& point, const auto& t) {
      const auto f =
          point.face(kZ) * z_weight + point.face(kY) * y_weight + point.face(kX) * point.get(fields.x_weights);
      const auto r = t + f * share;
      point.face(kX) = point.face(kY) = point.face(kZ) = r * octant;
      return r;
    });
  }
};

struct Inflow {
  Fields fields;

  SWELL_ANYWHERE void operator()(const auto& point, int axis) const {
    const double scale = space_scale(point.cell.at) * (1 + octant_of(point.cell.direction));
    point.face(axis) = point.get(fields.angle_factors) * (point.get(fields.group_factors) * scale);
  }
};

void sweep_on(const Executor auto& executor, const Problem& problem, const Fields& fields) {
  sweep(Mpi{problem.partition, executor, problem.kba}, problem.grid, problem.faces, Cell{fields},
        Boundary{Inflow{fields}});
}

}  // namespace swell::minisweep
