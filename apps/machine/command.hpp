#pragma once

#include "common/command.hpp"

namespace swell::survey {

app::Action describe_command(CLI::App& command);

}  // namespace swell::survey
