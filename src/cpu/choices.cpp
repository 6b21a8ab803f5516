#include "cpu/choices.hpp"

#include <omp.h>

#include <atomic>
#include <cstdio>
#include <cstdlib>
#include <string_view>

#include "cpu/float_mode.hpp"
#include "cpu/rim.hpp"
#include "cpu/strip.hpp"
#include "swell/core/text.hpp"

namespace swell::cpu {
namespace {

bool switched_on(const char* variable) {
  const char* value = std::getenv(variable);
  return value && *value && *value != '0';
}

Shape shape_of(const swell_nest& nest) {
  Shape shape{.rank = nest.rank,
              .coupled = nest.coupled != 0,
              .tile_skew = nest.tile_skew,
              .row_skew = nest.row_skew,
              .order = static_cast<swell_order>(nest.order),
              .cost = nest.cost,
              .latency = nest.latency,
              .row_length = nest.row_length,
              .reach = reach_of(nest),
              .sums = nest.sum_count,
              .bytes = nest.bytes};
  std::copy_n(nest.extent, nest.rank, shape.extent.begin());
  if (const int bytes = nest.lanes ? LaneStrip::vector_bytes(*nest.lanes, this_machine()) : 0) {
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
bool worth_creating_threads(double cycles) {
  constexpr double kCreationWork = 1e6;
  static std::atomic<double> done_alone{0};  // Orders nothing; a lost update only delays the threads.
  const double work = done_alone.load(std::memory_order_relaxed);
  if (work < kCreationWork) done_alone.store(work + cycles, std::memory_order_relaxed);
  return work + cycles >= kCreationWork;
}

}  // namespace

const Settings& settings() {
  static const Settings instance{
      switched_on("SWELL_VERBOSE"), switched_on("SWELL_STRESS"),
      std::hash<std::string_view>()(switched_on("SWELL_SEED") ? std::getenv("SWELL_SEED") : "")};
  return instance;
}

Plan plan_for(const swell_nest& nest) {
  const Shape shape = shape_of(nest);
  if (nest.distance_count > 0) return {.shape = shape, .worthwhile = true, .strip_height = shape.extent[0]};
  return settings().stress ? make_stress_plan(shape)
                           : make_plan(shape, this_machine(), this_mapping().sweep(nest.name));
}

const char* obstacle_to(const swell_nest& nest, const Plan& plan) {
  if (!plan.worthwhile) return "too small or thin to gain";
  if (float_traps_enabled()) return "floating-point traps are enabled";
  // A term is made by adding to -0.0, which must change nothing.
  if (nest.sum_count > 0 && !adds_zero_exactly()) return "the rounding or flush-to-zero mode is not the default";
  return nullptr;
}

// Either one thread or all of them: libgomp destroys the threads that a smaller team leaves out.
int team_size(double cycles, int threads) {
  if (omp_in_parallel()) return 1;
  if (threads > 0) return threads;
  if (settings().stress) return omp_get_max_threads();
  if (!worth_creating_threads(cycles)) return 1;
  const int most = std::min(omp_get_max_threads(), detected_machine().processors);
  return this_mapping().threads > 0 ? std::min(most, this_mapping().threads) : most;
}

int team_size(double cycles, int threads, std::string_view name) {
  const SweepMapping mapping = this_mapping().sweep(name);
  int size = team_size(cycles, threads);
  if (mapping.level && *mapping.level < Level::kCore) size = std::min(size, this_machine().threads_at(*mapping.level));
  return mapping.threads > 0 ? std::min(size, mapping.threads) : size;
}

trace::Sweep announce(const swell_nest& nest, const Plan& plan, int threads) {
  if (settings().verbose) {
    std::fprintf(stderr, "swell: %s: %s; %d thread(s)\n", nest.name,
                 nest.distance_count > 0 ? "shuffled" : to_string(plan).c_str(), threads);
  }
  if (!trace::is_on) return {};
  const Shape& shape = plan.shape;
  return trace::begin_sweep("cells", nest.name,
                            {{"threads", threads},
                             {"rows", shape.extent[0]},
                             {"columns", shape.extent[1]},
                             {"strip", plan.strip_height},
                             {"tile", plan.tile_width},
                             {"skew", shape.tile_skew},
                             {"lead", plan.lead},
                             {"coupled", shape.coupled},
                             {"lanes", plan.on_lanes},
                             {"bytes", nest.bytes}});
}

}  // namespace swell::cpu

int swell_decline(const char* name, const char* reason) {
  if (swell::cpu::settings().verbose) std::fprintf(stderr, "swell: %s: runs as written: %s\n", name, reason);
  const swell::trace::Scope event("serial", swell::trace::is_on ? swell::text_of(name, ": ", reason) : "");
  return 0;
}
