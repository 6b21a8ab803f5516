/// A loop that is inspected at run time. swell/inspect.h has the terms.
#pragma once

#include "emit/cell.hpp"

namespace swell::emit {

/// As functions of the file.
void print_slices(Printer& printer, const Rewrite& rewrite);

std::vector<ir::Value> inspection_invariants(const Rewrite& rewrite);
void print_inspected_sweep(Printer& printer, const Rewrite& rewrite, Invariants& invariants);

}  // namespace swell::emit
