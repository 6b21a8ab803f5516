#include <gtest/gtest.h>

#include <swell/plan/dependences.hpp>
#include <swell/plan/plan.hpp>
#include <swell/plan/simulate.hpp>

namespace swell {
namespace {

Machine machine_with(long l1_kilobytes, int vector_bytes) {
  Machine machine;
  machine[Level::kLanes].capacity = l1_kilobytes * 1024, machine.set_vector_bytes(vector_bytes);
  return machine;
}

Shape on_lanes(long rows, long columns, int skew, int bytes) {
  return {.extent = {rows, columns},
          .tile_skew = skew,
          .row_skew = skew,
          .cost = 12,
          .latency = 2L * bytes,
          .lane_rows = SWELL_STRIP_ROWS(bytes),
          .step_bytes = SWELL_LINE_LENGTH(bytes) * bytes};
}

Shape fitted(int rank, std::initializer_list<Distance> distances) {
  Shape shape{.rank = rank};
  fit_to_dependences(shape, distances);
  return shape;
}

TEST(Skews, AreTheLeastThatKeepEveryDistance) {
  EXPECT_EQ(fitted(2, {{1, 0}, {0, 1}}).row_skew, 1);
  EXPECT_EQ(fitted(2, {{1, -1}, {0, 1}}).row_skew, 2);
  EXPECT_EQ(fitted(2, {{2, -4}}).row_skew, 3);
  EXPECT_EQ(fitted(2, {{1, 1}}).row_skew, 0);
  const Shape through_time = fitted(3, {{1, -1, 0}, {1, 0, -5}, {0, 1, 0}, {0, 0, 1}});
  EXPECT_EQ(through_time.tile_skew, 1);
  EXPECT_EQ(through_time.row_skew, 1);
}

TEST(Skews, IndependentRowsAreNotCoupled) {
  EXPECT_FALSE(fitted(2, {{0, 1}}).coupled);
  EXPECT_TRUE(fitted(2, {{3, 0}}).coupled);
}

TEST(Plan, Prints) {
  EXPECT_EQ(to_string(make_plan(on_lanes(8000, 8000, 1, 8), machine_with(48, 64))),
            "8000 x 8000 cells in tiles of 64 x 128, skew 1; on lanes, 64 rows by 16 steps");
}

TEST(Plan, LeavesThinNestsAsWritten) {
  EXPECT_FALSE(make_plan(on_lanes(1, 1'000'000, 1, 8), {}).worthwhile);
  EXPECT_FALSE(make_plan(on_lanes(1'000'000, 3, 1, 8), {}).worthwhile);
}

TEST(Plan, SharesALongGridOfFewRows) {
  const Plan plan = make_plan(on_lanes(40, 200'000, 1, 8), machine_with(48, 64));
  EXPECT_TRUE(plan.on_lanes && plan.threaded);
  EXPECT_FALSE(make_plan(on_lanes(3, 200'000, 1, 8), machine_with(48, 64)).on_lanes);
}

TEST(Plan, StagesLessOnASmallerCache) {
  Shape shape = on_lanes(4000, 4000, 1, 8);
  shape.step_bytes *= 2;
  const Plan small = make_plan(shape, machine_with(32, 32)), large = make_plan(shape, machine_with(128, 32));
  EXPECT_LT(small.block_rows * small.chunk_steps, large.block_rows * large.chunk_steps);
}

TEST(Simulation, SixteenWorkersAreEfficient) {
  constexpr double kHandOver = 1000;
  for (Machine machine : {machine_with(32, 32), machine_with(48, 64)}) {
    machine.processors = 16;
    for (const Shape& shape : {on_lanes(8000, 8000, 1, 8), on_lanes(8000, 8000, 2, 8), on_lanes(8000, 8000, 1, 4),
                               Shape{.extent = {8000, 8000},
                                     .tile_skew = 1,
                                     .row_skew = 1,
                                     .order = SWELL_DIAGONAL,
                                     .cost = 64,
                                     .latency = 64},
                               Shape{.extent = {8000, 8000}, .cost = 16, .latency = 4}}) {
      const Plan plan = make_plan(shape, machine);
      EXPECT_GE(simulate_efficiency(plan, 16, kHandOver), 0.8) << to_string(plan);
    }
  }
}

TEST(Simulation, MatchesAPipelineWorkedByHand) {
  // Two strips of four tiles take five tile times on two workers, and eight alone.
  const Plan plan{.shape = {.extent = {2, 8}}, .worthwhile = true, .threaded = true, .tile_width = 2};
  EXPECT_DOUBLE_EQ(simulate_efficiency(plan, 1, 0), 1);
  EXPECT_DOUBLE_EQ(simulate_efficiency(plan, 2, 0), 8.0 / 10);
  EXPECT_DOUBLE_EQ(simulate_efficiency(plan, 2, 2), 8.0 / 12);
}

}  // namespace
}  // namespace swell
