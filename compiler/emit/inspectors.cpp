#include "emit/inspectors.hpp"

namespace swell::emit {
namespace {

// Opens a loop over the rows. swell_a is the first index and swell_b the end, with the sign that makes them ascend.
void open_rows(Printer& printer, const Rewrite& rewrite) {
  const ir::Ragged& ragged = *rewrite.schedule.ragged;
  const int last = rewrite.rank() - 1;
  Invariants values(printer, {ragged.first, ragged.count});
  printer.open("");
  for (int axis = 0; axis < last; ++axis) {
    printer.line("long swell_x{};", axis);
    printer.open("for (swell_x{0} = 0; swell_x{0} < swell_n{0}; swell_x{0}++)", axis);
    values.give(rewrite.nest.loops[axis].index, rewrite.index_at(axis, fmt::format("swell_x{}", axis)));
  }
  values.define("swell_length", ragged.count);
  values.define("swell_index", ragged.first);
  printer.line("const long swell_a = swell_index * {}L, swell_b = swell_a + (swell_length > 0 ? swell_length : 0);",
               rewrite.nest.loops[last].step());
}

void close_rows(Printer& printer, const Rewrite& rewrite) {
  for (int axis = 0; axis < rewrite.rank(); ++axis) printer.close();
}

void allocate(Printer& printer, const std::string& name, int held, const std::string& count) {
  printer.line("long* const {} = (long*)(swell_held[{}] = swell_obstacle ? 0 : __builtin_calloc({}, sizeof(long)));",
               name, held, count);
  printer.line("if (!swell_obstacle && !{}) swell_obstacle = \"out of memory\";", name);
}

void print_table(Printer& printer, const ir::RowTable& table, std::size_t number, Invariants& invariants) {
  if (!table.ring.empty()) {
    std::vector<std::string> rows;
    rows.reserve(table.ring.size());
    for (const ir::Value row : table.ring) rows.push_back(invariants(row));
    return printer.line("const long swell_table{0}[] = {{{1}}}, swell_entries{0} = {2};", number, fmt::join(rows, ", "),
                        rows.size());
  }
  const std::string parents = table.parent < 0 ? "1" : fmt::format("swell_entries{}", table.parent);
  std::string last_stride = "0", entries = parents, address = invariants(table.origin);
  std::vector<std::pair<std::string, std::string>> ranges;
  for (const auto& [stride, subscripts] : table.dimensions) {
    last_stride = invariants(stride);
    address += fmt::format(" + swell_s{} * {}", ranges.size(), last_stride);
    const auto& [least, greatest] = ranges.emplace_back(invariants(subscripts.least), invariants(subscripts.greatest));
    entries += fmt::format(" * ({1} < {0} ? 0 : {1} - {0} + 1)", least, greatest);
  }
  printer.line("const long swell_entries{} = {};", number, entries);
  allocate(printer, fmt::format("swell_table{}", number), Rewrite::held_for_table(number),
           fmt::format("swell_entries{} + 1", number));
  printer.open("if (!swell_obstacle)");
  printer.line("long swell_k = 0, swell_parent;");
  printer.open("for (swell_parent = 0; swell_parent < {}; swell_parent++)", parents);
  printer.line("const long swell_row = {};",
               table.parent < 0 ? "0" : fmt::format("swell_table{}[swell_parent]", table.parent));
  for (std::size_t d = 0; d + 1 < ranges.size(); ++d) {
    printer.line("long swell_s{};", d);
    printer.open("for (swell_s{0} = {1}; swell_s{0} <= {2}; swell_s{0}++)", d, ranges[d].first, ranges[d].second);
  }
  if (ranges.empty()) ranges.emplace_back("0", "0");
  printer.line("const long swell_s{0} = {1}, swell_count = {2} < swell_s{0} ? 0 : {2} - swell_s{0} + 1;",
               ranges.size() - 1, ranges.back().first, ranges.back().second);
  printer.line(
      "if ({} && !swell_read_rows(swell_table{} + swell_k, swell_row + {}, {}, swell_count, {:d})) swell_obstacle = "
      "\"its row pointers cannot be read ahead\";",
      table.parent < 0 ? "1" : "swell_row", number, address, last_stride, table.is_guarded);
  printer.line("swell_k += swell_count;");
  for (std::size_t d = 0; d <= ranges.size(); ++d) printer.close();
}

}  // namespace

// An empty row keeps one column, for its prologue and epilogue.
void print_hull(Printer& printer, const Rewrite& rewrite) {
  const int last = rewrite.rank() - 1;
  printer.line("long swell_low = 1L << 60, swell_high = -swell_low;");
  printer.line("swell_f64 swell_cells = 0;");
  open_rows(printer, rewrite);
  printer.line("if (swell_a < swell_low) swell_low = swell_a;");
  printer.line("if (swell_b + (swell_a == swell_b) > swell_high) swell_high = swell_b + (swell_a == swell_b);");
  printer.line("swell_cells += (swell_f64)(swell_b - swell_a);");
  close_rows(printer, rewrite);
  printer.line("const long swell_first{} = swell_low * {}L;", last, rewrite.nest.loops[last].step());
  printer.line(
      "const long swell_n{} = swell_cells > 0 && swell_low > -(1L << 40) && swell_high < 1L << 40 ? swell_high - "
      "swell_low : 0;",
      last);
}

void print_spans(Printer& printer, const Rewrite& rewrite) {
  allocate(printer, "swell_spans", Rewrite::held_for_spans(), "2 * swell_row_count");
  printer.open("if (!swell_obstacle)");
  printer.line("long* swell_span = swell_spans;");
  open_rows(printer, rewrite);
  printer.line("*swell_span++ = swell_a - swell_low;");
  printer.line("*swell_span++ = swell_b - swell_low;");
  close_rows(printer, rewrite);
  if (rewrite.schedule.ragged->needs_last_row)
    printer.line("if (swell_span[-1] == swell_span[-2]) swell_obstacle = \"the last row is empty\";");
  printer.close();
}

std::vector<ir::Value> table_invariants(const Rewrite& rewrite) {
  std::vector<ir::Value> values;
  for (const ir::RowTable& table : rewrite.schedule.tables) {
    values.insert(values.end(), table.ring.begin(), table.ring.end());
    if (table.origin) values.push_back(table.origin);
    // Twice, so that each gets a variable.
    for (const auto& [stride, subscripts] : table.dimensions)
      values.insert(values.end(),
                    {stride, subscripts.least, subscripts.least, subscripts.greatest, subscripts.greatest});
  }
  for (const ir::Region& region : rewrite.schedule.regions)
    values.insert(values.end(), {region.bytes.least, region.bytes.greatest});
  return values;
}

void print_tables(Printer& printer, const Rewrite& rewrite, Invariants& invariants) {
  for (std::size_t k = 0; k < rewrite.schedule.tables.size(); ++k)
    print_table(printer, rewrite.schedule.tables[k], k, invariants);
  std::vector<std::string> regions;
  for (const ir::Region& region : rewrite.schedule.regions) {
    const std::string least = invariants(region.bytes.least), greatest = invariants(region.bytes.greatest);
    regions.push_back(
        fmt::format("{{{}, {}, {}, {:d}}}",
                    region.table < 0 ? "0, 0" : fmt::format("swell_table{0}, swell_entries{0}", region.table), least,
                    greatest, region.written));
  }
  if (regions.empty()) return;
  printer.open("const struct swell_region swell_regions[] =");
  for (const std::string& region : regions) printer.line("{},", region);
  printer.close(";");
  printer.line(
      "if (!swell_obstacle && !swell_apart(swell_regions, {})) swell_obstacle = \"a row overlaps another row or "
      "array\";",
      regions.size());
}

}  // namespace swell::emit
