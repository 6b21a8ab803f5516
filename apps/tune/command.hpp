#pragma once

#include "common/command.hpp"

namespace swell::tune {

app::Action describe_command(CLI::App& command);

}  // namespace swell::tune
