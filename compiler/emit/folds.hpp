/// The scalars that the nest assigns. Each row works on its own value, kept in swell_rows_<name>, and the rows' values
/// are folded in serial order afterwards, so the result depends on the problem alone.
#pragma once

#include "emit/cell.hpp"
#include "emit/invariants.hpp"

namespace swell::emit {

/// What the functions below will ask for.
std::vector<ir::Value> fold_invariants(const Rewrite& rewrite);

/// Declares the arrays. Returns the condition under which they all exist.
std::string allocate_rows(Printer& printer, const Rewrite& rewrite);
void start_rows(Printer& printer, const Rewrite& rewrite, Invariants& invariants);
/// Gives the scalars and the indices their serial values.
void finish_variables(Printer& printer, const Rewrite& rewrite);

}  // namespace swell::emit
