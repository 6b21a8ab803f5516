#pragma once

#include <optional>
#include <string>
#include <vector>

#include "driver/command_line.hpp"
#include "driver/toolchain.hpp"
#include "driver/unit.hpp"

// The arguments of every step, as pure functions. None of them includes the program's name.
namespace swell::driver {

/// For the host: write its predefined macros to `output`.
Words macro_arguments(const CommandLine& line, const Unit& unit, const std::string& output);

/// For the host: preprocess the source into `output`, and do nothing else.
Words preprocess_arguments(const CommandLine& line, const Unit& unit, const Toolchain& tools,
                           const std::string& output);

/// For the translator.
Words translate_arguments(const CommandLine& line, const Unit& unit, const Toolchain& tools, const std::string& macros,
                          const std::string& output);

/// For the host: write the dependency file of the original source. Empty if the user wants none, or if the compile
/// step can write it.
std::optional<Words> dependency_arguments(const CommandLine& line, const Unit& unit, const Toolchain& tools);

/// For the host: take one source to the user's stage, or to `unit.object` if it has one.
Words compile_arguments(const CommandLine& line, const Unit& unit, const Toolchain& tools);

/// For the host: link, with each unit's object in its source's place.
Words link_arguments(const CommandLine& line, const std::vector<Unit>& units, const Toolchain& tools,
                     bool with_runtime);

}  // namespace swell::driver
