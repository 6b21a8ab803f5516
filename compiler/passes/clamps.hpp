/// Splits an access whose subscript is clamped, or chosen by a test of the indices, into one for each case:
///
///     x = a[j > 0 ? j - 1 : j]            x = j > 0 ? a[j - 1] : a[j]
#pragma once

#include "ir/nest.hpp"

namespace swell::passes {

void split_clamps(ir::Nest& nest);

}  // namespace swell::passes
