#pragma once

#include <functional>
#include <memory>

#include "swell/machine/machine.hpp"

struct hwloc_topology;

namespace swell::survey {

/// The part of the node that this process may use, as hwloc sees it.
class Topology {
 public:
  Topology();

  /// Sets the counts, capacities and widths from the node to the lanes. Where units differ, the first stands for all.
  void describe(Machine& machine) const;
  /// Calls `work(thread)` on so many threads, each bound to a core. The first cores share the most.
  void on_cores(int threads, const std::function<void(int)>& work) const;

 private:
  std::shared_ptr<hwloc_topology> topology_;
};

}  // namespace swell::survey
