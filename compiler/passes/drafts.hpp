/// A window in the making: the accesses that are neighbours of one another, and whether they can be staged.
#pragma once

#include "ir/schedule.hpp"
#include "passes/arrays.hpp"

namespace swell::passes {

/// Along a row, a tap costs only a line more.
inline constexpr int kMostColumns = 8;

struct Draft {
  struct Member {
    const Reference* reference;
    const ir::Access* access;
    ir::Tap tap;
  };

  ir::Window window;            ///< Its kind, type and period are given.
  std::vector<Member> members;  ///< Their taps are from the first, as the addresses say.
  const Reference* centre = nullptr;
  bool stageable = false;

  /// Chooses the centre, moves the taps to suit, and sets the window's taps and use.
  void finish();
  [[nodiscard]] int tap_number(const ir::Tap& tap) const;
};

}  // namespace swell::passes
