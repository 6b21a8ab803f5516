/// The graph form across ranks.
#pragma once

#include "swell/cpu/graph.hpp"
#include "swell/mpi/communicator.hpp"

namespace swell {

/// A rank's part in a graph's plan. Every rank makes it from the same graph and owners, and keeps only its own tasks
/// and messages. A rank is one worker, and so runs on one thread.
class RankPlan {
 public:
  using Place = std::function<std::span<std::byte>(int name)>;

  /// `options.owners` gives the rank of each node, as from a graph partitioner.
  RankPlan(Communicator ranks, const Graph& graph, GraphOptions options);

  [[nodiscard]] int graphs() const { return graphs_; }
  void run(const std::function<void(std::span<const int>)>& work, const Place& place_of) const;

 private:
  /// What one task has written that another rank reads.
  struct Letter {
    int rank;
    int task;  ///< Of this rank: it is sent after that one, or needed before it.
    std::vector<int> names;
  };

  Communicator ranks_;
  int graphs_;
  std::vector<std::vector<int>> tasks_;
  std::vector<Letter> sent_, received_;  ///< In the order of the tasks that write them.
};

/// Runs `body(node)` or `body(graph, node)` on the rank's nodes. `result`, with the same arguments, gives the span that
/// a node writes, for the rank's own nodes and for those that they read. Swell copies it from the one to the other, so
/// that a node reads what it would in one process, provided that the copies were up to date before. They are
/// afterwards.
template <detail::GraphBody Body, detail::GraphBody Result>
void sweep(const RankPlan& plan, const Body& body, const Result& result) {
  detail::require_graph_argument<Body>(plan.graphs()), detail::require_graph_argument<Result>(plan.graphs());
  plan.run([&](std::span<const int> names) { detail::run_names(names, plan.graphs(), body); },
           [&](int name) -> std::span<std::byte> {
             return std::as_writable_bytes(detail::run_name(result, name, plan.graphs()));
           });
}

}  // namespace swell
