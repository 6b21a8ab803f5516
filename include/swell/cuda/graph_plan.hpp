/// The graph form's plan for a GPU. This header needs no CUDA compiler.
#pragma once

#include "swell/cuda/cuda.hpp"
#include "swell/plan/graph_plan.hpp"

namespace swell {

/// A worker is a block of threads, which runs a front at once.
inline constexpr int kFrontThreads = 128;

/// The same options, with workers and fronts for a device.
inline GraphOptions options_for(const Cuda& cuda, GraphOptions options = {}) {
  constexpr int kBlocksOnEach = 2, kFrontsInTask = 16;
  options.workers = kBlocksOnEach * properties_of(cuda).multiprocessors;
  options.lanes = kFrontThreads;
  options.task_cycles =
      kFrontsInTask * kFrontThreads * std::min(options.node_cycles + 4 * options.entry_cycles, 1 << 16);
  return options;
}

/// A plan's copy on a device, which stays there between sweeps.
class ResidentPlan {
 public:
  /// The kernel's view. A serial plan is one task of fronts that have one node each.
  struct Arrays {
    const int *names, *fronts, *first_fronts, *waits, *first_waits;
    int tasks, graphs;
  };

  ResidentPlan(const Cuda& cuda, const GraphPlan& plan);

  [[nodiscard]] const Arrays& arrays() const { return arrays_; }

 private:
  DeviceBuffer buffer_;
  Arrays arrays_{};
};

}  // namespace swell
