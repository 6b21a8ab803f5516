/// The graph form on threads.
#pragma once

#include "swell/cpu/fetch.hpp"
#include "swell/cpu/team.hpp"
#include "swell/plan/graph_plan.hpp"

namespace swell::detail {

/// Hands a plan's tasks to a team. A thread takes those of some workers in the plan's order, so a team of any size
/// finishes.
class GraphTeam {
 public:
  /// A thread's place.
  struct Cursor {
    int task = -1;
    int thread = 0, threads = 1;
    long began = 0;  ///< For the timeline.
  };

  GraphTeam(const GraphPlan& plan, const Cpu& cpu);
  /// For a parallel region of at most so many threads.
  GraphTeam(const GraphPlan& plan, int threads, const char* name);
  ~GraphTeam();

  /// The threads of the parallel region.
  [[nodiscard]] int size() const;
  /// Finishes the cursor's task, if it has one, and waits until the next may run. False when none is left.
  bool advance(Cursor& cursor);
  /// In a handler: stops the team, which the thread learns from advance().
  void fail();
  /// After the team has stopped: throws what a task threw.
  void finish() const;

 private:
  struct State;
  std::unique_ptr<State> state_;
};

/// Calls `run(task)`. The plan must not be serial.
void run_tasks(const Cpu& cpu, const GraphPlan& plan, const auto& run) {
  GraphTeam team(plan, cpu);
  on_team(team.size(), [&] {
    for (GraphTeam::Cursor cursor; team.advance(cursor);) {
      try {
        run(cursor.task);
      } catch (...) {
        team.fail();
      }
    }
  });
  team.finish();
}

template <class Body>
[[gnu::flatten]] void run_names(std::span<const int> names, int graphs, const Body& given) {
  const Body body = given;  // A copy, which the body's stores cannot change.
  for (std::size_t place = 0; place < names.size(); ++place) {
    if constexpr (requires { body.prefetch(0, 0, Fetch{}); }) {
      constexpr std::size_t kLead = 8;
      const auto announce = [&](std::size_t later, Fetch fetch) {
        if (later < names.size()) body.prefetch(names[later] % graphs, names[later] / graphs, fetch);
      };
      announce(place + 2 * kLead, {false}), announce(place + kLead, {true});
    }
    run_name(body, names[place], graphs);
  }
}

void run_graph(const Cpu& cpu, const GraphPlan& plan, const auto& body) {
  if (plan.is_serial()) return run_names(plan.names, plan.graphs, body);
  run_tasks(cpu, plan, [&](int task) { run_names(plan.names_of(task), plan.graphs, body); });
}

}  // namespace swell::detail
