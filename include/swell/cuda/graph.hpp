/// The kernel of the graph form. A block takes a task, and runs its fronts with a barrier after each.
#pragma once

#include "swell/cuda/graph_plan.hpp"
#include "swell/cuda/launch.hpp"

namespace swell::detail {

template <class Body>
struct GraphLaunch {
  ResidentPlan::Arrays plan;
  Body body;
  long* next_ticket;
  long* done;  ///< By task.
};

template <class Body>
__global__ void __launch_bounds__(kFrontThreads) sweep_tasks(const __grid_constant__ GraphLaunch<Body> launch) {
  const ResidentPlan::Arrays& plan = launch.plan;
  const auto thread = static_cast<int>(threadIdx.x);
  for (long task = 0; (task = take_ticket(launch.next_ticket)) < plan.tasks;) {
    for (int k = plan.first_waits[task] + thread; k < plan.first_waits[task + 1]; k += kFrontThreads) {
      long seen = 0;
      await(&launch.done[plan.waits[k]], 1, seen);
    }
    __syncthreads();
    for (int front = plan.first_fronts[task]; front < plan.first_fronts[task + 1]; ++front) {
      for (int k = plan.fronts[front] + thread; k < plan.fronts[front + 1]; k += kFrontThreads)
        run_name(launch.body, plan.names[k], plan.graphs);
      __syncthreads();
    }
    if (thread == 0) publish(&launch.done[task], 1);
  }
}

template <class Body>
void run_graph(const Cuda& cuda, const ResidentPlan& plan, const Body& body) {
  const DeviceBuffer counters(cuda, size_product({1L + plan.arrays().tasks, sizeof(long)}));
  counters.zero();
  long* const first = reinterpret_cast<long*>(counters.data());
  launch(cuda, sweep_tasks<Body>, {plan.arrays(), body, first, first + 1}, plan.arrays().tasks, kFrontThreads, 0);
}

void run_graph(const Cuda& cuda, const GraphPlan& plan, const auto& body) {
  run_graph(cuda, ResidentPlan(cuda, plan), body);
}

}  // namespace swell::detail

namespace swell {

template <detail::GraphBody Body>
void sweep(const Cuda& cuda, const ResidentPlan& plan, const Body& body) {
  detail::require_graph_argument<Body>(plan.arrays().graphs);
  detail::run_graph(cuda, plan, body);
}

}  // namespace swell
