// The same tests for threads, for any number of ranks, and for the emulated GPU.
#include <gmock/gmock.h>
#include <gtest/gtest.h>

#include <random>
#include <swell/io/error.hpp>
#include <swell/spaces.hpp>

#ifdef SWELL_TEST_RANKS
#include <swell/mpi.hpp>
#endif

namespace swell::spaces {
namespace {

using testing::HasSubstr;
using testing::ThrowsMessage;
using Word = unsigned long;

const Communicator& world() {
#ifdef SWELL_TEST_RANKS
  static const Communicator ranks = communicator(MPI_COMM_WORLD);
#else
  static const Communicator ranks;
#endif
  return ranks;
}

std::vector<Level> levels() {
#ifdef __CUDACC__
  return {Level::kCore, Level::kNode, Level::kDevice, Level::kSm, Level::kWarp};
#else
  return {Level::kCore, Level::kNode, Level::kCache};
#endif
}

Task task_on(const std::map<std::string, Level>& spaces, const Machine& machine = this_machine()) {
  Mapping mapping;
  for (const auto& [name, level] : spaces) mapping.spaces[name] = {level, std::ssize(mapping.spaces)};
  return Task("test", world(), mapping, machine);
}

SWELL_ANYWHERE Word mix(Word a, Word b) { return (a ^ a >> 31) * 0x9E3779B97F4A7C15 + b + 1; }

struct Stir {
  SWELL_ANYWHERE void operator()(long i, long j, auto to, auto from, auto total) const {
    total.add(to(i, j) = mix(mix(to(i, j), from(i - 1, j + 1)), mix(from(i + 1, j - 1), from(i, j) + i)));
  }
};

struct Spread {
  SWELL_ANYWHERE void operator()(long i, long k, long j, auto to, auto from) const {
    to(i, j) = mix(to(i, j), from(k, j));
  }
};

struct Churn {
  SWELL_ANYWHERE void operator()(auto u, auto other) const {
    u.set(u(-1, 0) * 3 + u(0, -1) * 5 + u(1, 0) + other(0, 1));
  }
};

// Random stages over two arrays, in spaces with random cuts and levels, against plain loops.
class Trial {
 public:
  explicit Trial(unsigned seed) : random_(seed) {
    for (int k = 0; k < 3; ++k) {
      const std::vector<Level> all = levels();
      const Space outer = task_on({{"*", all[pick(0, std::ssize(all) - 1)]}}).space("outer");
      const Space inner = pick(0, 1) ? outer.divide("inner") : outer;
      for (const Space& space : inner.state() == outer.state() ? std::vector{outer} : std::vector{outer, inner}) {
        const Cut rows = any_cut().padded(1), columns = any_cut().padded(1);
        for (const Array<Word, 2>& array : arrays_) space.cut(array, rows, columns);
      }
      spaces_.push_back(inner);
    }
    for (int k = 0; k < 2; ++k) {
      for (Word& word : plain_[k]) word = random_();
      arrays_[k].assign(plain_[k]);
    }
  }

  void check() {
    Step all = steps();
    for (int count = 0; count < 12; ++count) all = steps(all, any_step());
    run(all);
    for (int k = 0; k < 2; ++k) EXPECT_EQ(arrays_[k].gather(), plain_[k]);
    EXPECT_EQ(total_, plain_total_);
  }

 private:
  long pick(long least, long most) { return least + static_cast<long>(random_() % (most - least + 1)); }
  Span any_span(long extent) {
    const long begin = pick(0, 1) ? 1 : pick(1, extent - 1);
    return {begin, pick(0, 1) ? extent - 1 : pick(begin, extent - 1)};
  }
  Cut any_cut() {
    const Cut cuts[] = {replicated, block_size(pick(2, 9)), block_count(pick(1, 4)), block_stride(pick(1, 5)),
                        in_turn(pick(1, 6))};
    return cuts[pick(0, 4)];
  }

  Step any_step() {
    const Space& space = spaces_[pick(0, 2)];
    const long target = pick(0, 1), kind = pick(0, 4);
    const Array<Word, 2>&to = arrays_[target], &from = arrays_[1 - target];
    const View<Word, 2> plain_to(plain_[target].data(), extent_), plain_from(plain_[1 - target].data(), extent_);
    const Span rows = any_span(extent_[0]), columns = any_span(extent_[1]), terms = any_span(extent_[0]);
    if (kind == 0 && (world().size() == 1 || !is_on_device(space.level()))) {
      const swell::Space cells{Axis{rows.begin, rows.end}, Axis{columns.end - 1, columns.begin - 1, -1}};
      sweep(reference, cells, Churn{}, plain_to, plain_from);
      return wavefront(space, cells, Churn{}, writes(to), reads(from));
    }
    for (long i = rows.begin; i < rows.end; ++i) {
      for (long j = columns.begin; j < columns.end; ++j) {
        if (kind < 3) Stir{}(i, j, plain_to, plain_from, Total<Sum, Word>{&plain_total_});
        for (long k = terms.begin; kind >= 3 && k < terms.end; ++k) Spread{}(i, k, j, plain_to, plain_from);
      }
    }
    auto written = writes(to, "ij").within(0, rows).within(1, columns);
    if (kind < 3) return stage<"ij">(space, Stir{}, written, reads(from, "ij"), sum(total_));
    return stage<"iKj">(space, Spread{}, written, reads(from, "Kj").fixed(0, terms));
  }

  std::mt19937_64 random_;
  Place<2> extent_{pick(2, 23), pick(2, 19)};
  Array<Word, 2> arrays_[2] = {Array<Word, 2>(extent_), Array<Word, 2>(extent_)};
  std::vector<std::vector<Word>> plain_{2, std::vector<Word>(extent_[0] * extent_[1])};
  Word total_ = 7, plain_total_ = 7;
  std::vector<Space> spaces_;
};

TEST(Spaces, RandomStagesGiveTheSerialAnswer) {
  for (unsigned seed = 0; seed < (levels().size() > 3 ? 12 : 150); ++seed) {
    SCOPED_TRACE(seed);
    Trial(seed).check();
  }
}

TEST(Spaces, LongRowsMoveBetweenLayouts) {
  constexpr long kRows = 9, kColumns = 4500;
  const Array<Word, 2> a({kRows, kColumns}), b({kRows, kColumns});
  const Task task = task_on({});
  const Space rows = task.space("rows"), columns = task.space("columns");
  rows.cut(a, stride(), replicated),
      columns.cut(b, replicated, block_stride(1100)).cut(a, replicated, block_stride(1100));
  std::vector<Word> from(kRows * kColumns), plain_a(from.size()), plain_b(from.size());
  std::iota(from.begin(), from.end(), 0);
  b.assign(plain_b = from);
  for (const bool is_first : {true, false}) {
    const View<Word, 2> to((is_first ? plain_a : plain_b).data(), {kRows, kColumns}),
        source((is_first ? plain_b : plain_a).data(), {kRows, kColumns});
    for (long k = 0; k < kRows * kRows * kColumns; ++k)
      Spread{}(k / kColumns / kRows, k / kColumns % kRows, k % kColumns, to, source);
  }
  run(stage<"iKj">(rows, Spread{}, writes(a, "ij"), reads(b, "Kj")),
      stage<"iKj">(columns, Spread{}, writes(b, "ij"), reads(a, "Kj")));
  EXPECT_TRUE(b.gather() == plain_b);
}

struct Fibonacci {
  SWELL_ANYWHERE void operator()(long i, auto now, auto last, auto before, long start) const {
    now(i) = last(i) + before(i) + start * i;
  }
};

struct Rank {
  SWELL_ANYWHERE void operator()(long i, auto a, auto best, auto least) const {
    best.add({static_cast<double>(a(i) % 7), i}), least.add(-a(i));
  }
};

TEST(Spaces, EpochsRepeatsConditionsAndReductions) {
  for (const Level level : levels()) {
    const Array<long, 1> a({11}, 3);
    const Space space = task_on({{"*", level}}).space("all");
    space.cut(a, stride());
    long start = 1, epochs = 0, least = 0;
    const Step epoch =
        steps(advance(a),
              stage<"i">(space, Fibonacci{}, writes(a, "i"), reads(a).earlier(), reads(a).earlier(2), current(start)),
              host([&] { start = 0, ++epochs; }));
    Located best;
    run(repeat(3, epoch), repeat_while([&] { return epochs < 9; }, epoch), when([&] { return epochs == 9; }, epoch),
        when([] { return false; }, epoch, stage<"i">(space, Rank{}, reads(a, "i"), largest(best), minimum(least))));
    EXPECT_THAT(a.gather(), testing::ElementsAre(0, 55, 110, 165, 220, 275, 330, 385, 440, 495, 550));
    EXPECT_EQ(best.index, 1);  // So does 8 leave 6.
    EXPECT_EQ(least, -550);
  }
}

struct Gather {
  SWELL_ANYWHERE void operator()(long i, long k, auto to, auto from) const { to(i) = to(i) * 10 + from(k, i, 1); }
};

TEST(Spaces, BlocksInTurnComeInOrder) {
  for (const Level level : levels()) {
    const Array<int, 3> digits({5, 2, 2});
    const Array<int, 1> numbers({2});
    digits.assign(std::vector{0, 1, 0, 9, 0, 2, 0, 8, 0, 3, 0, 7, 0, 4, 0, 6, 0, 5, 0, 0});
    const Space space = task_on({{"*", level}}).space("columns");
    space.cut(numbers, block_size(1)).cut(digits, in_turn(2), block_size(1).along(0), replicated);
    run(stage<"iK">(space, Gather{}, writes(numbers, "i"), reads(digits, "Ki")));
    EXPECT_THAT(numbers.gather(), testing::ElementsAre(12345, 98760));
  }
}

struct AddEnds {
  SWELL_ANYWHERE void operator()(long i, auto to, auto from, auto best) const {
    to(i) += from(i, 0) + from(i, 3), best.add({-HUGE_VAL, i});
  }
};

TEST(Spaces, AnAxisWithoutALoopTakesNoTurns) {
  const Array<int, 2> table({2, 4});
  const Array<int, 1> sums({2});
  table.assign(std::vector{1, 2, 3, 4, 5, 6, 7, 8});
  const Space space = task_on({}).space("rows");
  space.cut(sums, stride()).cut(table, stride(), in_turn(2));
  Located best;
  run(stage<"i">(space, AddEnds{}, writes(sums, "i"), reads(table, "i."), largest(best)));
  EXPECT_THAT(sums.gather(), testing::ElementsAre(5, 13));
  EXPECT_EQ(best.index, 0);
}

struct Nothing {
  SWELL_ANYWHERE void operator()(const auto&... /*all*/) const {}
};

TEST(Spaces, RefusesAStageThatWouldRace) {
  const Array<double, 1> a({40}), b({40}), other({40});
  const Space space = task_on({}).space("blocks");
  space.cut(a, block_size(4).padded(1)).cut(other, block_size(5));
  const auto says = [](const char* words) { return ThrowsMessage<std::invalid_argument>(HasSubstr(words)); };
  EXPECT_THAT([&] { stage<"i">(space, Nothing{}, writes(b, "i")); }, says("several units have the same cells"));
  EXPECT_THAT([&] { stage<"i">(space, Nothing{}, writes(a, "i"), reads(a)); }, says("reads what other units write"));
  EXPECT_THAT([&] { stage<"ij">(space, Nothing{}, writes(a, "i"), reads(b, "j")); }, says("must be in order"));
  EXPECT_THAT([&] { stage<"ij">(space, Nothing{}, reads(a, "i")); }, says("no array gives loop j"));
  EXPECT_THAT([&] { stage<"i">(space, Nothing{}, reads(a, "i").earlier()); }, says("no such version"));
  EXPECT_THAT([&] { stage<"i">(space, Nothing{}, reads(b, "i")); }, says("several units would run the same cells"));
  const Array<Word, 2> grid({4, 4});
  const swell::Space inside{Axis{1, 3}, Axis{1, 3}};
  EXPECT_THAT([&] { wavefront(space, inside, Churn{}, writes(grid), reads(grid)); }, says("given twice"));
  EXPECT_THAT([&] { space.cut(b, stride()); }, says("has a stage already"));
  if (world().size() == 1) {
    EXPECT_THAT([&] { stage<"i">(space, Nothing{}, writes(a, "i"), reads(other, "i")); }, says("not cut alike"));
  }
}

TEST(Spaces, RefusesAMappingThatCannotWork) {
  const auto refusal = [](const std::map<std::string, Level>& spaces, Level small = Level::kWarp) -> std::string {
    Machine machine = this_machine();
    machine[small].capacity = 1000;
    const Array<double, 1> a({4000});
    const Space outer = task_on(spaces, machine).space("outer"), inner = outer.divide("inner");
    outer.cut(a, block_size(400));
    try {
      return stage<"i">(inner, Nothing{}, writes(a, "i")), "accepted";
    } catch (const io::InputError& error) {
      return error.what();
    }
  };
  EXPECT_EQ(refusal({{"outer", Level::kNode}, {"test.inner", Level::kCore}}), "accepted");
  EXPECT_THAT(refusal({{"outer", Level::kCore}, {"test.inner", Level::kNode}}),
              HasSubstr("space test.inner is on node, but divides outer, which is on core"));
  EXPECT_THAT(refusal({{"outer", Level::kCore}, {"inner", Level::kSm}}), HasSubstr("is on sm, but divides"));
  EXPECT_THAT(refusal({{"outer", Level::kCluster}}), HasSubstr("only one cluster"));
  EXPECT_THAT(refusal({}, Level::kNode), HasSubstr("GB in a node of 1e-06 GB"));
  EXPECT_THAT(refusal({{"*", Level::kNuma}}, Level::kNuma), HasSubstr("needs 3.2e-06 GB in a NUMA domain"));
  EXPECT_THAT(refusal({{"*", Level::kSm}}, Level::kDevice), HasSubstr("in a device"));
#ifndef __CUDACC__
  EXPECT_THAT(refusal({{"*", Level::kSm}}), HasSubstr("not compiled by nvcc"));
#endif
}

#ifndef SWELL_TEST_RANKS
TEST(SpacesDeathTest, CatchesABodyThatLeavesItsPart) {
  GTEST_FLAG_SET(death_test_style, "threadsafe");
  const Array<int, 1> a({8}), b({8});
  const Space space = task_on({{"*", Level::kNode}}).space("blocks");
  space.cut(a, block_size(4)).cut(b, block_size(4));
  EXPECT_DEATH(run(stage<"i">(
                   space, [](long i, auto to, auto from) { to(i) = from(7 - i); }, writes(a, "i"), reads(b))),
               "touches index 7 on axis 0, where its part is from 0 up to 4");
}
#endif

}  // namespace
}  // namespace swell::spaces
