/// The statistics of local alignments, after Karlin and Altschul.
#pragma once

#include <cmath>
#include <string>

#include "swell/align/terms.hpp"

namespace swell::align {

struct Statistics {
  double lambda = 0, k = 1;
  bool is_even = false;  ///< They hold for even scores alone, so an odd one is rounded down for its E-value.

  [[nodiscard]] double bits(long score) const {
    return (lambda * static_cast<double>(score) - std::log(k)) / std::log(2);
  }
  /// How many such alignments chance would give among so many cells.
  [[nodiscard]] double expected(long score, double cells) const {
    return cells * std::exp2(-bits(is_even ? score & ~1L : score));
  }
};

/// `table` is empty for a match and a mismatch. Throws InputError, which lists the schemes that are known.
Statistics statistics_of(std::string table, const Scoring& scoring);

}  // namespace swell::align
