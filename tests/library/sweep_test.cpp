// One suite for every executor: each sweep must leave the bytes that the reference leaves.
#include <gtest/gtest.h>

#include <cstring>
#include <random>

#include "executors.hpp"

namespace swell {
namespace {

template <class T>
std::vector<T> noise(long count) {
  std::minstd_rand generator(count);
  std::vector<T> values(count);
  for (T& value : values)
    value = std::floating_point<T> ? static_cast<T>(1 + generator() % 1000 / 1000.0) : static_cast<T>(generator() >> 8);
  return values;
}

template <class... T>
std::string bytes_of(const std::vector<T>&... arrays) {
  return (std::string(reinterpret_cast<const char*>(arrays.data()), arrays.size() * sizeof(T)) + ...);
}

/// `run(executor, rows, columns)` returns the bytes of all that it wrote.
template <class Run>
void expect_serial_answers(
    const Run& run,
    std::initializer_list<std::pair<long, long>> sizes = {
        {0, 5}, {5, 0}, {1, 1}, {2, 3}, {7, 97}, {97, 7}, {37, 41}, {64, 128}, {131, 211}, {523, 613}}) {
  for (const auto& [rows, columns] : sizes) {
    const std::string expected = run(reference, rows, columns);
    for (int k = 0; const auto& executor : test::cell_executors()) {
      EXPECT_TRUE(run(executor, rows, columns) == expected) << rows << " x " << columns << ", executor " << k++;
    }
  }
}

// Any neighbour read too early or too late changes the result.
const auto mix = [](auto u) { u.set(((u(-1, 0) * 31U) ^ (u(0, -1) >> 1)) + u(1, 0) * 7U + (u(0, 1) ^ u())); };

TEST(Reference, IsThePlainLoop) {
  constexpr long m = 9, n = 11;
  std::vector<unsigned> swept = noise<unsigned>(m * n), plain = swept;
  sweep(reference, Space{Axis{m - 2, 0, -1}, Axis{2, n - 2, 2}}, mix, View<unsigned, 2>(swept.data(), {m, n}));
  for (long i = m - 2; i > 0; --i) {
    for (long j = 2; j < n - 2; j += 2) {
      unsigned* const u = &plain[i * n + j];
      *u = ((u[n] * 31U) ^ (u[-2] >> 1)) + u[-n] * 7U + (u[2] ^ *u);
    }
  }
  EXPECT_EQ(swept, plain);
}

template <class T>
void expect_mixing() {
  expect_serial_answers([](auto executor, long m, long n) {
    std::vector<T> grid = noise<T>((m + 2) * (n + 5));
    sweep(executor, Space{Axis{1, m + 1}, Axis{1, n + 1}}, mix, View<T, 2>(grid.data(), {m + 2, n + 2}, {n + 5, 1}));
    return bytes_of(grid);
  });
}

TEST(Sweep, ElementsOfEverySizeInPaddedRows) {
  expect_mixing<std::uint8_t>();
  expect_mixing<std::int16_t>();
  expect_mixing<std::uint32_t>();
  expect_mixing<std::uint64_t>();
}

TEST(Sweep, EveryDirection) {
  for (const int quadrant : {1, 2, 3}) {
    expect_serial_answers([&](auto executor, long m, long n) {
      std::vector<unsigned> grid = noise<unsigned>((m + 2) * (n + 2));
      const Space space{quadrant & 1 ? Axis{m, 0, -1} : Axis{1, m + 1}, quadrant & 2 ? Axis{n, 0, -1} : Axis{1, n + 1}};
      sweep(executor, space, mix, View<unsigned, 2>(grid.data(), {m + 2, n + 2}));
      return bytes_of(grid);
    });
  }
}

TEST(Sweep, ColumnMajorWithSteps) {
  expect_serial_answers([](auto executor, long m, long n) {
    const long height = 2 * m + 4;
    std::vector<unsigned> grid = noise<unsigned>(height * (n + 2));
    sweep(executor, Space{Axis{2, 2 * m + 2, 2}, Axis{1, n + 1}}, mix,
          View<unsigned, 2, Strided>(grid.data(), {height, n + 2}, {1, height}));
    return bytes_of(grid);
  });
}

TEST(Sweep, WideStencilsOnLanesAndBeyondTheirReach) {
  for (const int reach : {2, 4, 5}) {
    expect_serial_answers([&](auto executor, long m, long n) {
      std::vector<double> grid = noise<double>((m + 10) * (n + 10));
      const auto cell = [reach](auto u) { u.set((u(-1, reach) + u(0, -1) + u(reach, -1) + u(-reach, -reach)) * 0.24); };
      sweep(executor, Space{Axis{5, m + 5}, Axis{5, n + 5}}, cell, View<double, 2>(grid.data(), {m + 10, n + 10}));
      return bytes_of(grid);
    });
  }
}

TEST(Sweep, MathematicsOnMixedTypes) {
  expect_serial_answers([](auto executor, long m, long n) {
    std::vector<float> grid = noise<float>((m + 1) * (n + 1));
    const std::vector<std::int16_t> counts = noise<std::int16_t>((m + 1) * (n + 1));
    const auto cell = [](auto u, auto count) {
      const auto gap = u(-1, 0) - u(0, -1);
      const auto root = select(gap >= 0 && !(count() % 3 == 0), [&] { return sqrt(gap); }, abs(gap));
      auto share = 1000 / select(count() == 0, 1, count()) + convert<int>(u());
      share -= -count(-1, -1) & 7;
      u.set(min(max(root + share * 0.001, 0.5F), each([](float x) { return std::cbrt(x); }, u(-1, -1) + 9)));
    };
    sweep(executor, Space{Axis{1, m + 1}, Axis{1, n + 1}}, cell, View<float, 2>(grid.data(), {m + 1, n + 1}),
          View<const std::int16_t, 2>(counts.data(), {m + 1, n + 1}));
    return bytes_of(grid);
  });
}

TEST(Sweep, VectorsIndicesAndReductions) {
  expect_serial_answers([](auto executor, long m, long n) {
    std::vector<int> table = noise<int>((m + 1) * (n + 1)), totals = {5, 1 << 30, -1};
    std::vector<unsigned> row_sums(m + 1);
    const std::vector<char> a = noise<char>(m + 1), b = noise<char>(n + 1);
    const auto cell = [](auto h, auto x, auto y, auto row_sum, auto at, auto total, auto least, auto most) {
      h.set((h(-1, -1) + h(0, -1) + x(-1) * y() + y(-1) + at[0] - 3 * at[1]) % 251);
      row_sum.set(row_sum() * 3 + h());
      total.add(h());
      least.add(h());
      most.add(h());
    };
    sweep(executor, Space{Axis{1, m + 1}, Axis{1, n + 1}}, cell, View<int, 2>(table.data(), {m + 1, n + 1}),
          along<0>(a.data(), m + 1), along<1>(b.data(), n + 1), along<0>(row_sums.data(), m + 1), indices,
          sum(totals[0]), minimum(totals[1]), maximum(totals[2]));
    return bytes_of(table, totals, row_sums);
  });
}

TEST(Sweep, ARealSumDoesNotDependOnTheThreads) {
  const auto total_on = [](auto executor) {
    std::vector<double> grid = noise<double>(600 * 600);
    double total = 0;
    const auto cell = [](auto u, auto all) {
      u.set((u(-1, 0) + u(0, -1) + u()) / 3);
      all.add(u());
    };
    sweep(executor, Space{Axis{1, 600}, Axis{1, 600}}, cell, View<double, 2>(grid.data(), {600, 600}), sum(total));
    return total;
  };
  EXPECT_EQ(total_on(Cpu{1}), total_on(Cpu{3}));
  EXPECT_NEAR(total_on(Cpu{3}), total_on(reference), 1e-5);
}

TEST(Sweep, OverlappingViewsAndRows) {
  expect_serial_answers([](auto executor, long m, long n) {
    std::vector<unsigned> grid = noise<unsigned>((m + 3) * (n + 2));
    const Space space{Axis{1, m + 1}, Axis{1, n + 1}};
    sweep(
        executor, space, [](auto out, auto in) { out.set(out(0, -1) * 3 + in()); },
        View<unsigned, 2>(grid.data() + n / 2, {m + 2, n + 2}), View<const unsigned, 2>(grid.data(), {m + 2, n + 2}));
    sweep(executor, space, mix, View<unsigned, 2>(grid.data(), {m + 2, n + 2}, {n, 1}));
    return bytes_of(grid);
  });
}

TEST(Sweep, RowsWithoutARecurrence) {
  expect_serial_answers([](auto executor, long m, long n) {
    std::vector<unsigned> grid = noise<unsigned>((m + 1) * (n + 2)), total = {0};
    const auto cell = [](auto u, auto all) {
      u.set(u(-1, -1) * 5 + u(-1, 1) + u(0, 1));
      all.add(u());
    };
    sweep(executor, Space{Axis{1, m + 1}, Axis{1, n + 1}}, cell, View<unsigned, 2>(grid.data(), {m + 1, n + 2}),
          sum(total[0]));
    return bytes_of(grid, total);
  });
}

TEST(Sweep, ThreeAndFourDimensions) {
  const auto run = [](auto executor, long m, long n) {
    std::vector<unsigned> volume = noise<unsigned>(9 * (m + 2) * (n + 2)),
                          steps = noise<unsigned>(5 * 6 * (m + 2) * (n + 2)), total = {0};
    sweep(
        executor, Space{Axis{1, 8}, Axis{1, m + 1}, Axis{n, 0, -1}},
        [](auto u) { u.set(u(-1, 1, 1) * 3 + u(1, 0, 0) + u(0, -1, 1) * 5 + (u(0, 0, -1) >> 1)); },
        View<unsigned, 3>(volume.data(), {9, m + 2, n + 2}));
    const auto cell = [](auto u, auto all) {
      u.set(u(-1, 1, 0, 0) * 3 + u(0, -1, 1, 1) + u(0, 0, -1, 0) * 5 + (u(0, 0, 0, -1) >> 1));
      all.add(u());
    };
    sweep(executor, Space{Axis{1, 5}, Axis{1, 5}, Axis{1, m + 1}, Axis{1, n + 1}}, cell,
          View<unsigned, 4>(steps.data(), {5, 6, m + 2, n + 2}), sum(total[0]));
    return bytes_of(volume, steps, total);
  };
  expect_serial_answers(run, {{0, 3}, {1, 1}, {5, 7}, {41, 53}, {151, 139}});
}

TEST(Sweep, BodiesWithAPromise) {
  expect_serial_answers([](auto executor, long m, long n) {
    std::vector<unsigned> grid = noise<unsigned>((m + 2) * (n + 3));
    const View<unsigned, 2> u(grid.data(), {m + 2, n + 3});
    sweep(executor, Space{Axis{m, 0, -1}, Axis{1, n + 1}}, upwind,
          [&](long i, long j) { u(i, j) += u(i + 1, j) * 3 + u(i, j - 1) / 2; });
    sweep(executor, Space{Axis{1, m + 1}, Axis{1, n + 1}}, Distances<2>{{1, -2}, {0, 1}},
          [&](long i, long j) { u(i, j) += u(i - 1, j + 2) * 3 + u(i, j - 1) / 2; });
    return bytes_of(grid);
  });
}

}  // namespace
}  // namespace swell
