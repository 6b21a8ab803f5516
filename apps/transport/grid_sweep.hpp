/// A sweep of a Cartesian grid, as its kernel sees it. Axes are those of the face form: x is the last. Sides
/// are those of the rank's share.
#pragma once

#include "common/variants.hpp"
#include "swell/cuda/cuda.hpp"
#include "transport/problem.hpp"

namespace swell::transport {

template <int N>
struct GridSweep {
  using ByAngle = Field<const double, Per::kAngle>;

  struct Axis {
    /// A row for each cell on the axis: what multiplies the incoming flux in the cell's balance.
    ByAngle streaming;
    const double* widths;
    /// The weights times the cosines.
    ByAngle current_weights;
    /// The step of the directions that cross this axis first.
    int first_step;
    /// Rows by `mirror_row`. What the first directions leave is reflected in the same sweep; what the others leave
    /// there is lagged. A side without a mirror has no data.
    Field<double, Per::kGroupAndAngle> reflected, lagged_out;
    Field<const double, Per::kGroupAndAngle> lagged_in;
    /// A row for the lower side, and one for the upper.
    Field<const double> incident;
    /// If it has data: the current out of each cell of the lower side, and then of the upper.
    Field<double> leakage;
  };

  Share<N> share;
  std::array<Axis, N> axes;
  const int* materials;
  /// A row for each material. A cell wider than `diffusive_width` gets no fix-up.
  Field<const double> total, diffusive_width;
  long moments;
  ByAngle to_angles, to_moments;  ///< A row for each direction and moment.
  Field<const double> source;
  Field<double> flux;
  /// A face goes out as `gain` times the cell's flux, less `loss` times what came in.
  double gain, loss;
  bool fixes_up;

  [[nodiscard]] constexpr long side_cells(int axis) const {
    long count = 1;
    for (int other = 0; other < N; ++other) count *= other == axis ? 1 : share.extent[other];
    return count;
  }

  [[nodiscard]] constexpr long side_cell(const Place<N>& at, int axis) const {
    long index = 0;
    for (int other = 0; other < N; ++other)
      index = other == axis ? index : index * share.extent[other] + at[other] - share.first[other];
    return index;
  }

  /// The same for a direction and its mirror image.
  [[nodiscard]] constexpr long mirror_row(const Site<N>& site, int axis) const {
    const unsigned bits = site.direction.descending, below = (1U << axis) - 1;
    return ((bits & below) | (bits >> 1 & ~below)) * side_cells(axis) + side_cell(site.at, axis);
  }
};

template <int kBytes, int N>
void sweep_grid_variant(const Problem& problem, const Grid<N>& grid, const GridSweep<N>& data);
template <int N>
void sweep_grid_device(const Cuda& cuda, const Problem& problem, const Grid<N>& grid, const GridSweep<N>& data);

}  // namespace swell::transport
