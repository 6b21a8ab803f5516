/// The executors that a suite runs on: the GPU's if it is compiled as CUDA, and otherwise the CPU's. With
/// SWELL_TEST_RANKS they run within each rank.
#pragma once

#include <swell/swell.hpp>

namespace swell::test {

/// What Resident is for a device.
template <class T>
struct InPlace {
  std::span<T> host;

  [[nodiscard]] T* data() const { return host.data(); }
  auto operator()(auto field) const { return field; }
  void download() const {}
};

template <class T>
InPlace<T> place(const auto& /*executor*/, std::span<T> host) {
  return {host};
}

#ifdef __CUDACC__

template <class T>
Resident<T> place(const Cuda& cuda, std::span<T> host) {
  return {cuda, host};
}

/// The second has pieces so small that small tests cross every kind of boundary.
inline std::vector<Cuda> nodes() {
  return {{}, {.tuning = {.threads = 64, .shared_bytes = 9000, .publish_steps = 1, .chunk_steps = 5}}};
}

inline Cuda with_another_team(Cuda cuda) { return cuda.tuning.publish_steps += 2, cuda; }

#else

inline std::vector<Cpu> nodes() { return {{.threads = 1, .cost = 1000}, {.threads = 3, .cost = 1000}}; }

inline Cpu with_another_team(Cpu cpu) { return cpu.threads += 1, cpu; }

#endif

/// An executor for one grid, and the cells that this process gets.
template <int N, class Executor>
struct OnGrid {
  Executor executor;
  Share<N> share;
};

template <int N, Executor E>
OnGrid<N, E> on_grid(const E& executor, const Grid<N>& grid, const auto& /*faces*/) {
  return {executor, {{}, grid.extent}};
}

/// Of an array of which each process has filled in its cells, and left the others zero.
template <class T>
std::vector<T> merged(const Executor auto& /*executor*/, std::vector<T> values) {
  return values;
}

}  // namespace swell::test

#ifdef SWELL_TEST_RANKS
#include "../mpi/executors.hpp"
#else
namespace swell::test {
inline auto executors() { return nodes(); }
#ifndef __CUDACC__
inline std::vector<Cpu> cell_executors() { return {{1}, {2}, {5}}; }
#endif
}  // namespace swell::test
#endif
