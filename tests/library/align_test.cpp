#include "swell/align.hpp"

#include <gtest/gtest.h>

#include <random>

#include "../../src/align/fronts.hpp"

namespace swell::align {
namespace {

// The textbook's three matrices, a row at a time.
long plain_score(const Pair& pair, const Options& options) {
  const long m = std::ssize(pair.query), n = std::ssize(pair.target), never = -(1L << 50);
  const auto& [letters, open, extend] = options.scoring;
  const long band = options.band.value_or(m + n);
  std::vector<long> above(n + 1, never), row(n + 1), inserted(n + 1, never);
  long best = never;
  for (long i = 0; i <= m; above = row, ++i) {
    long deleted = never;
    for (long j = 0; j <= n; ++j) {
      inserted[j] = std::max(inserted[j], above[j] - open) - extend;
      if (j > 0) deleted = std::max(deleted, row[j - 1] - open) - extend;
      row[j] = std::max(inserted[j], deleted);
      if (i > 0 && j > 0)
        row[j] = std::max(row[j], above[j - 1] + letters.score(pair.query[i - 1], pair.target[j - 1]));
      if (options.mode == Mode::kLocal || (i == 0 && (j == 0 || options.mode == Mode::kSemiGlobal)))
        row[j] = std::max(row[j], 0L);
      if (j - i < std::min(n - m, 0L) - band || j - i > std::max(n - m, 0L) + band)
        row[j] = inserted[j] = deleted = never;
      if (options.mode == Mode::kLocal || (i == m && (j == n || options.mode == Mode::kSemiGlobal)))
        best = std::max(best, row[j]);
    }
  }
  return best;
}

void expect_rescores(const Pair& pair, const Options& options, const Alignment& found) {
  const auto& [letters, open, extend] = options.scoring;
  const long m = std::ssize(pair.query), n = std::ssize(pair.target), band = options.band.value_or(m + n);
  long i = found.query_begin, j = found.target_begin, score = 0;
  char before = 0;
  for (const auto [operation, length] : found.cigar) {
    ASSERT_TRUE(length > 0 && std::exchange(before, operation) != operation);
    if (operation == 'I' || operation == 'D') score -= open + length * extend, (operation == 'I' ? i : j) += length;
    for (long k = 0; k < length && operation != 'I' && operation != 'D'; ++k, ++i, ++j) {
      ASSERT_EQ(letters.are_same(pair.query.at(i), pair.target.at(j)), operation == '=');
      score += letters.score(pair.query[i], pair.target[j]);
    }
    ASSERT_TRUE(j - i >= std::min(n - m, 0L) - band && j - i <= std::max(n - m, 0L) + band);
  }
  ASSERT_EQ(score, found.score);
  ASSERT_TRUE(i == found.query_end && j == found.target_end && i <= m && j <= n);
  ASSERT_TRUE(options.mode == Mode::kLocal || (found.query_begin == 0 && i == m));
  ASSERT_TRUE(options.mode != Mode::kGlobal || (found.target_begin == 0 && j == n));
}

class Align : public testing::Test {
 protected:
  long below(long end) { return static_cast<long>(random_() % end); }

  std::string sequence(long size) {
    std::string made(size, ' ');
    for (char& letter : made) letter = alphabet_[below(std::ssize(alphabet_))];
    return made;
  }

  // With a change at one letter in so many.
  std::string relative(std::string_view of, long rarity) {
    std::string made;
    for (std::size_t k = 0; k < of.size(); ++k) {
      const long change = below(4 * rarity), size = below(8) == 0 ? below(60) : 1;
      change == 0   ? void(k += size)
      : change == 1 ? void(made += sequence(size))
                    : void(made += change < 4 ? sequence(1)[0] : of[k]);
    }
    return made;
  }

  Options any_options() {
    const long scale = std::array{1, 1, 1, 1, 20, 3000, 150'000}[below(7)];
    const bool is_protein = below(3) == 0;
    alphabet_ = is_protein ? "ARNDCQEGHILKMFPSTWYVwc*JU" : below(4) == 0 ? "AC" : "ACGTACGTacguN";
    Options options{{is_protein ? *Letters::named(below(2) ? "BLOSUM62" : "pam30")
                                : Letters(scale * (1 + below(5)), -scale * below(6)),
                     scale * below(7), scale * below(4)},
                    static_cast<Mode>(below(3))};
    if (below(5) == 0) options.band = below(2) ? below(4) : below(200);
    options.cpu.threads = 1 + static_cast<int>(below(4));
    return options;
  }

  static void check(const std::vector<Pair>& pairs, Options options) {
    const std::vector<Alignment> scored = align_pairs(pairs, options);
    options.traces = true;
    const std::vector<Alignment> traced = align_pairs(pairs, options);
    for (std::size_t k = 0; k < pairs.size() && !HasFailure(); ++k) {
      SCOPED_TRACE(testing::Message() << pairs[k].query.size() << " x " << pairs[k].target.size() << ", mode "
                                      << static_cast<int>(options.mode) << ", band " << options.band.value_or(-1));
      ASSERT_EQ(scored[k].score, plain_score(pairs[k], options));
      ASSERT_EQ(traced[k].score, scored[k].score);
      expect_rescores(pairs[k], options, traced[k]);
    }
  }

  std::mt19937 random_{1};
  std::string alphabet_ = "ACGT";
};

TEST_F(Align, Batches) {
  for (int turn = 0; turn < 150 && !HasFailure(); ++turn) {
    SCOPED_TRACE(turn);
    const Options options = any_options();
    const long count = 1 + below(150), longest = 2 + below(turn % 3 ? 30 : 130),
               sharing = turn % 2 ? 1 : 1 + below(100);
    std::vector<std::string> queries(count), targets(count);
    std::vector<Pair> pairs;
    for (long k = 0; k < count; ++k) {
      queries[k] = sequence(below(longest));
      const std::string& query = queries[k / sharing * sharing];
      targets[k] = below(2) ? sequence(below(longest)) : relative(query, 20);
      pairs.push_back({query, targets[k]});
    }
    check(pairs, options);
  }
}

TEST_F(Align, BatchesInABand) {
  for (int turn = 0; turn < 100 && !HasFailure(); ++turn) {
    SCOPED_TRACE(turn);
    Options options = any_options();
    options.band = below(turn % 2 ? 3 : 25);
    const long size = 1 + below(70), spread = 1 + below(turn % 3 ? 4 : 40);
    std::vector<std::string> letters(2 * 70);
    std::vector<Pair> pairs;
    for (std::size_t k = 0; k < letters.size(); k += 2) {
      letters[k] = sequence(size + below(spread));
      letters[k + 1] = below(2) ? sequence(size + below(spread)) : relative(letters[k], 30);
      pairs.push_back({letters[k], letters[k + 1]});
    }
    check(pairs, options);
  }
}

TEST_F(Align, FrontsGiveTheGlobalScore) {
  int scored = 0;
  for (int turn = 0; turn < 600; ++turn) {
    Options options = any_options();
    options.mode = Mode::kGlobal, options.band.reset();
    const std::string query = sequence(below(90)), target = turn % 3 ? relative(query, 8) : sequence(below(90));
    const auto score =
        detail::score_by_fronts({query, target, {Mode::kGlobal}, {Mode::kGlobal}}, options.scoring, 1e18);
    scored += score.has_value();
    ASSERT_TRUE(!score || *score == plain_score({query, target}, options)) << turn;
  }
  EXPECT_GT(scored, 300);
}

TEST_F(Align, LongPairs) {
  for (int turn = 0; turn < 120 && !HasFailure(); ++turn) {
    SCOPED_TRACE(turn);
    const Options options = any_options();
    const std::string query = sequence(below(turn % 8 ? 700 : 2500));
    const std::string target =
        turn % 3 == 0 ? sequence(below(1500))
                      : sequence(below(2) * below(400)) + relative(query, 30) + sequence(below(2) * below(400));
    check({turn % 5 ? Pair{query, target} : Pair{target, query}}, options);
  }
}

TEST_F(Align, ShortQueriesInLongTargets) {
  for (int turn = 0; turn < 60 && !HasFailure(); ++turn) {
    SCOPED_TRACE(turn);
    const Options options = any_options();
    const std::string query = sequence(1 + below(30)), other = sequence(1 + below(30));
    const std::string target = sequence(below(3000)) + relative(query, 10) + sequence(below(3000));
    check({{query, target}, {other, target}}, options);
  }
}

// Joining the halves gains only a point or two, and they lie across the start of some window.
TEST_F(Align, WindowsHoldTheLongestGap) {
  const std::string half = "ACGTAC", query = half + "GGTCAT";
  for (const auto& [mode, gap] : {std::pair{Mode::kLocal, 10}, {Mode::kSemiGlobal, 16}}) {
    for (long place = 0; place < 160 && !HasFailure(); ++place) {
      const std::string target = std::string(1500, 'N').replace(place, 6, half).replace(place + 6 + gap, 6, "GGTCAT");
      const Options options{{Letters(2, -9), 1, 1}, mode};
      ASSERT_EQ(plain_score({query, target}, options), 23 - gap);
      check({{query, target}}, options);
    }
  }
}

TEST_F(Align, SeveralPassesOnEachThread) {
  const std::string query = sequence(70'000), target = relative(query.substr(50'000, 120), 30);
  for (const Mode mode : {Mode::kLocal, Mode::kGlobal, Mode::kSemiGlobal}) check({{query, target}}, {.mode = mode});
}

TEST_F(Align, ABandThatIsFoundHoldsTheBestPath) {
  for (int turn = 0; turn < 12 && !HasFailure(); ++turn) {
    SCOPED_TRACE(turn);
    const std::string query = sequence(3000 + below(2000));
    const long moved = turn % 3 * below(150);
    std::string target = relative(query, turn % 2 ? 60 : 1500);
    target.insert(500, sequence(moved)).erase(1500, moved);
    check({{query, target}},
          {{Letters(2 + below(20), -3), below(7), below(4)}, Mode::kGlobal, {}, false, {.threads = 1}});
  }
}

TEST_F(Align, Letters) {
  const Letters plain, blosum = *Letters::named("Blosum62"), bases("ATN", std::array{5, -4, -2, -4, 6, -3, -2, -3, -1});
  EXPECT_EQ(std::vector({plain.score('a', 'A'), plain.score('u', 'T'), plain.score('N', 'n'), plain.score('-', '-')}),
            std::vector<long>({2, 2, -3, -3}));
  EXPECT_EQ(
      std::vector({blosum.score('w', 'W'), blosum.score('N', 'N'), blosum.score('*', 'A'), blosum.score('U', 'C')}),
      std::vector<long>({11, 6, -4, -2}));
  EXPECT_EQ(std::vector({bases.score('U', 't'), bases.score('R', 'A')}), std::vector<long>({6, -2}));
  EXPECT_FALSE(Letters::named("blosum"));
  EXPECT_THROW(Letters(2, 1), std::invalid_argument);
  EXPECT_THROW(Letters("AA", std::array{1, 0, 0, 1}), std::invalid_argument);
  EXPECT_THROW(align_pair("A", "A", {.scoring = {.open = -1}}), std::invalid_argument);
}

}  // namespace
}  // namespace swell::align
