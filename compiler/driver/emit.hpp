#pragma once

#include <string>

#include "driver/command_line.hpp"
#include "driver/unit.hpp"

namespace swell::driver {

/// Whether --swell-emit applies to this source.
bool is_emitted(const CommandLine& line, const Argument& source);

std::string emit_path(const CommandLine& line, const Argument& source);

/// Throws UsageError if --swell-emit would overwrite an input or the output, or write one file twice.
void check_emit_paths(const CommandLine& line);

/// Writes the generated source, or the original if there is none, and returns a note for the user.
std::string emit(const CommandLine& line, const Unit& unit);

}  // namespace swell::driver
