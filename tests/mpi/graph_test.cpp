#include <gtest/gtest.h>

#include "../library/executors.hpp"
#include "../library/graphs.hpp"

namespace swell {
namespace {

// Twice, so that the second sweep needs the copies that the first has left.
void expect_serial_hashes(const Graph& graph, const test::Lists& lists, Rows rows) {
  for (const int run : {1, 170}) {
    std::vector<int> owners(graph.names());
    for (int node = 0; node < graph.names(); ++node) owners[node] = node / run % test::world().size();
    const RankPlan plan(test::world(), graph, {.task_cycles = 1000, .owners = owners});
    std::vector<unsigned> hashes(graph.names(), 1), expected = hashes;
    for (int turn = 0; turn < 2; ++turn) {
      sweep(plan, test::HashRow{lists.starts.data(), lists.columns.data(), hashes.data(), rows},
            [&](int node) { return std::span(&hashes[node], 1); });
      sweep(reference, graph, test::HashRow{lists.starts.data(), lists.columns.data(), expected.data(), rows});
    }
    long wrong = 0;
    for (int node = 0; node < graph.names(); ++node)
      wrong += owners[node] == test::world().rank() && hashes[node] != expected[node];
    EXPECT_EQ(wrong, 0);
  }
}

TEST(Ranks, SweepGraphs) {
  for (const test::Lists& lists : test::some_patterns()) {
    for (const Rows rows : {Rows::kUpper, Rows::kForward})
      expect_serial_hashes(Graph(lists.pattern(), rows), lists, rows);
    expect_serial_hashes(Graph(lists.pattern().rows(), test::edges_of(lists), Cycles::kLag), lists, Rows::kForward);
  }
}

}  // namespace
}  // namespace swell
