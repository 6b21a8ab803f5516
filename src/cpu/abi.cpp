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
#include <optional>
#include <vector>

#include "cpu/blocks.hpp"
#include "cpu/float_mode.hpp"
#include "cpu/pipeline.hpp"
#include "cpu/strip.hpp"
#include "swell/plan/cost.hpp"

using swell::Plan;

struct swell_worker {
  swell_worker() {}  // NOLINT(modernize-use-equals-default): so that a vector of them does not zero the lanes' buffers.

  swell_sweep* sweep = nullptr;
  swell::cpu::Pipeline::Cursor cursor;
  swell::cpu::BlockWalk blocks;
  swell_block block{};
  std::optional<swell::cpu::LaneStrip> lanes;
  swell::cpu::FloatMode own_mode{};
  std::exception_ptr failure;
  char gap[128];  // Keeps the next worker out of these cache lines, without the cost of an aligned allocation.
};

struct swell_sweep {
  swell_sweep(const Plan& chosen, int team) : plan(chosen), pipeline(plan, team), workers(team) {}

  Plan plan;
  swell::cpu::Pipeline pipeline;
  std::vector<swell_worker> workers;
  std::atomic<int> joined{0};  // A ticket; it orders nothing.
  swell::cpu::FloatMode mode = swell::cpu::current_float_mode();
};

namespace {

bool switched_on(const char* variable) {
  const char* value = std::getenv(variable);
  return value && *value && *value != '0';
}

struct Settings {
  bool verbose = switched_on("SWELL_VERBOSE");
  bool stress = switched_on("SWELL_STRESS");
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
                     .latency = nest.latency};
  std::copy_n(nest.extent, nest.rank, shape.extent.begin());
  if (const int bytes = nest.lanes ? swell::cpu::LaneStrip::vector_bytes(*nest.lanes, swell::this_machine()) : 0) {
    shape.vector_bytes = bytes;
    shape.lane_by_lane = nest.lanes->lane_by_lane;
    shape.lane_rows = SWELL_STRIP_ROWS(nest.lanes->widest);
    for (int w = 0; w < nest.lanes->window_count; ++w) {
      const swell_window& window = nest.lanes->windows[w];
      if (window.kind != SWELL_GRID) continue;
      shape.step_bytes += SWELL_LINE_LENGTH(nest.lanes->widest) * window.element_size;
      constexpr long kPage = 4096, kNearly = 16;
      const long distance = std::abs(window.stride[nest.rank - 2] - nest.row_skew * window.stride[nest.rank - 1]);
      if (distance > kNearly && (distance + kNearly) % kPage <= 2 * kNearly) shape.rows_share_sets = true;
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
  double cells = 1;
  for (int axis = 0; axis < shape.rank; ++axis) cells *= static_cast<double>(shape.extent[axis]);
  work += cells * swell::serial_cycles(shape);
  done_alone.store(work, std::memory_order_relaxed);
  return work >= kCreationWork;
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
  const swell::Shape shape = shape_of(*nest);
  const Plan plan = settings().stress ? make_stress_plan(shape) : make_plan(shape, swell::this_machine());
  const char* obstacle = !plan.worthwhile                    ? "too small or thin to gain"
                         : swell::cpu::float_traps_enabled() ? "floating-point traps are enabled"
                                                             : nullptr;
  if (!obstacle) {
    try {
      auto sweep = std::make_unique<swell_sweep>(plan, team_size(plan, threads));
      for (swell_worker& worker : sweep->workers) {
        worker.sweep = sweep.get();
        if (plan.on_lanes) worker.lanes.emplace(*nest->lanes, sweep->plan, swell::this_machine());
      }
      if (settings().verbose) {
        std::fprintf(stderr, "swell: %s: %s; %zu thread(s)\n", nest->name, to_string(plan).c_str(),
                     sweep->workers.size());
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
  swell_sweep& sweep = *worker->sweep;
  for (;;) {
    while (worker->blocks.next(worker->block)) {
      if (!worker->lanes) return &worker->block;
      worker->lanes->run(worker->block);
    }
    if (!sweep.pipeline.advance(worker->cursor)) break;
    worker->blocks = {sweep.plan, worker->cursor.tile};
  }
  swell::cpu::exchange_float_mode(worker->own_mode);
  return nullptr;
}

int swell_run_alone(swell_sweep* sweep) {
  return sweep->plan.on_lanes && sweep->workers.size() == 1 && !swell_next_block(swell_join(sweep));
}

void swell_fail(swell_worker* worker) {
  worker->failure = std::current_exception();
  worker->sweep->pipeline.abandon_from(worker->cursor.tile.strip);
  swell::cpu::exchange_float_mode(worker->own_mode);
}

void swell_end(swell_sweep* sweep) {
  const std::unique_ptr<swell_sweep> owned(sweep);
  const swell_worker* first = nullptr;
  for (const swell_worker& worker : sweep->workers) {
    if (worker.failure && (!first || worker.cursor.tile.strip < first->cursor.tile.strip)) first = &worker;
  }
  if (first) std::rethrow_exception(first->failure);
}
