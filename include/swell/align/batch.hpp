/// A pair on each lane. Strips hold the targets, and the queries pass.
#pragma once

#include <bit>
#include <cstring>

#include "swell/align/engine.hpp"
#include "swell/cpu/narrow.hpp"

namespace swell::align::detail {

template <class T>
class BatchSweep {
 public:
  BatchSweep(const Batch& batch, Workspace& workspace) : batch_(batch) {
    const bool is_local = mode_ == Mode::kLocal;
    is_profiled_ = letters_.is_table() && std::ranges::all_of(batch.places, [&](int place) {
                     return batch.all[place].query.data() == pair(0).query.data() &&
                            batch.all[place].query.size() == pair(0).query.size();
                   });
    is_profiled_ ? encode_query()
                 : spread(
                       queries_, batch.rows, Letters::kQueryPadding, [&](long lane) { return pair(lane).query; },
                       [&](char letter) { return letters_.query_code(letter); });
    spread(
        targets_, batch.columns, Letters::kTargetPadding, [&](long lane) { return pair(lane).target; },
        [&](char letter) { return letters_.target_code(letter); });
    if (batch.options.traces) {
      const long size = batch.rows * batch.columns * kVectorBytes;
      if (size > workspace.size) workspace = {}, workspace = {Buffer(size), size};
      scores_ = reinterpret_cast<V*>(workspace.buffer.data());
    }
    if (batch.options.traces || !is_local) by_row_.assign(batch.rows, V::all(kLeast));
    if (!batch.options.traces && !is_local) cap_ends();
  }

  void run() {
    V best = V::all(kLeast);
    if (batch_.options.traces) {
      sweep([&](long column, const auto& run) { run(Keep{scores_ + column * batch_.rows, by_row_.data()}); });
      for (const V& row : by_row_) best = max(best, row);
    } else if (mode_ == Mode::kLocal) {
      sweep([&](long /*column*/, const auto& run) { best = run(Best<V>{best}).best; });
    } else {
      sweep([&](long column, const auto& run) {
        best = run(BestEnd<V>{best, &by_column_[column], by_row_.data()}).best;
      });
    }
    for (long lane = 0; lane < std::ssize(batch_.places); ++lane) {
      const long score = best.v[lane] - batch_.range.zero;
      batch_.results[batch_.places[lane]] = mode_ == Mode::kLocal && score > batch_.range.highest ? Alignment{kNever}
                                            : batch_.options.traces                               ? trace(lane, score)
                                                                                                  : Alignment{score};
    }
  }

 private:
  using V = Narrow<T>;
  using Bytes = Narrow<std::int8_t>;
  static constexpr long kLeast = std::numeric_limits<T>::min(), kGreatest = std::numeric_limits<T>::max();

  // Stores every score, and each row's best.
  struct Keep {
    V *scores, *bests;
    V best{};
    void cell(int k, long at, V score) { scores[at * kHeld + k] = score, best = max(k == 0 ? bests[at] : best, score); }
    void end_step(long at) { bests[at] = best; }
  };

  [[nodiscard]] const Pair& pair(long lane) const { return batch_.all[batch_.places[lane]]; }

  void spread(std::vector<V>& codes, long size, int padding, const auto& sequence, const auto& code) const {
    codes.assign(size, V::all(padding));
    for (long lane = 0; lane < std::ssize(batch_.places); ++lane) {
      V* next = codes.data();
#pragma GCC unroll 4
      for (const char letter : sequence(lane)) next++->v[lane] = code(letter);
    }
  }

  void encode_query() {
    query_.resize(batch_.rows);
    std::ranges::transform(pair(0).query, query_.begin(), [&](char letter) { return letters_.query_code(letter); });
    for (const int code : query_) used_codes_ |= 1U << code;
  }

  void cap_ends() {
    by_column_.assign(batch_.columns, V::all(kLeast));
    for (long lane = 0; lane < std::ssize(batch_.places); ++lane) {
      by_row_[pair(lane).query.size() - 1].v[lane] = kGreatest;
      const long end = std::ssize(pair(lane).target);
      for (long j = mode_ == Mode::kGlobal ? end - 1 : 0; j < end; ++j) by_column_[j].v[lane] = kGreatest;
    }
  }

  // The scores of a strip's letters against each letter of the one query.
  void make_profile(long column, V* profile) const {
    constexpr int kCount = kHeld * V::kLanes;
    using Wide = typename swell::detail::VectorOf<T, kCount>::Type;
    using Short = typename swell::detail::VectorOf<std::int8_t, kCount>::Type;
    Wide wide;
    Bytes codes[kCount / kVectorBytes], scores[kCount / kVectorBytes];
    std::memcpy(&wide, &targets_[column], sizeof wide);
    Short bytes = __builtin_convertvector(wide, Short);
    std::memcpy(codes, &bytes, sizeof bytes);
    for (unsigned left = used_codes_; left != 0; left &= left - 1) {
      const int code = std::countr_zero(left);
      for (int k = 0; k < kCount / kVectorBytes; ++k) scores[k] = look_up(letters_.row(code), codes[k]);
      for (int k = 0; k < kHeld; ++k) {
        typename swell::detail::VectorOf<std::int8_t, V::kLanes>::Type part;
        std::memcpy(&part, reinterpret_cast<const char*>(scores) + k * V::kLanes, sizeof part);
        profile[code * kHeld + k].v = __builtin_convertvector(part, typename V::Vector);
      }
    }
  }

  // `watched(column, run)` calls `run` with a strip's watch, and gets it back.
  void sweep(const auto& watched) const {
    const Scoring& scoring = batch_.options.scoring;
    const Costs<V> costs = costs_of<V>(scoring, batch_.range);
    const Box box{{}, {}, {mode_}, {mode_}};
    const auto border = [&](long i, long j) {
      const V score = V::all(batch_.range.zero + box.border(scoring, i, j));
      return Face<V>{score, score - costs.first};
    };
    std::vector<Face<V>> passing(batch_.rows);
    for (long i = 0; i < batch_.rows; ++i) passing[i] = border(i + 1, 0);
    V profile[Letters::kCodes * kHeld];
    for (long column = 0; column < batch_.columns; column += kHeld) {
      Face<V> held[kHeld];
      for (int k = 0; k < kHeld; ++k) held[k] = border(0, column + k + 1);
      const auto run_with = [&](const auto& letters) {
        watched(column, [&](auto watch) {
          run_strip(costs, held, border(0, column).score, passing.data(), batch_.rows, letters, watch);
          return watch;
        });
      };
      if (is_profiled_) {
        make_profile(column, profile);
        run_with(
            [rows = +profile, query = query_.data()](int k, long at) { return (rows + query[at] * long{kHeld})[k]; });
      } else {
        with_lane_letters(letters_, &targets_[column], queries_.data(), false, run_with);
      }
    }
  }

  // Of the best ends, the first in the query, and then in the target.
  [[nodiscard]] Alignment trace(long lane, long best) const {
    const Box box{pair(lane).query, pair(lane).target, {mode_}, {mode_}};
    const Scoring& scoring = batch_.options.scoring;
    const auto at = [&, rows = batch_.rows, zero = batch_.range.zero](long i, long j) -> long {
      if (i == 0 || j == 0) return box.border(scoring, i, j);
      const unsigned long column = j - 1;
      return scores_[(column / kHeld * rows + i - 1) * kHeld + column % kHeld].v[lane] - zero;
    };
    long i = box.rows(), j = box.columns();
    if (mode_ == Mode::kLocal) {
      if (best == 0) return {};
      for (i = 1; by_row_[i - 1].v[lane] - batch_.range.zero != best;) ++i;
      for (j = 1; at(i, j) != best;) ++j;
    }
    for (long other = j; mode_ == Mode::kSemiGlobal && other >= 0; --other) j = at(i, other) >= at(i, j) ? other : j;
    return trace_back(box, scoring, at, i, j);
  }

  const Batch& batch_;
  const Letters& letters_ = batch_.options.scoring.letters;
  Mode mode_ = batch_.options.mode;
  bool is_profiled_;  // All lanes have one query, which a table scores.
  std::vector<V> queries_, targets_;
  std::vector<std::uint8_t> query_;
  unsigned used_codes_ = 0;
  std::vector<V> by_row_, by_column_;  // Caps; or the best of each row.
  V* scores_ = nullptr;
};

}  // namespace swell::align::detail
