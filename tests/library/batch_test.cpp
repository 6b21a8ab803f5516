// Batches, through the C interface.
#include <gtest/gtest.h>
#include <omp.h>

#include <atomic>
#include <chrono>
#include <functional>
#include <random>
#include <thread>
#include <vector>

#include "swell/abi.h"

namespace {

constexpr long kColumns = 200, kRowBytes = kColumns * sizeof(unsigned);

// A sweep of some rows of one array, upwards or downwards. A cell also reads its place in the row before.
struct Pass {
  long first, step, rows;

  [[nodiscard]] swell_footprint footprint(const unsigned* cells) const {
    const long origin = reinterpret_cast<long>(cells), before = first - step, last = first + step * (rows - 1);
    const auto start = [&](long row) { return origin + row * kRowBytes; };
    return {start(std::min(before, last)),
            start(std::max(before, last) + 1) - 1,
            start(std::min(before, first)),
            start(std::max(before, first) + 1) - 1,
            step * kRowBytes,
            1};
  }
  void update(unsigned* cells, long x, long column) const {
    unsigned* const cell = cells + (first + step * x) * kColumns + column;
    *cell = *cell * 5 + cell[-step * kColumns] + 1;
  }
};

using Cell = std::function<void(std::size_t pass, long x, long column)>;

void take_share(swell_member* member, const Pass& pass, std::size_t number, const Cell& cell) {
  const swell_nest nest{
      2, {pass.rows, kColumns}, 1, 0, 0, SWELL_ROW_MAJOR, 1000, 0, nullptr, "test", nullptr, 0, 0, nullptr, 0, nullptr,
      0};
  const auto run = [&](const swell_block& block) {
    for (long x = block.row; x < block.row + block.rows; ++x) {
      for (long column = block.column; column < block.column + block.steps; ++column) cell(number, x, column);
    }
  };
  if (!swell_batch_arrive(member)) return;
  if (swell_worker* const worker = swell_batch_enter(member, &nest)) {
    while (const swell_block* block = swell_next_block(worker)) run(*block);
  } else if (swell_batch_claim(member)) {
    run({{}, 0, pass.rows, 0, kColumns});
    swell_batch_finish(member);
  }
}

void run_batch(const std::vector<Pass>& passes, const unsigned* cells, const Cell& cell) {
  swell_batch* const batch = swell_batch_begin("test");
  for (const Pass& pass : passes) {
    const swell_footprint footprint = pass.footprint(cells);
    ASSERT_TRUE(swell_batch_add(batch, &footprint, 1, 1e6));
  }
  const int team = swell_batch_team(batch, 1);
  ASSERT_GT(team, 0);
#pragma omp parallel num_threads(team)
  {
    swell_member* const member = swell_batch_join(batch);
    for (std::size_t k = 0; k < passes.size(); ++k) take_share(member, passes[k], k, cell);
    swell_batch_leave(member);
  }
  swell_batch_end(batch);
}

TEST(Batch, KeepsTheOrderOfSweepsThatConflict) {
  std::mt19937 random(1);
  for (const long height : {150, 400, 3000}) {
    std::vector<Pass> passes(120);
    for (Pass& pass : passes) {
      pass = {61 + static_cast<long>(random() % (height - 122)), random() % 2 ? 1 : -1,
              random() % 3 ? 1 + static_cast<long>(random() % 60) : 1};
    }
    std::vector<unsigned> expected(height * kColumns), cells = expected;
    for (const Pass& pass : passes) {
      for (long k = 0; k < pass.rows * kColumns; ++k) pass.update(expected.data(), k / kColumns, k % kColumns);
    }
    run_batch(passes, cells.data(),
              [&](std::size_t k, long x, long column) { passes[k].update(cells.data(), x, column); });
    EXPECT_TRUE(cells == expected) << height;
  }
}

// The last cell of the first sweep waits for the first cell of the second.
TEST(Batch, StartsASweepBeforeTheOneThatItFollowsHasEnded) {
  if (std::min(omp_get_max_threads(), omp_get_num_procs()) < 2) GTEST_SKIP() << "there is one thread";
  constexpr Pass kPass{1, 1, 99};
  const std::vector<unsigned> cells(100 * kColumns);
  std::atomic<bool> started{false};
  bool overlapped = false;
  run_batch({kPass, kPass}, cells.data(), [&](std::size_t k, long x, long column) {
    if (k == 1) started = true;
    if (k == 1 || x + 1 < kPass.rows || column + 1 < kColumns) return;
    const auto deadline = std::chrono::steady_clock::now() + std::chrono::seconds(60);
    while (!started && std::chrono::steady_clock::now() < deadline) std::this_thread::yield();
    overlapped = started;
  });
  EXPECT_TRUE(overlapped);
}

}  // namespace
