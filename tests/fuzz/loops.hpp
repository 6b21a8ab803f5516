/// The loops of a nest. Axis k has the size `nk`, and its index keeps a margin from both ends of [0, nk).
#pragma once

#include <string>

#include "fuzz/values.hpp"

namespace swell::fuzz {

struct Loop {
  Value index;
  std::string size;
  int low_margin = 0, high_margin = 0;
  int step = 1;          ///< Negative if the loop descends.
  int largest_size = 0;  ///< Margins included.
  bool declared_outside = false;
  std::string header = {};
};

struct Loops {
  std::vector<Loop> axes;
  Type size_type;
  int reach = 0;                         ///< The farthest that a neighbour may lie on any axis.
  std::vector<std::vector<int>> shapes;  ///< The sizes of each run of the nest.

  bool constant = false;  ///< All shapes are the same, and the nest's function holds their sizes as constants.

  int rank() const { return static_cast<int>(axes.size()); }
};

/// No nest has more cells.
constexpr long kMostCells = 50000;

Loops random_loops(Random& random);

/// `text + offset`, as a person would write it.
std::string plus(const std::string& text, int offset);

}  // namespace swell::fuzz
