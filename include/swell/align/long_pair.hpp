/// One pair on all lanes. Strips hold the query, and the target passes from lane to lane and from pass to pass:
///
///     lane 0   0 1 2 3 4 . .        the tile that each lane has at each step
///     lane 1   . 0 1 2 3 4 .
///     lane 2   . . 0 1 2 3 4
///
/// A lane computes rubbish before its first tile and after its last, which nothing reads.
#pragma once

#include <atomic>
#include <memory>

#include "swell/align/engine.hpp"
#include "swell/align/profile.hpp"
#include "swell/plan/plan.hpp"

namespace swell::align::detail {

template <class T>
class LongSweep {
 public:
  explicit LongSweep(const LongPair& pair) : pair_(pair) {
    const long reached = tiles_of(0).end * pair.tile;
    for (long j = 0; j < box_.columns(); ++j) between_[j] = j < reached ? border(0, j + 1) : face_of(pair.range.floor);
    std::ranges::transform(box_.target, target_.begin(), [&](char letter) { return letters_.target_code(letter); });
  }

  bool run() {
    if (box_.is_loose) return run_band(), true;
    std::vector<std::unique_ptr<Pass>> passes(pair_.passes);
    std::vector<long> bests(pair_.passes, kNever);
    const long steps = tiles_ + kLanes - 1;
    pair_.pipeline(steps, [&](long number, long first, long end) {
      if (overflows_) return;
      if (first == 0) passes[number] = std::make_unique<Pass>(*this, number);
      for (long step = first; step < end; ++step) passes[number]->take(step);
      bests[number] = passes[number]->best(end);
      if (box_.start.mode == Mode::kLocal && bests[number] > pair_.range.highest) overflows_ = true;
      if (end == steps) passes[number].reset();
    });
    pair_.outflow.best = std::ranges::max(bests);
    return !overflows_;
  }

 private:
  using V = Narrow<T>;
  static constexpr long kLanes = V::kLanes, kLeast = +std::numeric_limits<T>::min(),
                        kGreatest = std::numeric_limits<T>::max();

  // Those that hold a pass's part of the band, and the column before it.
  [[nodiscard]] Span tiles_of(long pass) const {
    const long rows = kLanes * pair_.held;
    return {std::max(pass * rows + box_.low - 1, 0L) / pair_.tile,
            std::min(divide_up((pass + 1) * rows + box_.high, pair_.tile), tiles_)};
  }

  void run_band() {
    for (long number = 0; number < pair_.passes && tiles_of(number).size() > 0; ++number) {
      Pass pass(*this, number);
      for (long step = 0, end = tiles_of(number).size() + kLanes - 1; step < end; ++step) pass.take(step);
    }
  }

  class Pass {
   public:
    Pass(LongSweep& sweep, long number)
        : sweep_(sweep), tiles_(sweep.tiles_of(number)), first_row_(number * kLanes * pair_.held) {
      const Box& box = pair_.box;
      for (long lane = 0; lane < kLanes; ++lane) {
        for (long k = 0, i = first_row_ + lane * pair_.held; k < pair_.held && i < box.rows(); ++k, ++i)
          query_[k].v[lane] = sweep.letters_.query_code(box.query[i]);
      }
      if (box.end.mode != Mode::kSemiGlobal) return;
      held_caps_.assign(pair_.held, V::all(kLeast)), passing_caps_.assign(pair_.tile, V::all(kGreatest));
      if (const long last = box.rows() - 1 - first_row_; last >= 0 && last < kLanes * pair_.held)
        held_caps_[last % pair_.held].v[last / pair_.held] = kGreatest;
    }

    void take(long step) {
      const long tile = pair_.tile, last_tile = tiles_.size() - 1;
      const long column = (tiles_.begin + std::min(step, last_tile)) * tile;
      const Face<T>* const in = &sweep_.between_[column];
      const std::uint8_t* const codes = &sweep_.target_[column];
      for (long at = 0; at < tile; ++at) {
        const Face<T> face = step <= last_tile ? in[at] : Face<T>{};
        passing_[at].score.shift_in(face.score), passing_[at].gap.shift_in(face.gap), target_[at].shift_in(codes[at]);
      }
      if (step < kLanes) start_lane(step);
      const long stop = std::min(tile, pair_.box.columns() - column);
      run_strips(0, stop);
      if (step >= last_tile && tiles_.end == sweep_.tiles_) finish_lane(step - last_tile);
      if (stop < tile) run_strips(stop, tile);
      if (step < kLanes - 1) return;
      Face<T>* const out = &sweep_.between_[(tiles_.begin + step - kLanes + 1) * tile];
      for (long at = 0; at < tile; ++at) out[at] = {passing_[at].score.v[kLanes - 1], passing_[at].gap.v[kLanes - 1]};
    }

    // So far.
    [[nodiscard]] long best(long steps) const {
      long best = finished_;
      for (long lane = std::max(steps - sweep_.tiles_ + 1, 0L); lane < std::min(steps, kLanes); ++lane)
        best = max(best, best_.v[lane]);
      return best == kLeast ? kNever : best - pair_.range.zero;
    }

   private:
    void start_lane(long lane) {
      const long first = first_row_ + lane * pair_.held;
      const auto before = [&](long i) {
        return tiles_.begin > 0 ? sweep_.face_of(pair_.range.floor) : sweep_.border(i, 0);
      };
      corner_.v[lane] = before(first).score, best_.v[lane] = kLeast;
      for (long k = 0; k < pair_.held; ++k) {
        const Face<T> face = before(first + k + 1);
        held_[k].score.v[lane] = face.score, held_[k].gap.v[lane] = face.gap;
      }
    }

    void finish_lane(long lane) {
      finished_ = max(finished_, best_.v[lane]);
      const long zero = pair_.range.zero;
      for (long k = 0, i = first_row_ + lane * pair_.held + 1; k < pair_.held && i <= pair_.box.rows(); ++k, ++i)
        pair_.outflow.faces[i] = {held_[k].score.v[lane] - zero, held_[k].gap.v[lane] - zero};
    }

    void run_strips(long first, long end) {
      const Letters& letters = sweep_.letters_;
      Profile<T> profile;
      V corner = std::exchange(corner_, passing_[end - 1].score);
      for (long k = 0; k < pair_.held; k += kHeld) {
        const V next = held_[k + kHeld - 1].score;
        const auto run = [&](const auto& scores, auto watch) {
          run_strip(costs_, &held_[k], corner, &passing_[first], end - first, scores, watch);
          best_ = watch.best;
        };
        const auto run_with = [&](const auto& scores) {
          held_caps_.empty() ? run(scores, Best<V>{best_})
                             : run(scores, BestEnd<V>{best_, &held_caps_[k], passing_caps_.data()});
        };
        if (letters.is_table())
          profile.make(&query_[k], sweep_.used_codes_, [&](int code) { return letters.column(code); });
        letters.is_table() ? run_with(profile.of_each(&target_[first]))
                           : run_with(compared(letters, &query_[k], &target_[first]));
        corner = next;
      }
    }

    LongSweep& sweep_;
    const LongPair& pair_ = sweep_.pair_;
    Span tiles_;
    long first_row_, finished_ = kLeast;
    Costs<V> costs_ = costs_of<V>(pair_.scoring, pair_.range);
    V corner_{}, best_{};
    std::vector<Face<V>> held_ = std::vector<Face<V>>(pair_.held), passing_ = std::vector<Face<V>>(pair_.tile);
    std::vector<V> query_ = std::vector(pair_.held, V::all(Letters::kQueryPadding)),
                   target_ = std::vector<V>(pair_.tile);
    std::vector<V> held_caps_, passing_caps_;
  };

  [[nodiscard]] Face<T> border(long i, long j) const {
    return face_of(pair_.range.zero + box_.border(pair_.scoring, i, j));
  }

  [[nodiscard]] Face<T> face_of(long score) const {
    return {static_cast<T>(score), static_cast<T>(score - pair_.scoring.open - pair_.scoring.extend)};
  }

  const LongPair& pair_;
  const Box& box_ = pair_.box;
  const Letters& letters_ = pair_.scoring.letters;
  long tiles_ = divide_up(box_.columns(), pair_.tile);
  std::vector<Face<T>> between_ = std::vector<Face<T>>(tiles_ * pair_.tile);  // What each pass leaves for the next.
  std::vector<std::uint8_t> target_ = std::vector<std::uint8_t>(tiles_ * pair_.tile);
  unsigned used_codes_ =
      letters_.is_table() ? codes_in(box_.target, [this](char letter) { return letters_.target_code(letter); }) : 0;
  std::atomic<bool> overflows_{false};  // Only saves work; the team's end orders it.
};

}  // namespace swell::align::detail
