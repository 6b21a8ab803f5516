/// Decides the tests that only the cells along a plane's border fail, so that the lanes can run without them:
///
///     for (j = 0; j < n; j++) if (j > 0 && j + 1 < n) ...          both hold within a rim of one column on each side
#pragma once

#include "passes/space.hpp"

namespace swell::passes {

struct Interior {
  ir::Nest nest;
  ir::Rim rim;
  std::vector<Assumption> assumptions;
};

/// Empty if there is no such test, or if deciding them would change an address.
std::optional<Interior> find_interior(const ir::Nest& nest, const Space& space);

}  // namespace swell::passes
