/// Finds the inner loops that neighbouring cells can share, as in interval dynamic programs:
///
///     for (k = i; k < j; k++) best = max(best, a[i][k] + a[k + 1][j]);
///
/// Cells j0 to j0 + 15 all run k from i up to j0, and read nothing there that they write.
#pragma once

#include "passes/arrays.hpp"

namespace swell::passes {

std::vector<ir::Search> find_searches(const ir::Nest& nest, const Space& space, const Arrays& found);

}  // namespace swell::passes
