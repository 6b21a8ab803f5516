#pragma once

#include "common/command.hpp"

namespace swell::solve {

app::Action describe_command(CLI::App& command);

}  // namespace swell::solve
