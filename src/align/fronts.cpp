#include "align/fronts.hpp"

#include <bit>
#include <climits>
#include <cstring>
#include <numeric>

#include "swell/core/math.hpp"
#include "swell/plan/plan.hpp"

namespace swell::align::detail {
namespace {

using Word = unsigned long;
constexpr int kNowhere = INT_MIN / 2;

// For each diagonal j - i, the greatest j that a path of one cost reaches: in any way, and within each kind of gap.
struct Front {
  Span diagonals = kNothing;
  std::vector<int> any, inserting, deleting;
};

// Then a word of a code that matches nothing.
std::vector<std::uint8_t> codes_of(std::string_view letters, std::uint8_t padding, const auto& code) {
  std::vector<std::uint8_t> codes(letters.size() + sizeof(Word), padding);
  std::ranges::transform(letters, codes.begin(), code);
  return codes;
}

Word word_at(const std::uint8_t* codes) {
  Word word = 0;
  return std::memcpy(&word, codes, sizeof word), word;
}

// The arrays are indexed by diagonal. Those that are written belong to another front than those that are read.
[[gnu::always_inline]] inline void advance_front(Span diagonals, int rows, int columns, const int* changed,
                                                 const int* opened, const int* inserted, const int* deleted, int* any,
                                                 int* inserting, int* deleting) {
#ifndef __clang__
#pragma GCC ivdep
#endif
  for (auto k = static_cast<int>(diagonals.begin); k < static_cast<int>(diagonals.end); ++k) {
    const auto inside = [limit = min(columns, rows + k)](int j) { return j <= limit && j >= 0 ? j : kNowhere; };
    const int insertion = inserting[k] = inside(max(opened[k + 1], inserted[k + 1]));
    const int deletion = deleting[k] = inside(max(opened[k - 1], deleted[k - 1]) + 1);
    any[k] = max(inside(changed[k] + 1), max(insertion, deletion));
  }
}

#ifdef __x86_64__
[[gnu::target("avx2")]]
#endif
void advance_wide_front(auto... all) {
  advance_front(all...);
}

void advance_any_front(auto... all) {
  this_machine().vector_bytes() >= 32 ? advance_wide_front(all...) : advance_front(all...);
}

class Fronts {
 public:
  Fronts(const Box& box, const Letters& letters, long change, long open, long extend)
      : rows_(static_cast<int>(box.rows())),
        columns_(static_cast<int>(box.columns())),
        change_(change),
        first_(open + extend),
        extend_(extend),
        query_(codes_of(box.query, Letters::kQueryPadding, [&](char letter) { return letters.query_code(letter); })),
        target_(
            codes_of(box.target, Letters::kTargetPadding, [&](char letter) { return letters.target_code(letter); })),
        ring_(std::max(change_, first_) + 1) {}

  std::optional<long> least_cost(double most_steps) {
    constexpr long kFirstRoom = 64, kEnoughToJudge = 4000;
    make_room(kFirstRoom);
    at(0).diagonals = {0, 1}, at(0).any[room_] = 0;
    for (long cost = 0, steps = 0, farthest = 0;; advance(++cost)) {
      Front& front = at(cost);
      const long goal = columns_ - rows_;
      farthest = std::max(farthest, slide(front));
      if (std::abs(goal) < room_ && front.any[room_ + goal] == columns_) return cost;
      steps += std::max(front.diagonals.size(), 0L) + 16;
      const double scale =
          steps < kEnoughToJudge ? 1 : static_cast<double>(columns_ + 1) / static_cast<double>(farthest + 1);
      // An early guess is rough, so it must be far over.
      if (static_cast<double>(steps) * std::max(scale * scale / (1 + scale / 8), 1.0) > most_steps) return std::nullopt;
    }
  }

 private:
  Front& at(long cost) { return ring_[(cost + std::ssize(ring_)) % std::ssize(ring_)]; }

  void make_room(long room) {
    for (Front& front : ring_) {
      for (std::vector<int>* reached : {&front.any, &front.inserting, &front.deleting})
        reached->insert(reached->begin(), room - room_, kNowhere), reached->resize(2 * room, kNowhere);
    }
    room_ = room;
  }

  // Fronts only widen, so one that takes the place of an old one overwrites all of that.
  void advance(long cost) {
    const Span before = at(cost - 1).diagonals;
    const long spread = cost < first_ ? 0 : (cost - first_) / extend_ + 1;
    const Span diagonals = hull(before, overlap({-spread, spread + 1}, {-rows_, columns_ + 1}));
    if (spread + 2 >= room_) make_room(2 * room_);
    Front& front = at(cost);
    front.diagonals = diagonals;
    advance_any_front(diagonals, rows_, columns_, &at(cost - change_).any[room_], &at(cost - first_).any[room_],
                      &at(cost - extend_).inserting[room_], &at(cost - extend_).deleting[room_], &front.any[room_],
                      &front.inserting[room_], &front.deleting[room_]);
  }

  // Along equal letters. Returns the greatest j.
  long slide(Front& front) const {
    const std::uint8_t *const query = query_.data(), *const target = target_.data();
    int* const reached = &front.any[room_];
    long farthest = 0;
    for (long k = front.diagonals.begin, end = front.diagonals.end; k < end; ++k) {
      long j = reached[k];
      if (j < 0) continue;
      Word unequal = 0;
      while ((unequal = word_at(query + j - k) ^ word_at(target + j)) == 0) j += sizeof(Word);
      j += (std::endian::native == std::endian::little ? std::countr_zero(unequal) : std::countl_zero(unequal)) /
           CHAR_BIT;
      reached[k] = static_cast<int>(j), farthest = std::max(farthest, j);
    }
    return farthest;
  }

  int rows_, columns_;
  long change_, first_, extend_, room_ = 0;
  std::vector<std::uint8_t> query_, target_;
  std::vector<Front> ring_;
};

}  // namespace

// With these costs, and none for a match, a path's score is half of: the match's score for every letter, less its cost.
std::optional<long> score_by_fronts(const Box& box, const Scoring& scoring, double most_steps) {
  constexpr long kLongestRing = 64;
  const long gain = scoring.letters.highest(), change = 2 * (gain - scoring.letters.lowest());
  const long open = 2 * scoring.open, extend = 2 * scoring.extend + gain,
             unit = std::gcd(change, std::gcd(open, extend));
  const long letters = box.rows() + box.columns(), lead = box.rows() - box.columns();
  if (scoring.letters.is_table() || std::min(change, extend) <= 0 ||
      std::max(change, open + extend) > kLongestRing * unit || letters > INT_MAX / 2 ||
      static_cast<double>(lead * lead + letters) > most_steps)
    return std::nullopt;
  const std::optional<long> cost =
      Fronts(box, scoring.letters, change / unit, open / unit, extend / unit).least_cost(most_steps);
  return cost ? std::optional((gain * letters - unit * *cost) / 2) : std::nullopt;
}

}  // namespace swell::align::detail
