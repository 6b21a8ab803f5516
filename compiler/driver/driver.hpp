#pragma once

#include "driver/language.hpp"

namespace swell::driver {

/// The whole of swellcc or swellc++. Returns the exit status, unless the host compiler takes over the process.
int driver_main(Wrapper wrapper, int argc, char** argv);

}  // namespace swell::driver
