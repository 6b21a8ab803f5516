#pragma once

#include "fuzz/nest.hpp"

namespace swell::fuzz {

/// Like random_nest, but with statements between the loops, ragged and run-time bounds, and separate or shared rows.
Nest random_row_nest(std::uint64_t seed, int number, bool cxx);

}  // namespace swell::fuzz
