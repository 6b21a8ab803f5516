/// The loops that look at each row before the nest runs: for its bounds, and for where it lies.
#pragma once

#include "emit/cell.hpp"
#include "emit/invariants.hpp"

namespace swell::emit {

/// Declares the innermost loop's swell_first and swell_n, as the hull of the rows; and swell_cells.
void print_hull(Printer& printer, const Rewrite& rewrite);
/// Declares and fills swell_spans, or sets swell_obstacle.
void print_spans(Printer& printer, const Rewrite& rewrite);

/// What print_tables will ask for.
std::vector<ir::Value> table_invariants(const Rewrite& rewrite);
/// Declares and fills swell_table0 and so on, and sets swell_obstacle unless the rows lie apart.
void print_tables(Printer& printer, const Rewrite& rewrite, Invariants& invariants);

}  // namespace swell::emit
