/// Finds running sums that are all that keeps a row from being vectorised as it lies:
///
///     sum += pixel[i][j]; table[i][j] = table[i - 1][j] + sum;           the term is pixel[i][j]
#pragma once

#include "passes/windows.hpp"

namespace swell::passes {

/// Empty unless they leave the cells of a row independent, with accesses that suit vectors.
std::vector<ir::Scan> find_scans(const ir::Nest& nest, const Findings& findings);

}  // namespace swell::passes
