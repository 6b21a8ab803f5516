/// An alignment or a part of one, and the way back through its scores. Cell (i, j) follows i letters of the query and j
/// of the target.
#pragma once

#include <algorithm>

#include "swell/align/recurrence.hpp"

namespace swell::align::detail {

inline constexpr long kNever = -(1L << 60);

/// Where a path may begin, or end.
struct Terminal {
  Mode mode;
  bool joins = false;  ///< A deletion at the corner goes on outside the box, and so is open already.
};

struct Box {
  std::string_view query, target;
  Terminal start, end;
  long low = kNever, high = -kNever;  ///< The band: the least and the greatest j - i.
  bool is_loose = false;  ///< Every best global path lies in the band, so a sweep may take cells outside it too.

  [[nodiscard]] long rows() const { return std::ssize(query); }
  [[nodiscard]] long columns() const { return std::ssize(target); }
  [[nodiscard]] bool is_banded() const { return low > -rows() || high < columns(); }
  /// The score of a cell with i or j zero, if it is in the band.
  [[nodiscard]] constexpr long border(const Scoring& scoring, long i, long j) const {
    if (start.mode == Mode::kLocal || (i == 0 && (j == 0 || start.mode == Mode::kSemiGlobal))) return 0;
    return -(i + j) * scoring.extend - (i == 0 && start.joins ? 0 : scoring.open);
  }
};

/// A path may stray so far from the diagonals between the two corners.
inline Box with_band(Box box, long band) {
  const long lead = box.columns() - box.rows();
  band = std::min(band, box.rows() + box.columns());
  box.low = std::min(lead, 0L) - band, box.high = std::max(lead, 0L) + band;
  return box;
}

inline void append(std::vector<Run>& cigar, char operation, long length) {
  if (length == 0) return;
  cigar.empty() || cigar.back().operation != operation ? cigar.push_back({operation, length})
                                                       : void(cigar.back().length += length);
}

/// The best path to a cell, from the scores `at(i, j)` alone: a gap is found by looking for the cell that opened it.
Alignment trace_back(const Box& box, const Scoring& scoring, const auto& at, long i, long j) {
  Alignment path{.score = at(i, j), .query_end = i, .target_end = j};
  for (long score = path.score; i > 0 && j > 0 && (score > 0 || box.start.mode != Mode::kLocal);) {
    const char query = box.query[i - 1], target = box.target[j - 1];
    if (const long before = score - scoring.letters.score(query, target); before == at(i - 1, j - 1)) {
      append(path.cigar, scoring.letters.are_same(query, target) ? '=' : 'X', 1), score = before, --i, --j;
      continue;
    }
    score += scoring.open + scoring.extend;
    long length = 1;
    const auto is_insertion = [&] { return length <= i && at(i - length, j) == score; };
    while (!is_insertion() && !(length <= j && at(i, j - length) == score)) ++length, score += scoring.extend;
    is_insertion() ? (append(path.cigar, 'I', length), i -= length) : (append(path.cigar, 'D', length), j -= length);
  }
  if (box.start.mode != Mode::kLocal) append(path.cigar, 'I', i), i = 0;
  if (box.start.mode == Mode::kGlobal) append(path.cigar, 'D', j), j = 0;
  std::ranges::reverse(path.cigar);
  path.query_begin = i, path.target_begin = j;
  return path;
}

}  // namespace swell::align::detail
