#include <omp.h>

#include <atomic>
#include <cstdio>
#include <mutex>

#include "cpu/choices.hpp"
#include "cpu/float_mode.hpp"
#include "cpu/patience.hpp"
#include "swell/cpu/graph.hpp"

namespace swell::detail {
namespace {

const char* graph_name(const Cpu& cpu) { return cpu.name ? cpu.name : "graph"; }

}  // namespace

struct GraphTeam::State {
  // Alone in its pair of cache lines.
  struct alignas(128) Progress {
    std::atomic<int> task{-1};
  };

  const GraphPlan& plan;
  int size;
  std::vector<Progress> done{static_cast<std::size_t>(size > 1 ? plan.workers : 0)};
  cpu::FloatMode mode = cpu::current_float_mode();
  std::vector<cpu::FloatMode> own_modes{static_cast<std::size_t>(size), mode};
  std::atomic<bool> has_failed{false};  // Orders nothing.
  std::mutex lock{};
  std::exception_ptr failure{};
  trace::Sweep sweep{};

  bool await(int task) {
    // Acquire: pairs with the release in advance().
    for (cpu::Patience patience; done[plan.tasks[task].worker].task.load(std::memory_order_acquire) < task;
         patience.pause()) {
      if (has_failed.load(std::memory_order_relaxed)) return false;
    }
    return true;
  }

  bool find_next(Cursor& cursor) {
    do {
      if (++cursor.task == plan.task_count() || has_failed.load(std::memory_order_relaxed)) return false;
    } while (plan.tasks[cursor.task].worker % cursor.threads != cursor.thread);
    for (int k = plan.tasks[cursor.task].first_wait; k < plan.tasks[cursor.task + 1].first_wait && size > 1; ++k) {
      if (!await(plan.waits[k])) return false;
    }
    if (sweep) cursor.began = trace::now();
    return true;
  }

  // A task also needs the one before it of its worker.
  void record(const Cursor& cursor) const {
    const long end = trace::now();
    const GraphPlan::Task& task = plan.tasks[cursor.task];
    const int first = task.first_wait, count = plan.tasks[cursor.task + 1].first_wait - first;
    trace::record("task", sweep.name, cursor.began, end,
                  {{"sweep", sweep.id},
                   {"task", cursor.task},
                   {"chain", task.worker},
                   {"needs", count > 0 ? plan.waits[first] : -1}});
    for (int k = 1; k < count; ++k)
      trace::record(
          "task", sweep.name, end, end,
          {{"sweep", sweep.id}, {"task", cursor.task}, {"chain", task.worker}, {"needs", plan.waits[first + k]}});
  }
};

GraphTeam::GraphTeam(const GraphPlan& plan, const Cpu& cpu)
    : GraphTeam(plan, plan.workers > 1 ? cpu::team_size(plan.cycles, cpu.threads, graph_name(cpu)) : 1,
                graph_name(cpu)) {}

GraphTeam::GraphTeam(const GraphPlan& plan, int threads, const char* name) : state_(new State{plan, threads}) {
  if (cpu::settings().verbose)
    std::fprintf(stderr, "swell: graph: %s; %d thread(s)\n", to_string(plan).c_str(), size());
  if (trace::is_on) state_->sweep = trace::begin_sweep("graph", name, {{"threads", threads}});
}

GraphTeam::~GraphTeam() = default;

int GraphTeam::size() const { return state_->size; }

bool GraphTeam::advance(Cursor& cursor) {
  State& state = *state_;
  if (state.sweep && cursor.task >= 0) state.record(cursor);
  if (state.size == 1) return state.find_next(cursor);
  if (cursor.task < 0) {
    cursor.thread = omp_get_thread_num(), cursor.threads = omp_get_num_threads();
    state.own_modes[cursor.thread] = cpu::exchange_float_mode(state.mode);
  } else if (!state.has_failed.load(std::memory_order_relaxed)) {
    // Release: the task's writes, and its reads of old values, come before the tasks that wait for it.
    state.done[state.plan.tasks[cursor.task].worker].task.store(cursor.task, std::memory_order_release);
  }
  if (state.find_next(cursor)) return true;
  cpu::exchange_float_mode(state.own_modes[cursor.thread]);
  return false;
}

void GraphTeam::fail() {
  const std::lock_guard guard(state_->lock);
  if (!state_->failure) state_->failure = std::current_exception();
  state_->has_failed.store(true, std::memory_order_relaxed);
}

void GraphTeam::finish() const {
  if (state_->failure) std::rethrow_exception(state_->failure);
}

}  // namespace swell::detail
