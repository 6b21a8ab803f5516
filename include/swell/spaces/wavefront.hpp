/// The cell form as a stage.
#pragma once

#include "swell/mpi/cells.hpp"
#include "swell/spaces/stage.hpp"

namespace swell::spaces {
namespace detail {

/// Turns a stage's operands into those of a sweep.
template <int N>
struct SweepBinder {
  const Decomposition& decomposition;
  std::span<std::byte* const> addresses;
  int next = 0;
  std::vector<std::unique_ptr<swell::detail::Halo>> halos{};

  template <class T>
  View<T, N> view(const Use<T, N>& use) {
    return {reinterpret_cast<T*>(addresses[next++]), swell::detail::share_of<N>(use.access.array->whole).extent};
  }
  template <class T>
  Variable<T, N> variable(const Use<T, N>& use, long depth) {
    const Storage storage{addresses[next++], use.access.array->whole, sizeof(T)};
    return {*halos.emplace_back(std::make_unique<swell::detail::Halo>(decomposition, depth, storage)), 0};
  }
  auto view(const auto& other) { return other; }
  auto variable(const auto& other, long /*depth*/) { return other; }
};

template <int N>
long depth_of(const swell::Space<N>& cells, const auto& body, const auto&... views) {
  long depth = 0;
  for (const auto& notes : swell::detail::probe<swell::detail::FootprintNotes<N>>(body, views...)) {
    for (const auto& read : notes.footprint.reads) {
      for (int axis = 0; axis < N; ++axis) depth = std::max(depth, std::abs(read[axis] * cells[axis].step));
    }
  }
  return depth;
}

template <int N>
void run_wavefront(const SweepSite& site, const Partition<N>& partition, std::span<const Access> accesses,
                   const swell::Space<N>& cells, const auto& body, const auto&... operands) {
  MakeDeviceCopy make = nullptr;
#ifdef __CUDACC__
  if (is_on_device(site.level)) make = CudaCopy::make;
#endif
  const std::vector<std::byte*> addresses = acquire_shares(partition, accesses, make);
  SweepBinder<N> binder{partition, addresses};
  const auto sweep_on = [&](const auto& executor, const auto& bound) {
    std::apply([&](const auto&... all) { sweep(executor, cells, body, all...); }, bound);
  };
  const std::tuple<decltype(binder.view(operands))...> views{binder.view(operands)...};
#ifdef __CUDACC__
  if (make) return sweep_on(device_of(site.ranks), views);
#endif
  const Cpu cpu{.threads = site.threads, .name = site.name.c_str()};
  if (site.ranks.size() == 1) return sweep_on(cpu, views);
  const long depth = std::apply([&](const auto&... all) { return depth_of(cells, body, all...); }, views);
  binder.next = 0;
  sweep_on(Mpi{partition, cpu},
           std::tuple<decltype(binder.variable(operands, depth))...>{binder.variable(operands, depth)...});
}

}  // namespace detail

/// Runs the cell form (see swell::sweep) where the space is mapped. The operands are whole arrays of one size,
/// reductions and `indices`. The sweep makes its own tiles, and ranks take equal runs of axis 0, so the space needs no
/// cuts.
template <int N, std::copy_constructible Body, class T, class... Operand>
Step wavefront(const Space& space, const swell::Space<N>& cells, Body body, const Use<T, N>& first,
               const Operand&... operands) {
  std::vector accesses{first.access};
  (detail::add_access(accesses, operands), ...);
  const detail::SweepSite site = detail::sweep_site(space, accesses);
#ifndef __CUDACC__
  if (is_on_device(site.level)) detail::require_device(space, -1);
#endif
  Place<N> ranks;
  ranks.fill(1), ranks[0] = 0;
  const Partition<N> partition(site.ranks, swell::detail::share_of<N>(first.access.array->whole).extent, ranks);
  return {[=](detail::Queue& queue) {
    queue.flush();
    detail::run_wavefront(site, partition, accesses, cells, body, first, operands...);
  }};
}

}  // namespace swell::spaces
