/// Gives a closed form to each variable that a loop moves in a regular way:
///
///     for (j = 1; j < n; j++) *p++ = ...               p = p0 + 8 * (j - 1)
///     for (i = 0; ...) { ...; swap(old, now); }        now = i % 2 == 0 ? now0 : old0
#pragma once

#include "ir/nest.hpp"

namespace swell::passes {

void solve_inductions(ir::Nest& nest);

}  // namespace swell::passes
