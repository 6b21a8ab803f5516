/// The graph form's plan. Nodes go into *tasks*, of which each worker has one for each step. A node joins the task of
/// the nodes that it needs if that is one task and has room, and otherwise the earliest task of a later step that has.
/// On a grid in natural order that finds the tiles of a pipeline by itself:
///
///     line 0    a a a a b b b b c c        a, b, c are worker 0's steps 1, 2, 3
///     line 1    a a a b b b b c c c
///     line 2    B B B C C C C D D D        B, C, D are worker 1's steps 2, 3, 4
///
/// A task is a series of *fronts*, whose nodes are independent. It waits only for the tasks that it needs, and not
/// even for those if an earlier task of its worker has.
#pragma once

#include <string>

#include "swell/core/graph.hpp"

namespace swell {

struct GraphOptions {
  int workers = 0;  ///< 0 is OpenMP's threads. Any number of threads can run the plan; this many run it best.
  /// What a node takes, and each entry of its row, in cycles.
  int node_cycles = 8, entry_cycles = 1;
  int task_cycles = 32'000;  ///< The most; tasks are smaller if the graph is narrow.
  int lanes = 16;            ///< The nodes that a front should have.
  /// If not empty: for each node, the worker that must run it.
  std::span<const int> owners = {};
  /// If not empty: for each node, its cycles in place of `node_cycles`.
  std::span<const int> cycles = {};
};

struct GraphPlan {
  struct Task {
    int worker, first_front, first_wait;
  };

  int graphs = 1;
  int workers = 1;
  double cycles = 0;
  std::vector<int> names;   ///< In an order in which they can run.
  std::vector<int> fronts;  ///< Where each begins among the names; then the end.
  /// Each after those that it waits for; then one that marks the ends. Empty if the nodes are best run in serial order.
  std::vector<Task> tasks;
  std::vector<int> waits;

  [[nodiscard]] bool is_serial() const { return tasks.empty(); }
  [[nodiscard]] int task_count() const { return is_serial() ? 0 : static_cast<int>(tasks.size()) - 1; }
  [[nodiscard]] std::span<const int> names_of(int task) const {
    const int first = fronts[tasks[task].first_front];
    return std::span(names).subspan(first, fronts[tasks[task + 1].first_front] - first);
  }
};

GraphPlan make_plan(const Graph& graph, const GraphOptions& options = {});

std::string to_string(const GraphPlan& plan);

namespace detail {

/// Calls `body(node)` or `body(graph, node)`.
template <class Body>
constexpr auto run_name(const Body& body, int name, int graphs) {
  if constexpr (std::invocable<const Body&, int, int>) {
    return body(name % graphs, name / graphs);
  } else {
    return body(name);
  }
}

template <class Body>
void require_graph_argument(int graphs) {
  if (!std::invocable<const Body&, int, int> && graphs > 1)
    throw std::invalid_argument("swell: with several graphs, the body must take (graph, node)");
}

}  // namespace detail
}  // namespace swell
