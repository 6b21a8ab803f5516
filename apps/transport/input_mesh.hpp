#pragma once

#include <filesystem>

#include "swell/io/toml.hpp"
#include "transport/problem.hpp"

namespace swell::transport {

/// Reads the Gmsh file that `mesh.file` names, and the boundary and regions on it. The problem has its materials and
/// settings. Throws io::InputError.
void read_gmsh_problem(const io::TomlValue& root, const std::filesystem::path& folder, Problem& problem);

}  // namespace swell::transport
