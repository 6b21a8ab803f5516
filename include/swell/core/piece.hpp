/// What an executor of the face form is asked to run: a whole sweep, or one stage of a sweep across ranks.
#pragma once

#include "swell/core/anywhere.hpp"
#include "swell/core/buffer.hpp"
#include "swell/core/grid.hpp"

namespace swell::detail {

template <int N>
struct Piece {
  Share<N> cells;
  Share<N> share;  ///< The cells that `Site::index` counts.
  const Direction* directions;
  int first_sweep, sweeps;
  long first_group, groups;  ///< The first begins a block.

  /// Moves a site to the cell so many steps from the piece's first in the site's direction.
  SWELL_ANYWHERE void place(Site<N>& site, const Place<N>& steps) const {
    site.index = 0;
    unrolled<N>([&](int axis) {
      site.at[axis] =
          cells.first[axis] + (site.direction.step(axis) > 0 ? steps[axis] : cells.extent[axis] - 1 - steps[axis]);
      site.index = site.index * share.extent[axis] + site.at[axis] - share.first[axis];
    });
  }
};

/// Throws if the sweep makes no sense.
template <int N>
bool has_work(const Grid<N>& grid, const auto& faces) {
  if (faces.size < 1) throw std::invalid_argument("swell: a face must hold at least one value");
  long work = size_product({faces.groups, faces.angles, std::ssize(grid.directions)});
  for (const long extent : grid.extent) work = size_product({work, extent});
  if (std::ranges::any_of(grid.directions, [](Direction direction) { return direction.descending >> N != 0; })) {
    throw std::invalid_argument("swell: a direction descends an axis that the grid does not have");
  }
  return work > 0;
}

/// Sets the face of a cell that lies before the piece.
template <class Inflow, class Outflow>
SWELL_ANYWHERE void flow_in(const Boundary<Inflow, Outflow>& boundary, const auto& ghost, int axis, long size) {
  ghost.each([&](const auto& point) {
    using Value = typename std::remove_cvref_t<decltype(ghost)>::Element;
    point.face(axis) = Value{};
    for (long k = 1; k < size; ++k) point.face(axis, k) = Value{};
    boundary.inflow(point, axis);
  });
}

/// Reads the face of one of the piece's last cells on an axis.
template <class Inflow, class Outflow>
SWELL_ANYWHERE void flow_out(const Boundary<Inflow, Outflow>& boundary, const auto& cell, int axis) {
  cell.each([&](const auto& point) { boundary.outflow(point, axis); });
}

/// False if flow_out would do nothing.
template <class Inflow, class Outflow>
constexpr bool flows_out(const Boundary<Inflow, Outflow>& /*boundary*/, int /*axis*/) {
  return !std::same_as<Outflow, Vacuum>;
}

}  // namespace swell::detail
