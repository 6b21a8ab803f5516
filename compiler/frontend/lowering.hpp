/// Runs a cell symbolically, to turn its statements into a graph of values and a list of accesses:
///
///     int k = i * n + j;                       load  a + 8 * (i * n + j - 1)        -> x
///     if (a[k - 1] > best) best = a[k - 1];    store a + 8 * (i * n + j), x
///     a[k] = a[k - 1];                         best after the cell = max(x, best before it)
#pragma once

#include <clang/AST/Stmt.h>

#include "frontend/structure.hpp"
#include "frontend/surroundings.hpp"
#include "ir/nest.hpp"

namespace swell::frontend {

/// Throws ir::Refusal.
ir::Nest lower_nest(const Surroundings& surroundings, const ir::Directive& directive, const std::vector<Level>& levels);

}  // namespace swell::frontend
