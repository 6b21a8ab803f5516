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
    const auto over_upwind_scale = [&](int axis) {
      Place<3> at = cell.at;
      at[axis] -= cell.direction.step(axis);
      return inverse_space_scale(at);
    };
    const double z_weight = 0.5 * over_upwind_scale(kZ), y_weight = 0.25 * over_upwind_scale(kY);
    const double over_x_scale = over_upwind_scale(kX);
    const double scale = space_scale(cell.at), over_scale = inverse_space_scale(cell.at);
    const double octant = 1 + octant_of(cell.direction), over_octant = 1 / octant;
    cell.clear(fields.result.state, fields.result.count);
    cell.transform(fields.source, fields.result, [&](const auto& point, const auto& t) {
      const auto f = point.face(kZ) * z_weight + point.face(kY) * y_weight +
                     point.face(kX) * (point.get(fields.x_weights) * over_x_scale);
      const auto r = (t * over_scale + f * over_octant) * scale;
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
