// A sweep from beginning to end: the plan, the team, and each worker's loop.
#include "swell/abi.h"

#include <omp.h>

#include <algorithm>
#include <atomic>
#include <cstdio>
#include <cstdlib>
#include <exception>
#include <memory>
#include <new>
#include <string_view>
#include <vector>

#include "cpu/float_mode.hpp"
#include "cpu/worker.hpp"
#include "swell/plan/cost.hpp"

using swell::Plan;

struct swell_worker {
  swell_worker(swell_sweep& owner, const swell_nest& nest, unsigned long seed);

  swell_sweep& sweep;
  swell::cpu::Worker work;
  swell::cpu::FloatMode own_mode{};
  std::exception_ptr failure;
  char gap[128];  // Keeps the next worker out of these cache lines, without the cost of an aligned allocation.
};

struct swell_sweep {
  swell_sweep(const swell_nest& nest, const Plan& chosen, int team, unsigned long seed)
      : plan(chosen), pipeline(plan, team, nest.spans), needs_caller(!plan.on_lanes || nest.lanes->rim) {
    workers.reserve(team);
    while (std::ssize(workers) < team) workers.emplace_back(*this, nest, seed);
  }

  Plan plan;
  swell::cpu::Pipeline pipeline;
  bool needs_caller;  // To run some of the blocks.
  std::vector<swell_worker> workers;
  std::atomic<int> joined{0};  // A ticket; it orders nothing.
  swell::cpu::FloatMode mode = swell::cpu::current_float_mode();
};

swell_worker::swell_worker(swell_sweep& owner, const swell_nest& nest, unsigned long seed)
    : sweep(owner), work(nest, owner.plan, owner.pipeline, seed) {}

namespace {

bool switched_on(const char* variable) {
  const char* value = std::getenv(variable);
  return value && *value && *value != '0';
}

struct Settings {
  bool verbose = switched_on("SWELL_VERBOSE");
  bool stress = switched_on("SWELL_STRESS");
  unsigned long seed = std::hash<std::string_view>()(switched_on("SWELL_SEED") ? std::getenv("SWELL_SEED") : "");
  int processors = omp_get_num_procs();
};

const Settings& settings() {
  static const Settings instance;
  return instance;
}

swell::Shape shape_of(const swell_nest& nest) {
  swell::Shape shape{.rank = nest.rank,
                     .coupled = nest.coupled != 0,
                     .tile_skew = nest.tile_skew,
                     .row_skew = nest.row_skew,
                     .order = static_cast<swell_order>(nest.order),
                     .cost = nest.cost,
                     .latency = nest.latency,
                     .row_length = nest.row_length,
                     .reach = swell::cpu::reach_of(nest),
                     .sums = nest.sum_count};
  std::copy_n(nest.extent, nest.rank, shape.extent.begin());
  if (const int bytes = nest.lanes ? swell::cpu::LaneStrip::vector_bytes(*nest.lanes, swell::this_machine()) : 0) {
    shape.vector_bytes = bytes;
    shape.lane_by_lane = nest.lanes->lane_by_lane;
    shape.lane_rows = SWELL_STRIP_ROWS(nest.lanes->widest);
    for (int w = 0; w < nest.lanes->window_count; ++w) {
      const swell_window& window = nest.lanes->windows[w];
      if (window.kind != SWELL_GRID) continue;
      // A window whose rows share their memory has few of them in the cache beside its lines.
      shape.step_bytes += SWELL_LINE_LENGTH(nest.lanes->widest) * window.element_size / (window.period > 0 ? 2 : 1);
      constexpr long kPage = 4096, kNearly = 16;
      const long distance = std::abs(window.stride[nest.rank - 2] - nest.row_skew * window.stride[nest.rank - 1]);
      if (!window.rows && distance > kNearly && (distance + kNearly) % kPage <= 2 * kNearly)
        shape.rows_share_sets = true;
    }
  }
  return shape;
}

// Creating the threads takes about as long as this many cycles, so a program does that much work alone first.
bool worth_creating_threads(const swell::Shape& shape) {
  constexpr double kCreationWork = 1e6;
  static std::atomic<double> done_alone{0};  // Orders nothing; a lost update only delays the threads.
  double work = done_alone.load(std::memory_order_relaxed);
  if (work >= kCreationWork) return true;
  work += cell_count(shape) * swell::serial_cycles(shape);
  done_alone.store(work, std::memory_order_relaxed);
  return work >= kCreationWork;
}

Plan plan_for(const swell_nest& nest) {
  const swell::Shape shape = shape_of(nest);
  if (nest.distance_count > 0) return {.shape = shape, .worthwhile = true, .strip_height = shape.extent[0]};
  return settings().stress ? make_stress_plan(shape) : make_plan(shape, swell::this_machine());
}

const char* obstacle_to(const swell_nest& nest, const Plan& plan) {
  if (!plan.worthwhile) return "too small or thin to gain";
  if (swell::cpu::float_traps_enabled()) return "floating-point traps are enabled";
  // A term is made by adding to -0.0, which must change nothing.
  if (nest.sum_count > 0 && !swell::cpu::adds_zero_exactly())
    return "the rounding or flush-to-zero mode is not the default";
  return nullptr;
}

// Either one thread or all of them: libgomp destroys the threads that a smaller team leaves out.
int team_size(const Plan& plan, int threads) {
  if (!plan.threaded || omp_in_parallel()) return 1;
  if (threads > 0) return threads;
  if (settings().stress) return omp_get_max_threads();
  return worth_creating_threads(plan.shape) ? std::min(omp_get_max_threads(), settings().processors) : 1;
}

}  // namespace

int swell_decline(const char* name, const char* reason) {
  if (settings().verbose) std::fprintf(stderr, "swell: %s: runs as written: %s\n", name, reason);
  return 0;
}

swell_sweep* swell_begin(const swell_nest* nest, int threads) {
  const Plan plan = plan_for(*nest);
  const char* obstacle = obstacle_to(*nest, plan);
  if (!obstacle) {
    try {
      auto sweep = std::make_unique<swell_sweep>(*nest, plan, team_size(plan, threads), settings().seed);
      if (settings().verbose) {
        std::fprintf(stderr, "swell: %s: %s; %zu thread(s)\n", nest->name,
                     nest->distance_count > 0 ? "shuffled" : to_string(plan).c_str(), sweep->workers.size());
      }
      return sweep.release();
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
  worker->sweep.pipeline.abandon_from(worker->work.strip());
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
