#include "cpu/shuffle.hpp"

#include <algorithm>
#include <numeric>

namespace swell::cpu {

Shuffle::Shuffle(const swell_nest& nest, unsigned long seed)
    : nest_(nest),
      random_(seed),
      done_(std::accumulate(nest.extent, nest.extent + nest.rank - 1, 1L, std::multiplies())),
      unfinished_(done_.size()) {
  std::iota(unfinished_.begin(), unfinished_.end(), 0);
}

Shuffle::Place Shuffle::next_cell_of(long row) const {
  Place cell{};
  cell[nest_.rank - 1] = done_[row];
  for (int axis = nest_.rank - 2; axis >= 0; row /= nest_.extent[axis--]) cell[axis] = row % nest_.extent[axis];
  return cell;
}

std::optional<Shuffle::Wish> Shuffle::unmet_need(const Place& cell) const {
  for (int k = 0; k < nest_.distance_count; ++k) {
    Wish needed{0, 0};
    bool exists = true;
    for (int axis = 0; axis < nest_.rank; ++axis) {
      needed.column = cell[axis] - nest_.distances[k][axis];
      exists = exists && needed.column >= 0 && needed.column < nest_.extent[axis];
      if (axis + 1 < nest_.rank) needed.row = needed.row * nest_.extent[axis] + needed.column;
    }
    if (exists && done_[needed.row] <= needed.column) return needed;
  }
  return std::nullopt;
}

bool Shuffle::next(swell_block& block) {
  constexpr long kLongestRun = 8;
  const long columns = nest_.extent[nest_.rank - 1];
  while (!wishes_.empty() || !unfinished_.empty()) {
    if (wishes_.empty()) {
      std::swap(unfinished_[random_() % unfinished_.size()], unfinished_.back());
      const long row = unfinished_.back(), column = done_[row] + static_cast<long>(random_() % kLongestRun);
      if (column + 1 >= columns) unfinished_.pop_back();
      wishes_.push_back({row, std::min(column, columns - 1)});
    }
    const Wish wish = wishes_.back();
    const Place cell = next_cell_of(wish.row);
    if (done_[wish.row] > wish.column) {
      wishes_.pop_back();
    } else if (const std::optional<Wish> needed = unmet_need(cell)) {
      wishes_.push_back(*needed);
    } else {
      block = {{cell[0], cell[1]}, cell[nest_.rank - 2], 1, done_[wish.row]++, 1};
      return true;
    }
  }
  return false;
}

}  // namespace swell::cpu
