#pragma once

#include <string>

#include "driver/language.hpp"
#include "driver/words.hpp"

namespace swell::driver {

/// The host compiler and the parts of Swell.
struct Toolchain {
  Words host;
  std::string translator;
  std::string include;
  std::string runtime;
};

/// Takes the host from the environment if `host` is empty, and finds the rest from this program's real path. Throws
/// UsageError if this program is itself running as the host.
Toolchain find_toolchain(Wrapper wrapper, Words host);

}  // namespace swell::driver
