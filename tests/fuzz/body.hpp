#pragma once

#include "fuzz/draft.hpp"

namespace swell::fuzz {

/// The statements of the cell, one on each line.
std::vector<std::string> random_body(Draft& draft);

}  // namespace swell::fuzz
