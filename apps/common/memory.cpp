#include "common/memory.hpp"

#include <fmt/core.h>
#include <sys/resource.h>
#include <unistd.h>

#include <algorithm>
#include <filesystem>
#include <fstream>

#include "io/error.hpp"

namespace swell::app {
namespace {

// A group is bound by the limits of all groups above it. A file that is absent or says "max" sets none.
double control_group_limit(double limit) {
  std::ifstream groups("/proc/self/cgroup");
  for (std::string line; std::getline(groups, line);) {
    const bool is_unified = line.starts_with("0::");
    if (!is_unified && line.find(":memory:") == std::string::npos) continue;
    const std::filesystem::path root = is_unified ? "/sys/fs/cgroup" : "/sys/fs/cgroup/memory";
    for (auto group = std::filesystem::path(line.substr(line.find(":/") + 1)).relative_path();;
         group = group.parent_path()) {
      double bytes = 0;
      if (std::ifstream(root / group / (is_unified ? "memory.max" : "memory.limit_in_bytes")) >> bytes) {
        limit = std::min(limit, bytes);
      }
      if (group.empty()) break;
    }
  }
  return limit;
}

}  // namespace

void require_memory(double bytes, int processes) {
  double limit = static_cast<double>(sysconf(_SC_PHYS_PAGES)) * static_cast<double>(sysconf(_SC_PAGESIZE)) / processes;
  if (rlimit own{}; getrlimit(RLIMIT_AS, &own) == 0) limit = std::min(limit, static_cast<double>(own.rlim_cur));
  limit = control_group_limit(limit);
  if (bytes > limit) {
    throw io::InputError(fmt::format("the problem needs {:.3g} GB of memory{}, and {:.3g} GB is all there is",
                                     bytes / 1e9, processes > 1 ? " on a rank" : "", limit / 1e9));
  }
}

Cuda require_device(double bytes, const Cuda& cuda) {
  const DeviceProperties device = properties_of(cuda);
  const auto free = static_cast<double>(device.free_bytes);
  if (bytes > free) {
    throw io::InputError(fmt::format("the problem needs {:.3g} GB on the device, and {} has {:.3g} GB free",
                                     bytes / 1e9, device.name, free / 1e9));
  }
  return cuda;
}

}  // namespace swell::app
