/// The variables that the nest assigns or declares, as a thread sees them: each piece of a row declares them anew under
/// their own names, with the values that its row has saved.
#pragma once

#include "emit/cell.hpp"

namespace swell::emit {

/// Declares swell_type_<name> for each variable that is saved.
void declare_variable_types(Printer& printer, const Rewrite& rewrite);

void load_outer_scalars(Printer& printer, const Rewrite& rewrite, const Slot& slot);
/// Those that the prologue declares.
void load_row_variables(Printer& printer, const Rewrite& rewrite, const Slot& slot);

enum class Saved {
  kAll,      ///< After the prologue.
  kCarried,  ///< After some cells.
  kResults,  ///< After the epilogue, besides those.
};
void save_scalars(Printer& printer, const Rewrite& rewrite, const Slot& slot, Saved which);

/// Does to the scalars that have closed forms what so many iterations of a loop would.
void advance_scalars(Printer& printer, const Rewrite& rewrite, int axis, const std::string& iterations);

/// Around a cell: each ordered sum starts from nothing, and what it then holds is the cell's term.
void start_terms(Printer& printer, const Rewrite& rewrite);
void keep_terms(Printer& printer, const Rewrite& rewrite, const std::string& column);

/// Private arrays and structs: a copy for each thread, and after the last cell a copy back.
void declare_storage(Printer& printer, const Rewrite& rewrite);
void keep_last_storage(Printer& printer, const Rewrite& rewrite, const std::string& is_last);

std::string address_of(const Rewrite& rewrite, const std::string& name);

/// Calls `visit(scalar, name, role)`.
template <class Visit>
void for_each_scalar(const Rewrite& rewrite, const Visit& visit) {
  for (std::size_t k = 0; k < rewrite.nest.scalars.size(); ++k)
    visit(rewrite.nest.scalars[k], rewrite.nest.scalars[k].name, rewrite.schedule.roles[k]);
}

}  // namespace swell::emit
