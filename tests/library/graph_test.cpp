// The graph form: every executor, with any plan, must leave what the serial order leaves.
#include <gtest/gtest.h>

#include "executors.hpp"
#include "graphs.hpp"

namespace swell {
namespace {

std::vector<GraphOptions> some_options([[maybe_unused]] const Parallel& executor) {
  std::vector<GraphOptions> all = {
      {}, {.workers = 2, .node_cycles = 500}, {.workers = 7, .node_cycles = 900, .task_cycles = 9000, .lanes = 1}};
#ifdef __CUDACC__
  all = {options_for(executor), all[2]};
#endif
  return all;
}

/// `run(executor, graph or plan)` returns all that it wrote.
void expect_serial_order(const Graph& graph, const auto& run) {
  const auto expected = run(reference, graph);
  for (const GraphOptions& options : some_options(test::nodes()[0])) {
    const GraphPlan plan = make_plan(graph, options);
    for (const auto& executor : test::nodes()) EXPECT_TRUE(run(executor, plan) == expected) << to_string(plan);
  }
}

void expect_row_hashes(const Graph& graph, const test::Lists& lists, Rows rows) {
  expect_serial_order(graph, [&](const auto& executor, const auto& order) {
    std::vector<unsigned> hashes(graph.names(), 1);
    const auto starts = test::place(executor, std::span(lists.starts)),
               columns = test::place(executor, std::span(lists.columns));
    const auto placed = test::place(executor, std::span(hashes));
    sweep(executor, order, test::HashRow{starts.data(), columns.data(), placed.data(), rows});
    placed.download();
    return hashes;
  });
}

TEST(Graphs, OfPatterns) {
  for (const test::Lists& lists : test::some_patterns()) {
    for (const Rows rows : test::kAllRows) expect_row_hashes(Graph(lists.pattern(), rows), lists, rows);
  }
}

TEST(Graphs, OfEdgesWithCycles) {
  for (const test::Lists& lists : test::some_patterns())
    expect_row_hashes(Graph(lists.pattern().rows(), test::edges_of(lists), Cycles::kLag), lists, Rows::kForward);
}

struct HashBothWays {
  test::HashRow ways[2];
  unsigned* shared;

  SWELL_ANYWHERE void operator()(int graph, int row) const {
    ways[graph](row);
    shared[row] = shared[row] * 31U + ways[graph].hashes[row];
  }
};

TEST(Graphs, RunTogetherInOrder) {
  const test::Lists lists = test::random_pattern(2003, 5, 300);
  const Graph both(std::vector{Graph(lists.pattern(), Rows::kForward), Graph(lists.pattern(), Rows::kUpper)}, true);
  expect_serial_order(both, [&](const auto& executor, const auto& order) {
    std::vector<unsigned> hashes(3 * 2003, 1);
    const auto starts = test::place(executor, std::span(lists.starts)),
               columns = test::place(executor, std::span(lists.columns));
    const auto placed = test::place(executor, std::span(hashes));
    sweep(executor, order,
          HashBothWays{{{starts.data(), columns.data(), placed.data(), Rows::kForward},
                        {starts.data(), columns.data(), placed.data() + 2003, Rows::kUpper}},
                       placed.data() + 2 * 2003});
    placed.download();
    return hashes;
  });
}

#ifndef __CUDACC__
struct Announced {
  int* calls;

  void prefetch(int /*graph*/, int node, Fetch fetch) const {
    calls[node] = 10 * calls[node] + 1 + fetch.is_second;
    fetch(calls + node);
  }
  void operator()(int node) const { calls[node] = 10 * calls[node] + 3; }
};

TEST(Graphs, AnnounceNodesBeforeTheyRun) {
  std::vector<int> calls(5000);
  sweep(make_plan(Graph(5000, {}), {.workers = 2}), Announced{calls.data()});
  // The first nodes of a task come too soon for that.
  EXPECT_GT(std::ranges::count(calls, 123), 4500);
  EXPECT_TRUE(std::ranges::all_of(calls, [](int seen) { return seen == 123 || seen == 23 || seen == 3; }));
}

TEST(Graphs, PassOnAnException) {
  const test::Lists lists = test::grid_pattern(30, 30, 30);
  const GraphPlan plan = make_plan(Graph(lists.pattern(), Rows::kLower), {.workers = 3, .node_cycles = 100});
  EXPECT_THROW(sweep(Cpu{3}, plan,
                     [](int row) {
                       if (row == 9000) throw std::domain_error("no");
                     }),
               std::domain_error);
}
#endif

}  // namespace
}  // namespace swell
