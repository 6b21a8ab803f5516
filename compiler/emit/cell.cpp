#include "emit/cell.hpp"

#include <algorithm>

#include "emit/folds.hpp"

namespace swell::emit {
namespace {

std::string index_at(const ir::Loop& loop, int axis, const std::string& iteration) {
  return fmt::format("({})(swell_first{} + {} * {}L)", loop.type_name, axis, iteration, loop.step);
}

void declare_indices(Printer& printer, const Rewrite& rewrite, int count) {
  for (int axis = 0; axis < count; ++axis) {
    const ir::Loop& loop = rewrite.nest.loops[axis];
    printer.line("{} {} = {};", loop.type_name, loop.site.text, index_at(loop, axis, fmt::format("swell_x{}", axis)));
  }
}

// `continue` in the body ends the cell.
void print_body(Printer& printer, const Rewrite& rewrite, const std::string& is_last) {
  printer.line("do");
  printer.verbatim(rewrite.nest.body.site, rewrite.body);
  printer.line("while (0);");
  keep_last_storage(printer, rewrite, is_last);
}

std::string last_before(int axes) {
  std::string condition = "1";
  for (int axis = 0; axis < axes; ++axis) condition += fmt::format(" && swell_x{0} == swell_n{0} - 1", axis);
  return condition;
}

}  // namespace

long cells_per_row(const ir::Nest& nest) {
  return std::clamp(16384 / nest.cost / (nest.has_inner_loop ? 1024 : 1), 1L, 1024L);
}

void open_team(Printer& printer, const Rewrite& rewrite, const std::string& clauses) {
  const std::vector<std::string>& copied = rewrite.nest.read_only;
  for (const std::string& macro : rewrite.unit.clashing_macros) {
    printer.line("#pragma push_macro(\"{}\")", macro);
    printer.line("#undef {}", macro);
  }
  printer.line("#pragma omp parallel{}{}", clauses,
               copied.empty() ? "" : fmt::format(" firstprivate({})", fmt::join(copied, ", ")));
  printer.open("");
  for (const std::string& macro : rewrite.unit.clashing_macros) printer.line("#pragma pop_macro(\"{}\")", macro);
  declare_storage(printer, rewrite);
}

void print_row(Printer& printer, const Rewrite& rewrite, const std::string& row) {
  const int axis = rewrite.rank() - 1;
  const ir::Loop& loop = rewrite.nest.loops[axis];
  printer.open("if (swell_begin_at < swell_end_at)");
  declare_indices(printer, rewrite, axis);
  printer.line("{} {} = {};", loop.type_name, loop.site.text, index_at(loop, axis, "swell_begin_at"));
  printer.line("const {} swell_stop = {};", loop.type_name, index_at(loop, axis, "swell_end_at"));
  load_scalars(printer, rewrite, "swell_rows_", row);
  printer.open("for (; {0} {1} swell_stop; {0} = ({2})({0} + {3}))", loop.site.text, loop.step > 0 ? '<' : '>',
               loop.type_name, loop.step);
  print_body(printer, rewrite,
             fmt::format("{} && {} == {}", last_before(axis), loop.site.text,
                         index_at(loop, axis, fmt::format("(swell_n{} - 1)", axis))));
  printer.close();
  save_scalars(printer, rewrite, "swell_rows_", row);
  printer.close();
}

void print_cell(Printer& printer, const Rewrite& rewrite, const std::string& prefix, const std::string& slot) {
  declare_indices(printer, rewrite, rewrite.rank());
  load_scalars(printer, rewrite, prefix, slot);
  print_body(printer, rewrite, last_before(rewrite.rank()));
  save_scalars(printer, rewrite, prefix, slot);
}

std::string row_number(const Rewrite& rewrite, const std::string& last) {
  if (rewrite.rank() <= 2) return last;
  return rewrite.rank() == 3 ? "swell_x0 * swell_n1 + " + last
                             : "(swell_x0 * swell_n1 + swell_x1) * swell_n2 + " + last;
}

}  // namespace swell::emit
