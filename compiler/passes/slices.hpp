/// For a loop whose dependences go through index arrays: cuts from its program the two slices of swell/inspect.h.
///
///     s = b[i];                                stores:   note(x + 8 * i);
///     for (k = p[i]; k < p[i + 1]; k++)
///       s -= a[k] * x[c[k]];                   touches:  for (k = index(p + 4 * i); k < index(p + 4 * i + 4); k++)
///     x[i] = s / d[i];                                     note(a + 8 * k), note(x + 8 * index(c + 4 * k)); ...
#pragma once

#include "ir/schedule.hpp"

namespace swell::passes {

/// Empty if the loop has no index arrays, or if its addresses cannot be worked out apart from its arithmetic.
std::optional<ir::Slices> cut_slices(const ir::Nest& nest, const std::vector<ir::Role>& roles);

}  // namespace swell::passes
