/// Turns what a body was seen to touch into a nest for the runtime.
#pragma once

#include <array>
#include <span>
#include <vector>

#include "swell/abi.h"
#include "swell/plan/dependences.hpp"

namespace swell::detail {

/// What a body does to one array. Parts beyond the rank are 0.
struct Footprint {
  char* origin = nullptr;
  std::array<long, SWELL_MAX_RANK> strides{};  ///< In bytes, for one iteration.
  int element_size = 0;
  swell_window_kind kind = SWELL_GRID;
  bool is_partial = false;  ///< A reduction's value for each row.
  bool written = false;
  std::vector<std::array<int, SWELL_MAX_RANK>> reads;

  /// Set by describe(): the array's window for each offset on the axes before the last two.
  static constexpr int kSide = 2 * SWELL_MAX_REACH + 1;
  std::array<unsigned char, kSide * kSide> window_of_plane{};
  static constexpr int plane_index(int first, int second) {
    return (first + SWELL_MAX_REACH) * kSide + second + SWELL_MAX_REACH;
  }
};

struct Description {
  /// Why the cells must run in serial order; null if they need not.
  const char* obstacle = nullptr;
  Shape shape;
  std::vector<Distance> distances;
  /// Empty if the body is not to run on lanes. They point into `taps`.
  std::vector<swell_window> windows;
  std::vector<swell_tap> taps;
};

std::vector<Distance> distances_in(std::span<const Footprint> arrays);

/// `shape` gives the rank, extent and cost.
Description describe(const Shape& shape, std::span<Footprint> footprints);

}  // namespace swell::detail
