#include "emit/cell.hpp"

#include <algorithm>

#include "emit/scans.hpp"
#include "emit/searches.hpp"
#include "emit/variables.hpp"

namespace swell::emit {
namespace {

void declare_index(Printer& printer, const Rewrite& rewrite, int axis, const std::string& iteration) {
  const ir::Loop& loop = rewrite.nest.loops[axis];
  printer.line("{} {} = {};", loop.type_name, loop.site.text, rewrite.index_at(axis, iteration));
}

std::string iteration(int axis) { return fmt::format("swell_x{}", axis); }

bool has_prologue(const ir::Nest& nest) {
  return std::ranges::any_of(nest.loops, [](const ir::Loop& loop) { return !loop.before.empty(); }) ||
         std::ranges::any_of(nest.scalars, &ir::Scalar::is_solved);
}

// What the outer loops have done to a variable by now is made up for where each begins its iteration.
void print_prologue(Printer& printer, const Rewrite& rewrite, const Slot& slot) {
  printer.open("if (swell_from <= swell_row_first && swell_row_first < swell_to)");
  load_outer_scalars(printer, rewrite, slot);
  for (const ir::Loop& loop : rewrite.nest.loops) {
    if (loop.declared_outside) printer.line("{} {};", loop.type_name, loop.site.text);
  }
  for (int axis = 0; axis < rewrite.rank(); ++axis) {
    if (axis > 0) {
      printer.open("");
      declare_index(printer, rewrite, axis - 1, iteration(axis - 1));
      advance_scalars(printer, rewrite, axis - 1, iteration(axis - 1));
    }
    printer.open("");
    for (const ir::Excerpt& text : rewrite.nest.loops[axis].before) rewrite.copy(printer, text);
  }
  save_scalars(printer, rewrite, slot, Saved::kAll);
  for (int k = 0; k < 2 * rewrite.rank(); ++k) printer.close();
}

// `continue` in the body ends the cell.
void print_body(Printer& printer, const Rewrite& rewrite, const std::string& column) {
  const int last = rewrite.rank() - 1;
  start_terms(printer, rewrite);
  printer.open("do");
  print_groups(printer, rewrite);
  print_skipping_body(printer, rewrite);
  printer.close(" while (0);");
  for (const ir::Excerpt& text : rewrite.nest.loops[last].closing) rewrite.copy(printer, text);
  keep_terms(printer, rewrite, column);
  std::string is_last = fmt::format("{} == {} - 1", column, last > 0 ? "swell_row_end" : "swell_n0");
  for (int axis = 0; axis < last; ++axis) is_last += fmt::format(" && swell_x{0} == swell_n{0} - 1", axis);
  keep_last_storage(printer, rewrite, is_last);
}

void print_record_prefetches(Printer& printer, const Rewrite& rewrite) {
  Invariants values = rewrite.values_at(printer, {}, {});
  for (const auto& [first, size] : rewrite.schedule.records) {
    std::string address = values(first.origin);
    for (int axis = 0; axis + 1 < rewrite.rank(); ++axis)
      address += fmt::format(" + swell_x{} * {}", axis, values(first.strides[axis]));
    printer.line("swell_prefetch_record({}, swell_at + 1, {}, {});", address, values(first.strides.back()),
                 values(size));
  }
}

void print_columns(Printer& printer, const Rewrite& rewrite, bool is_single) {
  const int axis = rewrite.rank() - 1;
  const ir::Loop& loop = rewrite.nest.loops[axis];
  printer.open("{}", !is_single || rewrite.schedule.ragged ? "if (swell_begin_at < swell_end_at)" : "");
  if (is_single) {
    printer.line("{} {} = swell_index{};", loop.type_name, loop.site.text, axis);
  } else {
    declare_index(printer, rewrite, axis, "swell_begin_at");
    printer.line("const {} swell_stop = {};", loop.type_name, rewrite.index_at(axis, "swell_end_at"));
    printer.line("long swell_at = swell_begin_at;");
    declare_searches(printer, rewrite);
    // An unsigned index may stop just below zero.
    const char* const test = loop.step() > 0 ? "<" : loop.step() == -1 ? "!=" : ">";
    printer.open("for (; {0} {1} swell_stop; {0} = ({2})({0} + {3}), swell_at++)", loop.site.text, test, loop.type_name,
                 loop.step());
    print_record_prefetches(printer, rewrite);
  }
  print_body(printer, rewrite, is_single ? "swell_begin_at" : "swell_at");
  if (!is_single) printer.close();
  printer.close();
}

void print_piece(Printer& printer, const Rewrite& rewrite, const std::string& row, const Slot& slot, bool is_single) {
  const ir::Nest& nest = rewrite.nest;
  const int last = rewrite.rank() - 1;
  printer.line("const long swell_row_number = {};", row);
  if (rewrite.schedule.ragged) {
    printer.line(
        "const long swell_row_first = swell_spans[2 * swell_row_number], swell_row_end = swell_spans[2 * "
        "swell_row_number + 1];");
  } else {
    printer.line("const long swell_row_first = 0, swell_row_end = swell_n{};", last);
  }
  if (is_single && !rewrite.schedule.ragged) {
    printer.line("const long swell_begin_at = swell_from, swell_end_at = swell_to;");
  } else {
    printer.line("const long swell_begin_at = swell_from > swell_row_first ? swell_from : swell_row_first;");
    printer.line("const long swell_end_at = swell_to < swell_row_end ? swell_to : swell_row_end;");
  }
  if (has_prologue(nest)) print_prologue(printer, rewrite, slot);
  const bool has_epilogue = last > 0 && (has_prologue(nest) || !nest.loops[last - 1].closing.empty());
  printer.line(
      "const int swell_ends = {};",
      has_epilogue
          ? "swell_begin_at == swell_row_first && swell_row_first == swell_row_end ? swell_row_first < swell_to "
            ": swell_begin_at < swell_end_at && swell_end_at == swell_row_end"
          : "0");
  printer.open("if (swell_begin_at < swell_end_at || swell_ends)");
  for (int axis = 0; axis < last - is_single; ++axis) declare_index(printer, rewrite, axis, iteration(axis));
  if (is_single && last > 0)
    printer.line("{} {} = swell_index{};", nest.loops[last - 1].type_name, nest.loops[last - 1].site.text, last - 1);
  printer.open("");
  load_outer_scalars(printer, rewrite, slot);
  load_row_variables(printer, rewrite, slot);
  advance_scalars(printer, rewrite, last, "(swell_begin_at - swell_row_first)");
  if (rewrite.schedule.scans.empty()) {
    print_columns(printer, rewrite, is_single);
  } else {
    print_scanned_columns(printer, rewrite, [&] { print_body(printer, rewrite, "0"); });
  }
  if (has_epilogue) {
    printer.open("if (swell_ends)");
    printer.open("");
    for (const ir::Excerpt& text : nest.loops[last - 1].closing) rewrite.copy(printer, text);
    printer.close();
    save_scalars(printer, rewrite, slot, Saved::kResults);
    printer.close();
  }
  save_scalars(printer, rewrite, slot, Saved::kCarried);
  printer.close();
  printer.close();
}

}  // namespace

std::string Rewrite::text_of(const ir::Excerpt& excerpt) const {
  std::string result;
  std::size_t done = excerpt.begin;
  for (const auto& [begin, rename] : nest.renames) {
    if (begin < done || begin >= excerpt.end) continue;
    result.append(text.substr(done, begin - done)).append(rename.second);
    result.append(std::ranges::count(text.substr(begin, rename.first - begin), '\n'), '\n');
    done = rename.first;
  }
  return result.append(text.substr(done, excerpt.end - done));
}

void Rewrite::copy(Printer& printer, const ir::Excerpt& excerpt) const {
  const std::string statement = text_of(excerpt);
  printer.verbatim(excerpt.site, statement);
  if (!statement.ends_with(';')) printer.line(";");
}

std::vector<ir::Value> Rewrite::fixed_values() const {
  std::vector<ir::Value> roots;
  for (const ir::Search& search : schedule.searches)
    roots.insert(roots.end(), {search.after, search.address, search.begin, search.end});
  for (const ir::Scan& scan : schedule.scans) roots.push_back(scan.term);
  const auto add = [&](const ir::Linear& bytes) {
    roots.push_back(bytes.origin);
    roots.insert(roots.end(), bytes.strides.begin(), bytes.strides.end());
  };
  for (const ir::Stream& stream : schedule.streams) add(stream.bytes);
  for (const ir::Record& record : schedule.records) add(record.first), roots.push_back(record.size);
  std::erase(roots, nullptr);
  const auto is_leaf = [](ir::Value value) {
    return value->invariant || value->op == ir::Op::kOpaque || value->op == ir::Op::kInnerIndex;
  };
  std::vector<ir::Value> values = ir::reachable(roots, is_leaf);
  std::erase_if(values, [](ir::Value value) { return !value->invariant || ir::is_constant(value); });
  return values;
}

Invariants Rewrite::values_at(Printer& printer, const std::vector<ir::Value>& roots, const std::string& index) const {
  Invariants values(printer, roots);
  for (const ir::Value value : fixed_values()) values.give(value, fixed_name(value));
  for (int axis = 0; axis < rank(); ++axis)
    values.give(nest.loops[axis].index, axis + 1 < rank() ? index_at(axis, iteration(axis)) : index);
  return values;
}

std::string Rewrite::index_at(int axis, const std::string& iteration) const {
  return fmt::format("({})(swell_first{} + {} * {}L)", nest.loops[axis].type_name, axis, iteration,
                     nest.loops[axis].step());
}

long cells_per_row(const ir::Nest& nest) {
  return nest.is_inspected ? 1 : std::clamp(16384 / nest.cost / (nest.has_inner_loop ? 1024 : 1), 1L, 1024L);
}

std::string fixed_name(ir::Value value) { return fmt::format("swell_fixed{}", value->id); }

void free_held(Printer& printer, const Rewrite& rewrite) {
  for (int k = 0; k < rewrite.held_for_scalar(rewrite.nest.scalars.size()); ++k)
    printer.line("__builtin_free(swell_held[{}]);", k);
}

void open_directive(Printer& printer, const ir::Unit& unit, const std::string& words, const std::string& head) {
  for (const std::string& macro : unit.clashing_macros) {
    printer.line("#pragma push_macro(\"{}\")", macro);
    printer.line("#undef {}", macro);
  }
  printer.line("#pragma omp {}", words);
  printer.open("{}", head);
  for (const std::string& macro : unit.clashing_macros) printer.line("#pragma pop_macro(\"{}\")", macro);
}

void open_region(Printer& printer, const ir::Unit& unit, const std::string& clauses,
                 const std::vector<std::string>& copied) {
  const std::string copies = copied.empty() ? "" : fmt::format(" firstprivate({})", fmt::join(copied, ", "));
  open_directive(printer, unit, "parallel" + clauses + copies, "");
}

void open_team(Printer& printer, const Rewrite& rewrite, const std::string& clauses) {
  std::vector<std::string> copied = rewrite.nest.read_only;
  for (const ir::Value value : rewrite.fixed_values()) copied.push_back(fixed_name(value));
  open_region(printer, rewrite.unit, clauses, copied);
  declare_storage(printer, rewrite);
}

void print_row(Printer& printer, const Rewrite& rewrite, const std::string& row) {
  print_piece(printer, rewrite, row, {"swell_rows_", "swell_row_number"}, false);
}

void print_iteration(Printer& printer, const Rewrite& rewrite) {
  print_piece(printer, rewrite, "swell_from", {"swell_rows_", "swell_row_number"}, true);
}

void print_cell(Printer& printer, const Rewrite& rewrite, const Slot& slot) {
  printer.line("const long swell_from = swell_x{}, swell_to = swell_from + 1;", rewrite.rank() - 1);
  print_piece(printer, rewrite, row_number(rewrite, iteration(rewrite.rank() - 2)), slot, true);
}

void declare_last_indices(Printer& printer, const Rewrite& rewrite, const std::string& row, const std::string& column) {
  for (const int axis : {rewrite.rank() - 2, rewrite.rank() - 1}) {
    printer.line("{} swell_index{} = {};", rewrite.nest.loops[axis].type_name, axis,
                 rewrite.index_at(axis, axis + 1 < rewrite.rank() ? row : column));
  }
}

std::string row_number(const Rewrite& rewrite, const std::string& last) {
  if (rewrite.rank() <= 2) return last;
  return rewrite.rank() == 3 ? "swell_x0 * swell_n1 + " + last
                             : "(swell_x0 * swell_n1 + swell_x1) * swell_n2 + " + last;
}

}  // namespace swell::emit
