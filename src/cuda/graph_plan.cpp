#include "swell/cuda/graph_plan.hpp"

#include <numeric>

namespace swell {

ResidentPlan::ResidentPlan(const Cuda& cuda, const GraphPlan& plan) {
  std::vector<int> fronts = plan.fronts, first_fronts, waits, first_waits, last_of(plan.workers, -1);
  // Blocks take any task, so each must also wait for its worker's last.
  for (int task = 0; task < plan.task_count(); ++task) {
    const GraphPlan::Task& own = plan.tasks[task];
    first_fronts.push_back(own.first_front), first_waits.push_back(static_cast<int>(waits.size()));
    waits.insert(waits.end(), plan.waits.begin() + own.first_wait,
                 plan.waits.begin() + plan.tasks[task + 1].first_wait);
    if (const int last = std::exchange(last_of[own.worker], task); last >= 0) waits.push_back(last);
  }
  if (plan.is_serial()) {
    fronts.resize(plan.names.size() + 1);
    std::iota(fronts.begin(), fronts.end(), 0);
    first_fronts = first_waits = {0};
  }
  first_fronts.push_back(static_cast<int>(fronts.size()) - 1), first_waits.push_back(static_cast<int>(waits.size()));

  buffer_ = DeviceBuffer(cuda, static_cast<long>(sizeof(int) * (plan.names.size() + fronts.size() + waits.size() +
                                                                2 * first_fronts.size())));
  long used = 0;
  const auto upload = [&](std::span<const int> part) {
    const long first = std::exchange(used, used + static_cast<long>(part.size_bytes()));
    if (!part.empty()) buffer_.upload(part.data(), {first, used});
    return reinterpret_cast<const int*>(buffer_.data() + first);
  };
  arrays_ = {upload(plan.names), upload(fronts),      upload(first_fronts),
             upload(waits),      upload(first_waits), static_cast<int>(first_fronts.size()) - 1,
             plan.graphs};
}

}  // namespace swell
