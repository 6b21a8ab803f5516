// What a sweep owes its caller besides the right values.
#include <gtest/gtest.h>
#include <malloc.h>
#include <omp.h>

#include <atomic>
#include <cfenv>
#include <swell/swell.hpp>
#include <thread>

namespace swell {
namespace {

constexpr long kSide = 700;
constexpr Space<2> kInterior{Axis{1, kSide}, Axis{1, kSide}};

std::vector<double> relaxed(const auto& executor) {
  std::vector<double> grid(kSide * kSide, 1.0 / 3);
  sweep(
      executor, kInterior, [](auto u) { u.set((u(-1, 0) + u(0, -1) + 0.1) / 2.1); },
      View<double, 2>(grid.data(), {kSide, kSide}));
  return grid;
}

TEST(Workers, RoundAsTheCallerDoes) {
  const std::vector<double> to_nearest = relaxed(Cpu{3});
  std::fesetround(FE_UPWARD);
  const std::vector<double> serial = relaxed(reference), parallel = relaxed(Cpu{3});
  std::fesetround(FE_TONEAREST);
  EXPECT_TRUE(serial != to_nearest);
  EXPECT_TRUE(serial == parallel);
  EXPECT_TRUE(relaxed(Cpu{3}) == to_nearest);
}

TEST(Workers, AreAsManyAsAskedFor) {
  std::atomic<int> largest{0};
  sweep(Cpu{3, 1000}, kInterior, upwind, [&](long, long) { largest = omp_get_num_threads(); });
  EXPECT_EQ(largest, 3);
}

TEST(Sweeps, RunFromSeveralThreadsAtOnce) {
  const std::vector<double> expected = relaxed(reference);
  std::atomic<int> equal{0};
#pragma omp parallel num_threads(3)
  equal += relaxed(Cpu{2}) == expected;
  {
    const std::jthread first([&] { equal += relaxed(Cpu{2}) == expected; });
    const std::jthread second([&] { equal += relaxed(Cpu{2}) == expected; });
  }
  EXPECT_EQ(equal, 5);
}

TEST(Sweeps, ThrowTheExceptionOfTheEarliestStrip) {
  std::vector<char> ran(kSide * kSide);
  try {
    sweep(Cpu{3, 1000}, kInterior, upwind, [&](long i, long j) {
      if ((i == 300 && j == 650) || (i == 340 && j == 2)) throw std::runtime_error(std::to_string(i));
      ran[i * kSide + j] = 1;
    });
    FAIL();
  } catch (const std::runtime_error& error) {
    EXPECT_STREQ(error.what(), "300");
  }
  EXPECT_TRUE(ran[200 * kSide + kSide - 1]);
  EXPECT_FALSE(ran[600 * kSide + kSide - 1]);
}

TEST(Sweeps, RefuseToReachOutsideAView) {
  std::vector<int> grid(12, 1);
  try {
    sweep(Space{Axis{0, 3}, Axis{1, 4}}, [](auto u) { u.set(u(0, -1) + u(1, 0)); }, View<int, 2>(grid.data(), {3, 4}));
    FAIL();
  } catch (const std::out_of_range& error) {
    EXPECT_STREQ(error.what(), "swell: the body reaches index 3 on axis 0 of operand 0, whose extent is 3");
  }
  EXPECT_EQ(grid, std::vector<int>(12, 1));
}

TEST(Sweeps, RefuseImpossibleArguments) {
  int element = 0;
  EXPECT_THROW(Distances<2>({{0, -1}}), std::invalid_argument);
  EXPECT_THROW(Distances<2>({{0, 0}}), std::invalid_argument);
  EXPECT_THROW(sweep(Space{Axis{0, 3, 0}, Axis{0, 3}}, upwind, [](long, long) {}), std::invalid_argument);
  const Space one{Axis{0, 1}, Axis{0, 1}};
  const auto add_both = [](auto a, auto b) { a.add(1), b.add(2); };
  EXPECT_THROW(sweep(one, add_both, sum(element), maximum(element)), std::invalid_argument);
  const auto set_in_a_side = [](auto u) { select(u() > 0, [&] { return u.set(1), 0; }, 0); };
  EXPECT_THROW(sweep(one, set_in_a_side, View<int, 2>(&element, {1, 1})), std::logic_error);
  EXPECT_THROW((View<int, 2>(&element, {1, 1}, {1, 2})), std::invalid_argument);
}

TEST(Memory, DoesNotGrowWithTheNest) {
  const auto bytes_for = [](long side) {
    constexpr swell_tap kTaps[] = {{0, 0, 1}, {-1, 0, 1}, {0, -1, 1}};
    const swell_window window{nullptr, {8 * side + 80, 8}, 8, SWELL_GRID, SWELL_UPDATE, 3, kTaps, nullptr, 0, 0};
    const swell_lanes lanes{{[](const swell_chunk*) {}}, 8, 0, 0, 1, &window, nullptr, nullptr};
    const swell_nest nest{2, {side, side}, 1, 1,       1, SWELL_DIAGONAL, 10, 14, &lanes, "test", nullptr, 0,
                          0, nullptr,      0, nullptr, 0};
    const auto in_use = [] { return mallinfo2().uordblks + mallinfo2().hblkhd; };
    const std::size_t before = in_use();
    swell_sweep* const planned = swell_begin(&nest, 4);
    const std::size_t during = in_use();
    swell_end(planned);
    return during - before;
  };
  if (bytes_for(1000) == 0) GTEST_SKIP() << "a sanitizer has replaced the allocator";
  constexpr std::size_t kPerWorker = 64L * 1024;
  EXPECT_LT(bytes_for(1000), 4 * kPerWorker);
  EXPECT_LT(bytes_for(1'000'000), 4 * kPerWorker);
}

}  // namespace
}  // namespace swell
