#pragma once

#include <array>
#include <optional>
#include <random>
#include <vector>

#include "swell/abi.h"

namespace swell::cpu {

/// Hands out a nest's cells one at a time, in a random order that keeps its promised distances and each row's order.
///
/// It picks a row and runs only what that row's next cells are said to need. So a cell that needs anything else finds
/// it not yet done, and the result changes.
class Shuffle {
 public:
  Shuffle(const swell_nest& nest, unsigned long seed);

  /// False when no cell is left.
  bool next(swell_block& block);

 private:
  using Place = std::array<long, SWELL_MAX_RANK>;
  struct Wish {
    long row, column;
  };

  [[nodiscard]] Place next_cell_of(long row) const;
  [[nodiscard]] std::optional<Wish> unmet_need(const Place& cell) const;

  const swell_nest& nest_;
  std::mt19937_64 random_;
  std::vector<long> done_;        // Each row's cells.
  std::vector<long> unfinished_;  // Rows.
  std::vector<Wish> wishes_;      // Each is needed for the one before it.
};

}  // namespace swell::cpu
