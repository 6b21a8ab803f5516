#pragma once

#include <vector>

#include "swell/abi.h"
#include "swell/core/probe.hpp"
#include "swell/cpu/block.hpp"
#include "swell/cpu/team.hpp"
#include "swell/plan/windows.hpp"
#include "swell/reference/reference.hpp"

#ifndef __CUDACC__
#include "swell/cpu/lane_function.hpp"
#endif

namespace swell {

#ifdef __CUDACC__
constexpr int kVectorBytes = 0;
#endif

namespace detail {

template <class Operand>
inline constexpr bool kWritesReals = false;
template <std::floating_point T, int N, class Layout>
inline constexpr bool kWritesReals<View<T, N, Layout>> = !std::is_const_v<T>;

/// What a recurrence along the row typically takes, in cycles, since a body's operations cannot be counted.
template <class... Operand>
constexpr long latency_of(long cost) {
  return (kWritesReals<Operand> || ...) ? std::clamp(2 * cost - 12, 14L, 30L) : 4;  // NOLINT(misc-redundant-expression)
}

template <int N>
[[gnu::always_inline]] inline bool worth_planning(const Place<N>& extent, long cost, long latency) {
  double cycles = std::max(SWELL_SERIAL_CYCLES(static_cast<double>(cost), true), static_cast<double>(latency));
  for (const long count : extent) cycles *= static_cast<double>(count);
  return cycles >= SWELL_LEAST_WORK && cycles > 0;
}

/// Runs the nest on a team, with `run(block)` for the blocks that are not on lanes. False if the runtime declined.
template <int N, class Run>
bool run_team(const Cpu& cpu, const Shape& shape, const swell_lanes* lanes, long bytes, const Run& run) {
  swell_nest nest{N,
                  {},
                  shape.coupled,
                  shape.tile_skew,
                  shape.row_skew,
                  shape.order,
                  shape.cost,
                  shape.latency,
                  lanes,
                  cpu.name ? cpu.name : "sweep",
                  nullptr,
                  0,
                  0,
                  nullptr,
                  0,
                  nullptr,
                  bytes};
  std::ranges::copy(shape.extent, nest.extent);
  swell_sweep* const sweep = swell_begin(&nest, cpu.threads);
  if (!sweep) return false;
  on_team(swell_team_size(sweep), [&] {
    swell_worker* const worker = swell_join(sweep);
    try {
      while (const swell_block* block = swell_next_block(worker)) run(*block);
    } catch (...) {
      swell_fail(worker);
    }
  });
  swell_end(sweep);
  return true;
}

template <int N, class Promise, class Body>
void run_promised(const Cpu& cpu, const Space<N>& space, const Promise& promise, const Body& body) {
  constexpr long kUnknownCost = 16;
  const long cost = cpu.cost > 0 ? cpu.cost : kUnknownCost;
  if (worth_planning<N>(space.extent(), cost, cost)) {
    Shape shape = shape_of<N>(space.extent(), cost, cost);
    fit_to_dependences(shape, distances_of<N>(promise));
    const BoundIndices<N> cells{space};
    const auto cell = [&body](const Place<N>& at) { std::apply(body, at); };
    const auto run = [&](const swell_block& block) { run_block<N>(block, shape, space, cell, cells); };
    if (run_team<N>(cpu, shape, nullptr, 0, run)) return;
  }
  run_promised(reference, space, promise, body);
}

template <int kBytes, int N, class Body, class... Operand, std::size_t... k>
[[gnu::noinline]] bool run_planned(const Cpu& cpu, const Space<N>& space, const Body& body, long cost,
                                   std::index_sequence<k...> /*operands*/, const Operand&... operands) {
  const std::tuple<Shared<N, Operand>...> shared{Shared<N, Operand>{space, operands}...};
  auto notes = probe<FootprintNotes<N>>(body, operands...);
  Footprint footprints[] = {located(std::move(notes[k].footprint), std::get<k>(shared))...};
  Description description = describe(shape_of<N>(space.extent(), cost, latency_of<Operand...>(cost)), footprints);
  // A recurrence of integers is quick enough that rows gain nothing from overlapping.
  if (!(kWritesReals<Operand> || ...)) description.shape.order = SWELL_ROW_MAJOR;
  if (description.obstacle) return swell_decline("sweep", description.obstacle);

#ifdef __CUDACC__
  const swell_lanes* const usable_lanes = nullptr;
#else
  using Kernel = LaneKernel<kBytes, N, Body, decltype(Shared<N, Operand>::bound)...>;
  const Kernel kernel{body, {std::get<k>(shared).bound...}, footprints, description.shape.row_skew};
  swell_lanes lanes{
      {},      Kernel::kWidest, 0, 0, static_cast<int>(description.windows.size()), description.windows.data(),
      &kernel, nullptr};
  lanes.run[kBytes / 32] = Kernel::run;
  const swell_lanes* const usable_lanes = description.windows.empty() ? nullptr : &lanes;
#endif
  const auto run = [&](const swell_block& block) {
    run_block<N>(block, description.shape, space, body, std::get<k>(shared).bound...);
  };
  double bytes = 0;
  for (const Footprint& array : footprints) bytes += array.kind == SWELL_GRID ? array.element_size : 0;
  if (!run_team<N>(cpu, description.shape, usable_lanes, between(cell_count(description.shape) * bytes, 0, 1L << 60),
                   run))
    return false;
  (std::get<k>(shared).finish(), ...);
  return true;
}

/// False if the serial loop is to run instead. The plan gets copies, so that the originals can stay in registers.
template <int N, class Body, class... Operand>
[[gnu::always_inline]] inline bool try_operands(const Cpu& cpu, const Space<N>& space, const Body& body, long accesses,
                                                auto numbers, const Operand&... operands) {
  const long cost = cpu.cost > 0 ? cpu.cost : 1 + 2 * accesses;
  return worth_planning<N>(space.extent(), cost, latency_of<Operand...>(cost)) &&
         run_planned<kVectorBytes>(cpu, Space<N>(space), Body(body), cost, numbers, Operand(operands)...);
}

}  // namespace detail
}  // namespace swell
