#pragma once

#include <vector>

#include "fuzz/nest.hpp"

namespace swell::fuzz {

/// A whole program, valid as C and, if its nests are, as C++. For each run of a nest it prints a line that begins
/// with the nest's number and ends with a hash of everything that the nest could change.
std::string program_text(const std::vector<Nest>& nests);

}  // namespace swell::fuzz
