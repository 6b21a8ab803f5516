// A sweep from beginning to end: the plan, the team, and each worker's loop.
#include "swell/abi.h"

#include <atomic>
#include <memory>
#include <new>
#include <vector>

#include "cpu/choices.hpp"
#include "cpu/handle.hpp"
#include "swell/plan/cost.hpp"

using swell::Plan;

struct swell_sweep {
  swell_sweep(const swell_nest& nest, const Plan& chosen, int team)
      : plan(chosen),
        pipeline(plan, team, swell::cpu::announce(nest, plan, team)),
        needs_caller(!plan.on_lanes || nest.lanes->rim) {
    workers.reserve(team);
    while (std::ssize(workers) < team) workers.emplace_back(nest, plan, pipeline);
  }

  Plan plan;
  swell::cpu::Pipeline pipeline;
  bool needs_caller;  // To run some of the blocks.
  std::vector<swell_worker> workers;
  std::atomic<int> joined{0};  // A ticket; it orders nothing.
  swell::cpu::FloatMode mode = swell::cpu::current_float_mode();
};

swell_sweep* swell_begin(const swell_nest* nest, int threads) {
  const Plan plan = swell::cpu::plan_for(*nest);
  const char* obstacle = swell::cpu::obstacle_to(*nest, plan);
  if (!obstacle) {
    try {
      const int team =
          plan.threaded ? swell::cpu::team_size(cell_count(plan.shape) * serial_cycles(plan.shape), threads, nest->name)
                        : 1;
      return new swell_sweep(*nest, plan, team);
    } catch (const std::bad_alloc&) {
      obstacle = "out of memory";
    }
  }
  swell_decline(nest->name, obstacle);
  return nullptr;
}

int swell_team_size(const swell_sweep* sweep) { return static_cast<int>(sweep->workers.size()); }

swell_worker* swell_join(swell_sweep* sweep) {
  swell_worker& worker = sweep->workers[sweep->joined.fetch_add(1, std::memory_order_relaxed)];
  worker.own_mode = swell::cpu::exchange_float_mode(sweep->mode);
  return &worker;
}

const swell_block* swell_next_block(swell_worker* worker) {
  const swell_block* const block = worker->work.next_block();
  if (!block) swell::cpu::exchange_float_mode(worker->own_mode);
  return block;
}

long swell_terms(const swell_worker* worker, int sum) { return worker->work.terms(sum); }

int swell_run_alone(swell_sweep* sweep) {
  return !sweep->needs_caller && sweep->workers.size() == 1 && !swell_next_block(swell_join(sweep));
}

void swell_fail(swell_worker* worker) {
  worker->failure = std::current_exception();
  worker->work.abandon();
  swell::cpu::exchange_float_mode(worker->own_mode);
}

void swell_end(swell_sweep* sweep) {
  const std::unique_ptr<swell_sweep> owned(sweep);
  const swell_worker* first = nullptr;
  for (const swell_worker& worker : sweep->workers) {
    if (worker.failure && (!first || worker.work.strip() < first->work.strip())) first = &worker;
  }
  if (first) std::rethrow_exception(first->failure);
}
