#pragma once

#include "driver/command_line.hpp"

namespace swell::driver {

/// Whether an object or static library on the command line may call Swell's runtime. It looks for the names in the
/// raw bytes, which works alike for ELF, archives and both hosts' LTO formats; a false alarm links nothing in.
bool link_inputs_may_need_runtime(const CommandLine& line);

}  // namespace swell::driver
