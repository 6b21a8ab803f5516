#pragma once

#include "common/command.hpp"

namespace swell::timeline {

app::Action describe_command(CLI::App& command);

}  // namespace swell::timeline
