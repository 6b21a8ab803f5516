#include "machine/topology.hpp"

#include <hwloc.h>
#include <omp.h>

#include <stdexcept>
#include <thread>
#include <vector>

#include "swell/core/buffer.hpp"

namespace swell::survey {
namespace {

// OpenMP may have bound this thread to one of its places already.
void restrict_to_affinity(hwloc_topology_t topology) {
  const std::shared_ptr<hwloc_bitmap_s> allowed(hwloc_bitmap_alloc(), hwloc_bitmap_free);
  if (hwloc_get_cpubind(topology, allowed.get(), HWLOC_CPUBIND_PROCESS) != 0) return;
  for (int place = 0; place < omp_get_num_places(); ++place) {
    std::vector<int> processors(omp_get_place_num_procs(place));
    omp_get_place_proc_ids(place, processors.data());
    for (const int processor : processors) hwloc_bitmap_set(allowed.get(), processor);
  }
  hwloc_topology_restrict(topology, allowed.get(), HWLOC_RESTRICT_FLAG_REMOVE_CPULESS);
}

hwloc_obj_type_t core_type(hwloc_topology_t topology) {
  return hwloc_get_nbobjs_by_type(topology, HWLOC_OBJ_CORE) > 0 ? HWLOC_OBJ_CORE : HWLOC_OBJ_PU;
}

}  // namespace

Topology::Topology() {
  hwloc_topology_t topology = nullptr;
  if (hwloc_topology_init(&topology) != 0) throw std::bad_alloc();
  topology_.reset(topology, hwloc_topology_destroy);
  if (hwloc_topology_load(topology) != 0) throw std::runtime_error("hwloc cannot read this machine's topology");
  restrict_to_affinity(topology);
}

void Topology::describe(Machine& machine) const {
  hwloc_topology_t topology = topology_.get();
  const auto count = [&](hwloc_obj_type_t type) { return std::max(hwloc_get_nbobjs_by_type(topology, type), 1); };
  if (const hwloc_obj_t package = hwloc_get_obj_by_type(topology, HWLOC_OBJ_PACKAGE, 0)) {
    if (const char* const model = hwloc_obj_get_info_by_name(package, "CPUModel")) machine.name = model;
  }
  // A quota of time can leave fewer processors than the mask has.
  const int cores = std::min(count(core_type(topology)), machine.processors);
  const int domains = std::min(count(HWLOC_OBJ_NUMANODE), cores);
  const int groups = std::clamp(count(HWLOC_OBJ_L3CACHE), domains, cores) / domains * domains;
  machine[Level::kNuma].count = domains;
  machine[Level::kCache].count = groups / domains;
  machine[Level::kCore].count = cores / groups;
  const auto memory =
      static_cast<long>(hwloc_get_obj_by_type(topology, HWLOC_OBJ_NUMANODE, 0)->attr->numanode.local_memory);
  if (memory > 0) machine[Level::kNuma].capacity = std::min(memory, machine[Level::kNode].capacity);
  for (const auto& [level, type] :
       {std::pair(Level::kCache, HWLOC_OBJ_L3CACHE), std::pair(Level::kCore, HWLOC_OBJ_L2CACHE),
        std::pair(Level::kLanes, HWLOC_OBJ_L1CACHE)}) {
    const hwloc_obj_t cache = hwloc_get_obj_by_type(topology, type, 0);
    if (!cache || cache->attr->cache.size == 0) continue;
    machine[level].capacity = static_cast<long>(cache->attr->cache.size);
    if (level != Level::kLanes && cache->attr->cache.linesize > 0) machine[level].width = cache->attr->cache.linesize;
  }
  machine[Level::kNode].width = machine[Level::kNuma].width = machine[Level::kCache].width;
}

void Topology::on_cores(int threads, const std::function<void(int)>& work) const {
  std::vector<std::jthread> team;
  team.reserve(threads);
  for (int thread = 0; thread < threads; ++thread) {
    team.emplace_back([&, thread] {
      if (const hwloc_obj_t core = hwloc_get_obj_by_type(topology_.get(), core_type(topology_.get()), thread))
        hwloc_set_cpubind(topology_.get(), core->cpuset, HWLOC_CPUBIND_THREAD);
      work(thread);
    });
  }
}

}  // namespace swell::survey
