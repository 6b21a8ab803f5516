/// These throw io::InputError.
#pragma once

#include "common/linear.hpp"

namespace swell::solve {

/// A square matrix with sorted rows, none of them empty, in which entries at one place have been added up. With kLower
/// or kUpper, only that triangle.
app::Matrix read_matrix(const std::string& path, Rows part);

app::Vector read_vector(const std::string& path, long size);

}  // namespace swell::solve
