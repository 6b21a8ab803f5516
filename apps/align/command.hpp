#pragma once

#include "common/command.hpp"

namespace swell::align {

app::Action describe_command(CLI::App& command);

}  // namespace swell::align
