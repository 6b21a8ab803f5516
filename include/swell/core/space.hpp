#pragma once

#include <algorithm>
#include <array>
#include <concepts>
#include <stdexcept>

namespace swell {

/// The indices of `for (i = first; i < end; i += step)`, or of `i > end` when the step is negative.
struct Axis {
  long first = 0, end = 0, step = 1;

  [[nodiscard]] constexpr long count() const {
    if (step == 0) throw std::invalid_argument("swell: an axis has step 0");
    const long distance = step > 0 ? end - first : first - end;
    if (distance <= 0) return 0;
    return step == 1 || step == -1 ? distance : (distance - 1) / (step > 0 ? step : -step) + 1;
  }
  /// The index of iteration `k`.
  [[nodiscard]] constexpr long operator[](long k) const { return first + k * step; }
};

/// The cells of a nest of N loops, outermost first.
template <int N>
  requires(N >= 2 && N <= 4)
struct Space {
  Axis axes[N];

  [[nodiscard]] constexpr const Axis& operator[](int axis) const { return axes[axis]; }
  [[nodiscard]] constexpr bool has_unit_steps() const {
    return std::ranges::all_of(axes, [](const Axis& axis) { return axis.step == 1; });
  }
  [[nodiscard]] constexpr std::array<long, N> extent() const {
    std::array<long, N> counts{};
    for (int axis = 0; axis < N; ++axis) counts[axis] = axes[axis].count();
    return counts;
  }
};

template <std::same_as<Axis>... Axes>
Space(Axes...) -> Space<sizeof...(Axes)>;

/// A cell's place in its space, in iterations from the first cell.
template <int N>
using Place = std::array<long, N>;

/// The way from one cell to another, in iterations: -1 is the previous iteration, whichever way the axis runs.
template <int N>
using Offset = std::array<int, N>;

}  // namespace swell
