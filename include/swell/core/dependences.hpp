#pragma once

#include <initializer_list>
#include <stdexcept>
#include <vector>

#include "swell/core/space.hpp"

namespace swell {

/// The promise that a cell needs only cells at or before it on every axis.
struct Upwind {};
inline constexpr Upwind upwind;

/// The promise that a cell conflicts only with the cells at these distances before it, in iterations, and with those
/// that such distances add up to.
template <int N>
class Distances {
 public:
  Distances(std::initializer_list<Offset<N>> distances) : distances_(distances) {
    for (const Offset<N>& distance : distances_) {
      if (distance <= Offset<N>{}) {
        throw std::invalid_argument(
            "swell: a distance must lead to an earlier cell: its first nonzero part is positive");
      }
    }
  }

  Distances(Upwind /*promise*/) : distances_(N) {  // NOLINT(google-explicit-constructor)
    for (int axis = 0; axis < N; ++axis) distances_[axis][axis] = 1;
  }

  [[nodiscard]] auto begin() const { return distances_.begin(); }
  [[nodiscard]] auto end() const { return distances_.end(); }

 private:
  std::vector<Offset<N>> distances_;
};

}  // namespace swell
