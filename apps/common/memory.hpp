#pragma once

#include "swell/cuda/cuda.hpp"

namespace swell::app {

/// Throws io::InputError if this process could not have so many bytes: the least of the machine's memory, its control
/// group's limit and its own. So many `processes` share the machine.
void require_memory(double bytes, int processes = 1);

/// Returns `cuda`. Throws if there is no such GPU, or if it has not so many bytes free.
Cuda require_device(double bytes, const Cuda& cuda);

}  // namespace swell::app
