#include <gtest/gtest.h>

#include "graphs.hpp"

namespace swell {
namespace {

// Follows the waits as vector clocks. That proves the order for any timing, which a run cannot.
void expect_safe(const Graph& graph, const GraphPlan& plan) {
  std::vector<int> task_of(graph.names(), -1), front_of(graph.names());
  std::vector<std::vector<int>> clocks, of_worker(plan.workers, std::vector<int>(plan.workers, -1));
  for (int task = 0; task < plan.task_count(); ++task) {
    std::vector<int>& clock = of_worker[plan.tasks[task].worker];
    for (int k = plan.tasks[task].first_wait; k < plan.tasks[task + 1].first_wait; ++k) {
      ASSERT_LT(plan.waits[k], task);
      std::ranges::transform(clock, clocks[plan.waits[k]], clock.begin(), std::ranges::max);
    }
    clock[plan.tasks[task].worker] = task, clocks.push_back(clock);
    for (int front = plan.tasks[task].first_front; front < plan.tasks[task + 1].first_front; ++front) {
      for (int k = plan.fronts[front]; k < plan.fronts[front + 1]; ++k)
        task_of[plan.names[k]] = task, front_of[plan.names[k]] = front;
    }
  }
  ASSERT_EQ(std::ranges::count(task_of, -1), plan.is_serial() ? graph.names() : 0);
  for (int name = 0; name < graph.names() && !plan.is_serial(); ++name) {
    for (const int entry : graph.pattern().row(name)) {
      if (entry == name || (graph.is_later(entry, name) && !graph.reads_later())) continue;
      const auto [first, second] = graph.is_later(entry, name) ? std::pair(name, entry) : std::pair(entry, name);
      ASSERT_LT(front_of[first], front_of[second]);
      ASSERT_GE(clocks[task_of[second]][plan.tasks[task_of[first]].worker], task_of[first]);
    }
  }
}

TEST(GraphPlan, KeepsEveryConflictUnderAnyTiming) {
  int shared = 0;
  for (const test::Lists& lists : test::some_patterns()) {
    for (const Rows rows : test::kAllRows) {
      for (const int workers : {1, 2, 5, 64}) {
        const Graph graph(lists.pattern(), rows);
        const GraphPlan plan = make_plan(graph, {.workers = workers, .node_cycles = 400});
        expect_safe(graph, plan);
        shared += !plan.waits.empty();
      }
    }
  }
  EXPECT_GE(shared, 40);
}

TEST(GraphPlan, FindsThePipelineOfAGridAndNothingInAChain) {
  const test::Lists grid = test::grid_pattern(60, 60, 60), chain = test::grid_pattern(1, 1, 100'000);
  const GraphPlan plan = make_plan(Graph(grid.pattern(), Rows::kLower), {.workers = 4});
  EXPECT_EQ(plan.workers, 4);
  EXPECT_LT(plan.waits.size(), 1000);
  EXPECT_GT(plan.names.size(), 8 * plan.fronts.size());
  EXPECT_TRUE(make_plan(Graph(chain.pattern(), Rows::kForward), {.workers = 4}).is_serial());
}

TEST(Graph, ReportsACycleOrLagsItsLightestEdge) {
  const std::vector<Edge> edges = {{4, 0}, {0, 1}, {1, 2, 0.1F}, {2, 3}, {3, 1}, {2, 5}, {5, 3}};
  try {
    const Graph graph(6, edges);
    ADD_FAILURE();
  } catch (const Cycle& cycle) {
    EXPECT_EQ(cycle.nodes, (std::vector{1, 3, 2}));
  }
  const Graph graph(6, edges, Cycles::kLag);
  ASSERT_EQ(graph.lagged().size(), 1);
  EXPECT_EQ(std::pair(graph.lagged()[0].from, graph.lagged()[0].to), std::pair(1, 2));
}

TEST(Graph, FollowsADirectionThroughAMesh) {
  // Three cells in a row.
  const std::vector<int> starts = {0, 2, 4, 6}, neighbours = {-1, 1, 0, 2, 1, -1};
  const std::vector<Vector3> normals = {{-1, 0, 0}, {1, 0, 0}, {-1, 0, 0}, {1, 0, 0}, {-1, 0, 0}, {1, 0, 0}},
                             ways = {{-0.6, 0.8, 0}};
  std::vector<int> order;
  sweep(reference, Graph({starts, neighbours, normals}, ways), [&](int cell) { order.push_back(cell); });
  EXPECT_EQ(order, (std::vector{2, 1, 0}));
}

TEST(Graph, RefusesIndicesOutOfRange) {
  const std::vector<int> starts = {0, 1, 2}, columns = {0, 2}, falling = {0, 2, 1};
  EXPECT_THROW(Graph({starts, columns}, Rows::kLower), std::invalid_argument);
  EXPECT_THROW(Graph({falling, starts}, Rows::kLower), std::invalid_argument);
  EXPECT_THROW(Graph(2, std::vector<Edge>{{0, 2}}), std::invalid_argument);
}

}  // namespace
}  // namespace swell
