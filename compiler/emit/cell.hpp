/// The user's body, copied into other loops, and the variables that each thread needs for it. Every target's loops
/// name a cell's iterations swell_x0, swell_x1 and so on, and can rely on swell_n0 and swell_first0 likewise.
#pragma once

#include "emit/invariants.hpp"
#include "emit/printer.hpp"
#include "ir/schedule.hpp"
#include "ir/unit.hpp"

namespace swell::emit {

/// A nest that will be rewritten.
struct Rewrite {
  const ir::Unit& unit;
  const ir::Nest& nest;
  const ir::Schedule& schedule;
  std::string_view text;  ///< Of the file that it stands in.
  const ir::Variant& variant;
  int number;        ///< Tells its names from those of the file's other nests.
  bool shuffled;     ///< To test its promise.
  int vector_bytes;  ///< That the flags allow.

  [[nodiscard]] int rank() const { return nest.rank(); }
  /// The user's text, with the nest's renames.
  [[nodiscard]] std::string text_of(const ir::Excerpt& excerpt) const;
  /// The same, as a statement.
  void copy(Printer& printer, const ir::Excerpt& excerpt) const;
  /// The index on an axis at an iteration.
  [[nodiscard]] std::string index_at(int axis, const std::string& iteration) const;
  /// The invariants that scans and searches are made from. They must be declared by fixed_name() where the nest
  /// begins, because within a row the user's names may mean the row's own variables.
  [[nodiscard]] std::vector<ir::Value> fixed_values() const;
  /// A printer for values of the current row's cell whose last index is given.
  Invariants values_at(Printer& printer, const std::vector<ir::Value>& roots, const std::string& index) const;
  /// The place in swell_held of what is allocated for the rows' spans, a table or a scalar; and of what would follow.
  [[nodiscard]] static int held_for_spans() { return 0; }
  [[nodiscard]] static int held_for_table(std::size_t k) { return static_cast<int>(1 + k); }
  [[nodiscard]] int held_for_scalar(std::size_t k) const { return held_for_table(schedule.tables.size() + k); }
};

/// A nest of one loop is run as rows of this many cells.
long cells_per_row(const ir::Nest& nest);

std::string fixed_name(ir::Value value);

/// Frees what is in swell_held.
void free_held(Printer& printer, const Rewrite& rewrite);

/// Prints an OpenMP directive, safe from the user's macros, and opens the block or the loop that it is for.
void open_directive(Printer& printer, const ir::Unit& unit, const std::string& words, const std::string& head);
/// Opens a parallel region, in which each thread has a copy of some variables.
void open_region(Printer& printer, const ir::Unit& unit, const std::string& clauses,
                 const std::vector<std::string>& copied);
/// Opens one for a nest, and declares each thread's own storage.
void open_team(Printer& printer, const Rewrite& rewrite, const std::string& clauses);

/// Where a row's own values are: element `slot` of the arrays whose names have this prefix.
struct Slot {
  std::string prefix, slot;
};

/// Runs the part of a row that lies from column swell_from up to swell_to, with its prologue and epilogue if they fall
/// there. The other iterations are set, and `row` is an expression for the row's number.
void print_row(Printer& printer, const Rewrite& rewrite, const std::string& row);

/// The same for iteration swell_from of an inspected loop, which is a row of its own. Its index is swell_index0.
void print_iteration(Printer& printer, const Rewrite& rewrite);

/// The same for one column of the box, whose iteration is set too, as is swell_index<axis> for the last two axes.
void print_cell(Printer& printer, const Rewrite& rewrite, const Slot& slot);
/// Declares those two from their iterations.
void declare_last_indices(Printer& printer, const Rewrite& rewrite, const std::string& row, const std::string& column);

/// The number of the row that swell_x0 and the rest lie in, with `last` in place of the iteration on the row axis.
std::string row_number(const Rewrite& rewrite, const std::string& last);

}  // namespace swell::emit
