#pragma once

#include "common/command.hpp"

namespace swell::wavebench {

app::Action describe_command(CLI::App& command);

}  // namespace swell::wavebench
