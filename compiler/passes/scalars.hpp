/// Decides what each scalar that the nest assigns is to it. Every row then works on a copy of its own, and the copies
/// are folded in serial order after the nest.
///
///     t = a[k] * 2; a[k] = t;                      t is scratch; if it is read later, it keeps the last cell's value
///     if (x > best) { best = x; where = k; }       best is a maximum, and `where` follows it
///     a[k] += low; low = a[k];                     carried along the row if the row first sets it; otherwise refused
#pragma once

#include "ir/schedule.hpp"

namespace swell::passes {

/// One for each of the nest's scalars. Throws ir::Refusal.
std::vector<ir::Role> classify_scalars(const ir::Nest& nest, bool is_ragged);

}  // namespace swell::passes
