/// Gotoh's recurrence, for numbers and for lanes, and the strip of cells that every vector sweep is made of.
#pragma once

#include <limits>

#include "swell/align/terms.hpp"
#include "swell/core/math.hpp"

namespace swell::align::detail {

/// What a cell hands to the next along one axis: its score, and the best with which a gap reaches that next one.
template <class V>
struct Face {
  V score, gap;
};

template <class V>
struct Costs {
  V first, extend;  ///< Of a gap's first letter, and of each later one.
  V floor;          ///< Zero, if a path may begin anywhere.
};

struct Unbanded {
  static constexpr long first = 0;
  SWELL_ANYWHERE auto operator()(auto score, long /*diagonal*/) const { return score; }
};

/// Cells outside a band get the floor. A gap that leaves the band cannot turn back, so it needs no cap.
template <class V>
struct Banded {
  long first;     ///< Of the passing letters that a strip takes.
  const V* caps;  ///< By diagonal: the floor, or the greatest value.
  V operator()(V score, long diagonal) const { return min(score, caps[diagonal]); }
};

/// `paired` is the score of the cell before on the diagonal, plus that of the two letters.
template <class V, class Band = Unbanded>
SWELL_ANYWHERE V relax(const Costs<V>& costs, V paired, Face<V>& held, Face<V>& passing, const Band& band = {},
                       long diagonal = 0) {
  const V score = band(max(max(max(paired, costs.floor), held.gap), passing.gap), diagonal),
          opened = score - costs.first;
  held = {score, max(held.gap - costs.extend, opened)};
  passing = {score, max(passing.gap - costs.extend, opened)};
  return score;
}

/// The letters of a strip, whose faces stay in registers.
inline constexpr int kHeld = 8;

/// Takes `count` letters of one sequence past kHeld of the other. `letters(k, at)` scores two, and `watch` sees each
/// cell's score. `corner` is the score before both.
template <class V, class Score, class Watch, class Band = Unbanded>
SWELL_APART SWELL_ANYWHERE void run_strip(const Costs<V>& given, Face<V>* held, V corner, Face<V>* passing, long count,
                                          Score letters, Watch& watched, const Band band = {}) {
  const Costs<V> costs = given;
  Watch watch = watched;
  Face<V> own[kHeld];
  SWELL_UNROLL
  for (int k = 0; k < kHeld; ++k) own[k] = held[k];
  for (long at = band.first; at < count; ++at) {
    Face<V> face = passing[at];
    V diagonal = corner;
    corner = face.score;
    SWELL_UNROLL
    for (int k = 0; k < kHeld; ++k) {
      const V paired = diagonal + letters(k, at);
      diagonal = own[k].score;
      watch.cell(k, at, relax(costs, paired, own[k], face, band, k - at));
    }
    passing[at] = face;
    watch.end_step(at);
  }
  SWELL_UNROLL
  for (int k = 0; k < kHeld; ++k) held[k] = own[k];
  watched = watch;
}

template <class V>
struct Best {
  V best;
  SWELL_ANYWHERE void cell(int /*k*/, long /*at*/, V score) { best = max(best, score); }
  SWELL_ANYWHERE void end_step(long /*at*/) {}
};

/// The best of the cells at which a path may end. Their caps are the greatest value, and all others the least.
template <class V>
struct BestEnd {
  V best;
  const V *held_caps, *passing_caps;
  V of_step = best;
  void cell(int k, long /*at*/, V score) {
    of_step = k == 0 ? min(score, *held_caps) : max(of_step, min(score, held_caps[k]));
  }
  void end_step(long at) { best = max(best, min(of_step, passing_caps[at])); }
};

/// Scores the codes on each lane, without a table.
template <class V>
auto compared(const Letters& letters, const V* held, const V* passing) {
  return [=, match = V::all(letters.highest()), mismatch = V::all(letters.lowest())](int k, long at) {
    return V{held[k].v == passing[at].v ? match.v : mismatch.v};
  };
}

}  // namespace swell::align::detail
