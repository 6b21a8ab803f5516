// Plans for ranks, which need no MPI.
#include <gtest/gtest.h>

#include <swell/plan/kba_plan.hpp>

namespace swell {
namespace {

// Plays the stages on every rank, each taking one unit of time.
long played_stages(const KbaPlan& plan, const std::vector<Direction>& directions) {
  std::vector<long> done(product_of(plan.ranks));
  for (const Direction direction : directions) {
    for (long run = 0; run < plan.group_runs(); ++run) {
      std::vector<std::vector<long>> ends(done.size(), std::vector<long>(plan.slabs));
      for (long k = 0; k < std::ssize(done); ++k) {
        Sizes place = place_of(k, plan.ranks);
        for (int axis = 0; axis < 3; ++axis) {
          if (direction.step(axis) < 0) place[axis] = plan.ranks[axis] - 1 - place[axis];
        }
        const long own = number_of(place, plan.ranks);
        for (long slab = 0; slab < plan.slabs; ++slab) {
          for (int axis = 0; axis < 3; ++axis) {
            Sizes upwind = place;
            upwind[axis] -= direction.step(axis);
            if (upwind[axis] < 0 || upwind[axis] == plan.ranks[axis]) continue;
            done[own] = std::max(done[own], ends[number_of(upwind, plan.ranks)][axis == 0 ? plan.slabs - 1 : slab]);
          }
          ends[own][slab] = ++done[own];
        }
      }
    }
  }
  return std::ranges::max(done);
}

TEST(Kba, TakesTheStagesThatTheModelCounts) {
  const Faces<double> faces{.groups = 24, .angles = 4, .lanes = Across::kGroups};
  for (const Sizes ranks : {Sizes{1, 2, 1, 1}, {1, 1, 7, 1}, {1, 5, 9, 1}, {2, 3, 4, 1}, {1, 32, 32, 1}}) {
    for (const auto& directions : {std::vector<Direction>{{5}}, all_directions(3), {{1}, {6}, {6}, {2}}}) {
      const KbaPlan plan =
          make_plan(KbaShape(Grid<3>{{64, 64, 64}, directions}, faces), ranks, {.slabs = 4, .stage_groups = 8});
      const long stages = played_stages(plan, directions), across = ranks[1] + ranks[2] - 2;
      EXPECT_EQ(plan.stages(), 12 * std::ssize(directions));
      EXPECT_EQ(plan.stages() + plan.idle_stages(), stages);
      if (ranks[0] > 1 || directions.size() == 4) continue;
      // One direction cannot reach the far corner sooner. KBA's pairs of octants fill the pipeline four times.
      EXPECT_GE(stages, plan.stages() + across);
      EXPECT_LE(stages, plan.stages() + (directions.size() == 1 ? 1 : 4) * across);
    }
  }
}

TEST(Kba, TradesFillAgainstTheCostOfAStage) {
  const KbaShape shape(Grid<3>{{256, 1024, 1024}, all_directions(3)}, Faces<double>{.groups = 64, .angles = 32});
  const KbaPlan plan = make_plan(shape, 4096, {1, 0, 0, 1}, {});
  EXPECT_GT(product_of(plan.ranks), 4000);
  EXPECT_GT(predict(plan, {}).efficiency, 1.2 * predict(make_plan(shape, plan.ranks, {.slabs = 1}), {}).efficiency);
  EXPECT_GT(predict(plan, {}).efficiency, 1.2 * predict(make_plan(shape, plan.ranks, {.slabs = 256}), {}).efficiency);
  EXPECT_LT(make_plan(shape, plan.ranks, {.costs = {.stage_seconds = 1e-2}}).stages(), plan.stages());
  EXPECT_LT(predict(make_plan(shape, 100'000, {0, 0, 0, 1}, {}), {}).efficiency, predict(plan, {}).efficiency);
}

TEST(RankGrid, FitsAnyCount) {
  EXPECT_EQ(choose_rank_grid({60, 60, 60, 1}, 27, {}), (Sizes{3, 3, 3, 1}));
  EXPECT_EQ(choose_rank_grid({7, 700, 7, 1}, 7, {}), (Sizes{1, 7, 1, 1}));
  EXPECT_EQ(choose_rank_grid({1, 2, 1, 1}, 7, {}), (Sizes{1, 2, 1, 1}));
  EXPECT_EQ(choose_rank_grid({9, 9, 2, 1}, 6, {1, 0, 3, 1}), (Sizes{1, 2, 2, 1}));
  EXPECT_THROW(choose_rank_grid({9, 9, 9, 1}, 6, {1, 2, 2, 1}), std::invalid_argument);
}

TEST(RankGrid, KeepsNeighboursOnOneNode) {
  const Sizes extent{64, 64, 64, 1}, ranks{8, 8, 8, 1};
  for (const bool is_dealt : {false, true}) {
    std::vector<int> nodes(512), in_order(512);
    for (int k = 0; k < 512; ++k) in_order[k] = k, nodes[k] = is_dealt ? k % 64 : k / 8 * 8;
    const std::vector<int> placed = place_ranks(extent, ranks, nodes);
    EXPECT_TRUE(std::ranges::is_permutation(placed, in_order));
    EXPECT_EQ(placed[0], 0);
    // Bricks of 2 x 2 x 2 leave three planes on each axis, where rows leave seven on two.
    EXPECT_EQ(faces_between_nodes(extent, ranks, placed, nodes), 9 * 64 * 64);
    EXPECT_EQ(faces_between_nodes(extent, ranks, in_order, nodes), 14 * 64 * 64);
  }
}

}  // namespace
}  // namespace swell
