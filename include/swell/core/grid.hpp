/// The terms of the face form: what is swept, in which directions, and what the cells hand to each other.
#pragma once

#include <type_traits>
#include <vector>

#include "swell/core/space.hpp"

namespace swell {

/// Bit k is set if axis k is swept from its last cell to its first.
struct Direction {
  unsigned descending = 0;

  [[nodiscard]] constexpr int step(int axis) const { return descending >> axis & 1 ? -1 : 1; }
  friend constexpr bool operator==(Direction, Direction) = default;
};

/// Every quadrant or octant, in an order in which each can start before the last has ended. An axis descends before it
/// ascends, so what leaves through its lower side is there to be reflected. The axes in `ascending_first` do the
/// reverse.
inline std::vector<Direction> all_directions(int rank, unsigned ascending_first = 0) {
  std::vector<Direction> directions;
  for (unsigned k = 0; k < 1U << rank; ++k) {
    // Axis 1 turns only once, because a sweep that turns on it must wait for the end of the one before.
    const unsigned turned = rank < 2 ? k : (k & 1) | (k >> (rank - 1) & 1) << 1 | (k << 1 & ((1U << rank) - 4));
    directions.push_back({(~turned ^ ascending_first) & ((1U << rank) - 1)});
  }
  return directions;
}

/// A box of cells within a grid.
template <int N>
struct Share {
  Place<N> first{}, extent{};

  [[nodiscard]] constexpr long cells() const {
    long count = 1;
    for (const long size : extent) count *= size;
    return count;
  }
  [[nodiscard]] constexpr bool contains(const Place<N>& at) const {
    for (int axis = 0; axis < N; ++axis) {
      if (at[axis] < first[axis] || at[axis] >= first[axis] + extent[axis]) return false;
    }
    return true;
  }
  /// Its cells are numbered with the last axis contiguous.
  [[nodiscard]] constexpr long index_of(const Place<N>& at) const {
    long index = 0;
    for (int axis = 0; axis < N; ++axis) index = index * extent[axis] + at[axis] - first[axis];
    return index;
  }
  [[nodiscard]] constexpr Place<N> place_of(long index) const {
    Place<N> at{};
    for (int axis = N - 1; axis >= 0; index /= extent[axis--]) at[axis] = first[axis] + index % extent[axis];
    return at;
  }
};

/// A box of cells, and the directions in which it is swept. Each cell sees the directions in this order.
template <int N>
  requires(N >= 1 && N <= 4)
struct Grid {
  Place<N> extent{};
  std::vector<Direction> directions = {Direction{}};

  [[nodiscard]] long cells() const { return Share<N>{{}, extent}.cells(); }
};

/// What the lanes of a vector hold.
enum class Across { kBest, kGroups, kAngles, kNone };

/// What crosses each face of a cell: `size` values for each group and angle. A cell sees those of `kDepth` cells upwind
/// on each axis. Groups are independent problems; angles are too, except that they add into the same results.
template <class T, int kDepth = 1>
  requires(std::is_trivially_copyable_v<T> && std::is_default_constructible_v<T> && alignof(T) <= 64 && kDepth >= 1)
struct Faces {
  using Value = T;
  static constexpr int kLayers = kDepth;

  long groups = 1;
  long angles = 1;
  long size = 1;
  Across lanes = Across::kBest;
};

/// Where a body is called.
template <int N>
struct Site {
  Place<N> at;  ///< For an inflow, outside the grid.
  long index;   ///< Of `at` in the grid, or across ranks in the rank's share.
  int sweep;    ///< The direction's place in the grid's list.
  Direction direction;
};

/// No boundary callback: nothing comes in but `T{}`, and what leaves is dropped.
struct Vacuum {
  constexpr void operator()(const auto& /*point*/, int /*axis*/) const {}
};

/// `inflow(point, axis)` sets a face that enters the grid, and `outflow(point, axis)` reads one that leaves it.
template <class Inflow = Vacuum, class Outflow = Vacuum>
struct Boundary {
  Inflow inflow{};
  Outflow outflow{};
};
template <class Inflow>
Boundary(Inflow) -> Boundary<Inflow>;
template <class Inflow, class Outflow>
Boundary(Inflow, Outflow) -> Boundary<Inflow, Outflow>;

}  // namespace swell
