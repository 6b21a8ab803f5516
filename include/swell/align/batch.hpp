/// A pair on each lane. Strips hold the targets, and the queries pass.
#pragma once

#include "swell/align/engine.hpp"
#include "swell/align/profile.hpp"
#include "swell/plan/plan.hpp"

namespace swell::align::detail {

template <class T>
class BatchSweep {
 public:
  BatchSweep(const Batch& batch, Workspace& workspace) : batch_(batch) {
    const bool is_local = mode_ == Mode::kLocal;
    has_one_query_ ? encode_query()
                   : spread(
                         queries_, batch.rows, Letters::kQueryPadding, [&](long lane) { return pair(lane).query; },
                         [&](char letter) { return letters_.query_code(letter); });
    for (long lane = 0; letters_.is_table() && lane < (has_one_query_ ? 1 : std::ssize(batch.places)); ++lane)
      used_codes_ |= codes_in(pair(lane).query, [&](char letter) { return letters_.query_code(letter); });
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
    if (batch.options.band) cap_diagonals();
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
  static constexpr long kLeast = +std::numeric_limits<T>::min(), kGreatest = std::numeric_limits<T>::max();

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
  }

  void cap_ends() {
    by_column_.assign(batch_.columns, V::all(kLeast));
    for (long lane = 0; lane < std::ssize(batch_.places); ++lane) {
      by_row_[pair(lane).query.size() - 1].v[lane] = kGreatest;
      const long end = std::ssize(pair(lane).target);
      for (long j = mode_ == Mode::kGlobal ? end - 1 : 0; j < end; ++j) by_column_[j].v[lane] = kGreatest;
    }
  }

  [[nodiscard]] Box box_of(long lane) const {
    const Box box{pair(lane).query, pair(lane).target, {mode_}, {mode_}};
    return batch_.options.band ? with_band(box, *batch_.options.band) : box;
  }

  void cap_diagonals() {
    by_diagonal_.assign(batch_.rows + batch_.columns + 1, V::all(batch_.range.floor));
    diagonals_ = kNothing;
    for (long lane = 0; lane < std::ssize(batch_.places); ++lane) {
      const Box box = box_of(lane);
      const Span own = overlap({box.low, box.high + 1}, {-batch_.rows, batch_.columns + 1});
      for (long diagonal = own.begin; diagonal < own.end; ++diagonal)
        by_diagonal_[batch_.rows + diagonal].v[lane] = kGreatest;
      diagonals_ = hull(diagonals_, own);
    }
  }

  // `watched(column, run)` calls `run` with a strip's watch, and gets it back.
  void sweep(const auto& watched) const {
    const Scoring& scoring = batch_.options.scoring;
    const Costs<V> costs = costs_of<V>(scoring, batch_.range);
    const Box box{{}, {}, {mode_}, {mode_}};
    const auto border = [&](long i, long j) {
      V score = V::all(batch_.range.zero + box.border(scoring, i, j));
      if (!by_diagonal_.empty()) score = min(score, by_diagonal_[batch_.rows + j - i]);
      return Face<V>{score, score - costs.first};
    };
    std::vector<Face<V>> passing(batch_.rows);
    for (long i = 0; i < batch_.rows; ++i) passing[i] = border(i + 1, 0);
    Profile<T> profile;
    for (long column = 0; column < batch_.columns; column += kHeld) {
      Face<V> held[kHeld];
      for (int k = 0; k < kHeld; ++k) held[k] = border(0, column + k + 1);
      // The rows that meet any lane's band. Above them the strip's cells are outside it, as are those of its border.
      const Span rows = overlap({column - diagonals_.end + 1, column + kHeld - diagonals_.begin}, {0, batch_.rows});
      if (rows.size() <= 0) return;
      const V corner = rows.begin > 0 ? passing[rows.begin - 1].score : border(0, column).score;
      const auto run_with = [&](const auto& letters) {
        watched(column, [&](auto watch) {
          by_diagonal_.empty() ? run_strip(costs, held, corner, passing.data(), rows.end, letters, watch)
                               : run_strip(costs, held, corner, passing.data(), rows.end, letters, watch,
                                           Banded<V>{rows.begin, &by_diagonal_[batch_.rows + column]});
          return watch;
        });
      };
      if (!letters_.is_table()) {
        run_with(compared(letters_, &targets_[column], queries_.data()));
        continue;
      }
      profile.make(&targets_[column], used_codes_, [&](int code) { return letters_.row(code); });
      has_one_query_ ? run_with(profile.of_one(query_.data())) : run_with(profile.of_each(queries_.data()));
    }
  }

  // Of the best ends, the first in the query, and then in the target.
  [[nodiscard]] Alignment trace(long lane, long best) const {
    const Box box = box_of(lane);
    const Scoring& scoring = batch_.options.scoring;
    const auto at = [&, rows = batch_.rows, zero = batch_.range.zero](long i, long j) -> long {
      if (j - i < box.low || j - i > box.high) return kNever;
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
  bool has_one_query_ = batch_.shares_query && letters_.is_table();  // Only a table gains by it.
  std::vector<V> queries_, targets_;
  std::vector<std::uint8_t> query_;
  unsigned used_codes_ = 0;
  std::vector<V> by_row_, by_column_;  // Caps; or the best of each row.
  std::vector<V> by_diagonal_;         // Empty without a band.
  Span diagonals_{-batch_.rows, batch_.columns + 1};
  V* scores_ = nullptr;
};

}  // namespace swell::align::detail
