/// Decides what each scalar that the cells assign is to them. Every row then works on a copy of its own, and the
/// copies are folded in serial order after the nest.
///
///     t = a[k] * 2; a[k] = t;          t is scratch; if it is read later, it keeps the last cell's value
///     if (x > best) best = x;          best is a maximum
///     a[k] += low; low = a[k];         refused: each cell needs the one before
#pragma once

#include "ir/nest.hpp"

namespace swell::passes {

/// One for each of the nest's scalars. Throws ir::Refusal.
std::vector<ir::Fold> classify_scalars(const ir::Nest& nest);

}  // namespace swell::passes
