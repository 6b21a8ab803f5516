/// The user's body, copied into other loops, and the variables that each thread needs for it. Every target's loops
/// name a cell's iterations swell_x0, swell_x1 and so on, and can rely on swell_n0 and swell_first0 likewise.
#pragma once

#include "emit/printer.hpp"
#include "ir/schedule.hpp"
#include "ir/unit.hpp"

namespace swell::emit {

/// A nest that will be rewritten.
struct Rewrite {
  const ir::Unit& unit;
  const ir::Nest& nest;
  const ir::Schedule& schedule;
  std::string_view body;
  int number;  ///< Tells its names from those of the file's other nests.

  [[nodiscard]] int rank() const { return static_cast<int>(nest.loops.size()); }
};

/// A nest of one loop is run as rows of this many cells.
long cells_per_row(const ir::Nest& nest);

/// Opens a parallel region, and declares each thread's own storage.
void open_team(Printer& printer, const Rewrite& rewrite, const std::string& clauses);

/// Opens the loop over the columns from swell_begin_at up to swell_end_at, in the type of the user's index, and prints
/// the body in it. The other iterations are set; `row` is an expression for the row's number.
void print_row(Printer& printer, const Rewrite& rewrite, const std::string& row);

/// One cell, all of whose iterations are set. `slot` is an expression that picks its row's values among swell_rows_*,
/// or among the arrays of that `prefix`.
void print_cell(Printer& printer, const Rewrite& rewrite, const std::string& prefix, const std::string& slot);

/// The number of the row that swell_x0 and the rest lie in, with `last` in place of the iteration on the row axis.
std::string row_number(const Rewrite& rewrite, const std::string& last);

}  // namespace swell::emit
