/// What the files of grids and of meshes say in the same way.
#pragma once

#include "swell/io/toml.hpp"
#include "transport/problem.hpp"

namespace swell::transport {

inline constexpr std::string_view kAxisNames[] = {"x", "y", "z"};
inline constexpr std::string_view kSideNames[] = {"x_min", "x_max", "y_min", "y_max", "z_min", "z_max"};

std::vector<double> read_rising(const io::TomlValue& value);
/// Two rising numbers.
std::vector<double> read_range(const io::TomlValue& value);
Side read_side(const io::TomlValue& value, const Problem& problem);

/// -1 if there is none of this name.
int find_material(const Problem& problem, const std::string& name);
/// A region without its cells. `material` is the value that names its material.
Region read_contents(const io::TomlValue& table, const io::TomlValue& material, const Problem& problem);

}  // namespace swell::transport
