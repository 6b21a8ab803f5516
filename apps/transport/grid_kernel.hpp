/// The cell of diamond difference and of the step scheme, and the boundaries of a grid.
#pragma once

#include "swell/mpi/faces.hpp"
#include "transport/grid_sweep.hpp"

namespace swell::transport {

/// What is the same for all groups and angles of a cell.
template <int N>
class GridCell {
 public:
  SWELL_ANYWHERE GridCell(const GridSweep<N>& data, const Site<N>& site)
      : data_(data), material_(data.materials[site.index]), total_(data.total.from(material_)) {
    on_axes([&](int axis) { streaming_[axis] = data.axes[axis].streaming.from(site.at[axis]); });
  }

  /// Turns a point's incoming faces into the outgoing ones, and returns its angular flux.
  [[gnu::always_inline]] SWELL_ANYWHERE auto solve(const auto& point, const auto& source) const {
    using Value = std::remove_reference_t<decltype(point.face(0))>;
    Value in[N], out[N], streaming[N], gains = source, losses = point.get(total_);
    on_axes([&](int axis) {
      in[axis] = point.face(axis);
      streaming[axis] = point.get(streaming_[axis]);
      gains += streaming[axis] * in[axis];
    });
    on_axes([&](int axis) { losses += streaming[axis]; });
    Value flux = gains / losses;
    on_axes([&](int axis) { point.face(axis) = out[axis] = data_.gain * flux - data_.loss * in[axis]; });
    if (!data_.fixes_up || !any_sign(out[0], out[1], out[N - 1])) [[likely]]
      return flux;

    // The fix-up: a negative face becomes zero, and the cell is balanced again without it. That lowers the other faces.
    // In a diffusive cell it would leak far more than diffusion does, and no iteration would settle.
    double width = 0;
    on_axes([&](int axis) {
      width = max(width, data_.axes[axis].widths[point.cell.at[axis]]);
      out[axis] = point.face(axis);
    });
    const Value least = select(point.get(data_.diffusive_width, material_) < width, -HUGE_VAL, 0.0);
    while (any(min(min(out[0], out[1]), out[N - 1]) < least)) {
      gains = source;
      losses = point.get(total_);
      on_axes([&](int axis) {
        const Value kept = select(out[axis] > least, streaming[axis], 0.0);
        gains += 0.5 * (streaming[axis] + kept) * in[axis];
        losses += kept;
      });
      flux = select(losses > 0.0, gains / losses, 0.0);
      on_axes([&](int axis) { point.face(axis) = out[axis] = select(out[axis] > least, 2.0 * flux - in[axis], 0.0); });
    }
    return flux;
  }

 private:
  [[gnu::always_inline]] SWELL_ANYWHERE static void on_axes(const auto& visit) {
    visit(0), visit(1);
    if constexpr (N == 3) visit(2);
  }

  const GridSweep<N>& data_;
  int material_;
  Field<const double> total_;
  Field<const double, Per::kAngle> streaming_[N];
};

template <int N>
struct IsotropicCell {
  GridSweep<N> data;

  SWELL_ANYWHERE void operator()(const auto& cell) const {
    const GridCell<N> here(data, cell);
    cell.clear(data.flux);
    cell.sum(data.flux, cell.index, [&, source = data.source.from(cell.index)](const auto& point) {
      return here.solve(point, point.get(source)) * point.get(data.to_moments);
    });
  }
};

template <int N>
struct AnisotropicCell {
  GridSweep<N> data;

  SWELL_ANYWHERE void operator()(const auto& cell) const {
    const GridCell<N> here(data, cell);
    const long first = cell.sweep * data.moments;
    cell.clear(data.flux, data.moments);
    cell.transform(Moments{data.to_angles.from(first), data.source, data.moments},
                   Moments{data.to_moments.from(first), data.flux, data.moments},
                   [&](const auto& point, const auto& source) { return here.solve(point, source); });
  }
};

template <int N>
struct GridInflow {
  GridSweep<N> data;

  SWELL_ANYWHERE void operator()(const auto& point, int axis) const {
    const auto& line = data.axes[axis];
    const int step = point.cell.direction.step(axis);
    if (step == line.first_step && line.lagged_in.data) {
      point.face(axis) = point.get(line.lagged_in, data.mirror_row(point.cell, axis));
    } else if (step != line.first_step && line.reflected.data) {
      point.face(axis) = point.get(line.reflected, data.mirror_row(point.cell, axis));
    } else {
      point.face(axis) = point.get(line.incident, step < 0);
    }
  }
};

template <int N>
struct GridOutflow {
  GridSweep<N> data;

  SWELL_ANYWHERE void operator()(const auto& point, int axis) const {
    const auto& line = data.axes[axis];
    const int step = point.cell.direction.step(axis);
    if (const auto& mirror = step == line.first_step ? line.reflected : line.lagged_out; mirror.data) {
      point.set(mirror, data.mirror_row(point.cell, axis), point.face(axis));
    } else if (line.leakage.data) {
      point.add(line.leakage, (step > 0) * data.side_cells(axis) + data.side_cell(point.cell.at, axis),
                point.face(axis) * point.get(line.current_weights));
    }
  }
};

template <int N>
void sweep_grid_on(const Executor auto& executor, const Problem& problem, const Grid<N>& grid,
                   const GridSweep<N>& data) {
  const Mpi mpi{Partition<N>(problem.decomposition), executor, problem.kba};
  const Boundary boundary{GridInflow<N>{data}, GridOutflow<N>{data}};
  if (data.moments == 1) {
    sweep(mpi, grid, problem.faces(), IsotropicCell<N>{data}, boundary);
  } else {
    sweep(mpi, grid, problem.faces(), AnisotropicCell<N>{data}, boundary);
  }
}

}  // namespace swell::transport
