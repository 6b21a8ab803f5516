#include "common/memory.hpp"

#include <fmt/core.h>
#include <sys/resource.h>

#include <algorithm>

#include "swell/io/error.hpp"

namespace swell::app {
void require_memory(double bytes, int processes) {
  double limit = static_cast<double>(detected_machine()[Level::kNode].capacity) / processes;
  if (rlimit own{}; getrlimit(RLIMIT_AS, &own) == 0) limit = std::min(limit, static_cast<double>(own.rlim_cur));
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
