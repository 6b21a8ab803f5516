/// The scalars that the cells assign. Each row works on its own value, kept in swell_rows_<name>, and the rows' values
/// are folded in serial order afterwards, so the result depends on the problem alone.
#pragma once

#include "emit/cell.hpp"

namespace swell::emit {

/// Declares swell_row_count and the arrays. Returns the condition under which they all exist.
std::string allocate_rows(Printer& printer, const Rewrite& rewrite);
void start_rows(Printer& printer, const Rewrite& rewrite);
/// Gives the scalars and the indices their serial values.
void finish_variables(Printer& printer, const Rewrite& rewrite);
void free_rows(Printer& printer, const Rewrite& rewrite);

/// The names of the scalars that have such an array.
std::vector<std::string> folded_names(const Rewrite& rewrite);

/// Declares the scalars anew, with the values at `slot` in the arrays of this prefix; and puts them back.
void load_scalars(Printer& printer, const Rewrite& rewrite, const std::string& prefix, const std::string& slot);
void save_scalars(Printer& printer, const Rewrite& rewrite, const std::string& prefix, const std::string& slot);

/// Private arrays and structs: a copy for each thread, and after the last cell a copy back.
void declare_storage(Printer& printer, const Rewrite& rewrite);
void keep_last_storage(Printer& printer, const Rewrite& rewrite, const std::string& is_last);

}  // namespace swell::emit
