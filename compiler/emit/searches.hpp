/// The inner loops that a group of cells shares. The group's part is a loop over lanes for the host to vectorise; each
/// cell then runs its own text, and folds that part in where it would have begun.
#pragma once

#include "emit/cell.hpp"

namespace swell::emit {

/// Before a row's loop over columns.
void declare_searches(Printer& printer, const Rewrite& rewrite);
/// At the top of that loop, whose column is swell_at.
void print_groups(Printer& printer, const Rewrite& rewrite);
/// The cell's text, with the skips.
void print_skipping_body(Printer& printer, const Rewrite& rewrite);

}  // namespace swell::emit
