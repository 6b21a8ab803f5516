#include <algorithm>

#include "emit/folds.hpp"
#include "emit/targets.hpp"
#include "emit/variables.hpp"

namespace swell::emit {
namespace {

using ir::Window;

std::string listed(const std::vector<ir::Value>& values, Invariants& invariants) {
  std::vector<std::string> parts;
  parts.reserve(values.size());
  for (const ir::Value value : values) parts.push_back(invariants(value));
  return fmt::format("{}", fmt::join(parts, ", "));
}

std::vector<std::string> ordered_sums(const Rewrite& rewrite) {
  std::vector<std::string> names;
  for_each_scalar(rewrite, [&](const ir::Scalar&, const std::string& name, const ir::Role& role) {
    if (role.ordered) names.push_back(name);
  });
  return names;
}

// Of an array that has `row_length` elements for each row of the nest.
std::string strides_by_row(const Rewrite& rewrite, const std::string& row_length, long size, long column_stride) {
  std::string stride = fmt::format("{} * {}L", row_length, size),
              strides = fmt::format("{}, {}", stride, column_stride);
  for (int axis = rewrite.rank() - 2; axis > 0; --axis)
    strides.insert(0, (stride += fmt::format(" * swell_n{}", axis)) + ", ");
  return strides;
}

std::string window_entry(Printer& printer, const Rewrite& rewrite, const Window& window, std::size_t number,
                         Invariants& invariants) {
  constexpr const char* kKinds[] = {"SWELL_GRID", "SWELL_PER_ROW", "SWELL_PER_COLUMN"};
  constexpr const char* kUses[] = {"SWELL_READ", "SWELL_UPDATE", "SWELL_PRODUCE", "SWELL_SPREAD"};
  std::vector<std::string> taps;
  taps.reserve(window.taps.size());
  for (const ir::Tap& tap : window.taps)
    taps.push_back(fmt::format("{{{}, {}, {:d}}}", tap.row, tap.column, tap.certain));
  printer.line("const struct swell_tap swell_taps{}[] = {{{}}};", number, fmt::join(taps, ", "));
  std::string origin = "0", strides, rows = "0";
  long sum = 0;
  if (window.scalar < 0) {
    origin = invariants(window.centre.bytes.origin);
    strides = listed(window.centre.bytes.strides, invariants);
  } else if (const std::string& name = rewrite.nest.scalars[window.scalar].name; window.kind == Window::kPerRow) {
    origin = "swell_rows_" + name;
    strides = strides_by_row(rewrite, "1", window.type.bytes, 0);
  } else {
    const std::vector<std::string> sums = ordered_sums(rewrite);
    sum = 1 + (std::ranges::find(sums, name) - sums.begin());
    strides = strides_by_row(rewrite, fmt::format("SWELL_TERM_PITCH(swell_n{})", rewrite.rank() - 1), window.type.bytes,
                             window.type.bytes);
  }
  if (const int table = window.centre.table; table >= 0) {
    const std::string first = invariants(window.centre.entry.origin),
                      steps = listed(window.centre.entry.strides, invariants);
    printer.line("const struct swell_rows swell_lookup{} = {{swell_table{}, {}, {}, {{{}}}}};", number, table,
                 rewrite.schedule.tables[table].ring.size(), first, steps);
    rows = fmt::format("&swell_lookup{}", number);
  }
  return fmt::format("{{(char*){}, {{{}}}, {}, {}, {}, {}, swell_taps{}, {}, {}, {}}}", origin, strides,
                     window.type.bytes, kKinds[window.kind], kUses[window.use], window.taps.size(), number, rows,
                     window.period, sum);
}

void describe_lanes(Printer& printer, const Rewrite& rewrite, const ir::LanePlan& plan, const Host& host,
                    Invariants& invariants) {
  std::vector<std::string> values = {"1"}, windows, functions;
  for (const ir::Value value : lane_values(rewrite.schedule))
    values.push_back(fmt::format("(swell_{}){}", type_code(value->type), invariants(value)));
  windows.reserve(plan.windows.size());
  for (const Window& window : plan.windows)
    windows.push_back(window_entry(printer, rewrite, window, windows.size(), invariants));
  for (const int width : {16, 32, 64}) {
    functions.push_back(
        std::ranges::count(host.vector_widths, width) ? fmt::format("swell_lanes_{}_{}", rewrite.number, width) : "0");
  }
  printer.line("const struct swell_values_{} swell_given = {{{}}};", rewrite.number, fmt::join(values, ", "));
  if (!windows.empty()) {
    printer.open("const struct swell_window swell_windows[] =");
    for (const std::string& window : windows) printer.line("{},", window);
    printer.close(";");
  }
  if (plan.rim) {
    printer.line("const struct swell_rim swell_border = {{{}, {}, {}, {}}};", plan.rim->top, plan.rim->bottom,
                 plan.rim->left, plan.rim->right);
  }
  printer.line("const struct swell_lanes swell_vectors = {{{{{}}}, {}, {}, {}, {}, {}, &swell_given, {}}};",
               fmt::join(functions, ", "), plan.widest, plan.margin, plan.lane_by_lane, windows.size(),
               windows.empty() ? "0" : "swell_windows", plan.rim ? "&swell_border" : "0");
}

void describe_nest(Printer& printer, const Rewrite& rewrite, bool on_lanes, const std::string& bytes) {
  const ir::Schedule& schedule = rewrite.schedule;
  std::vector<std::string> extent;
  extent.reserve(rewrite.rank());
  for (int axis = 0; axis < rewrite.rank(); ++axis) extent.push_back(fmt::format("swell_n{}", axis));
  if (rewrite.rank() == 1) extent = {"swell_row_count", std::to_string(cells_per_row(rewrite.nest))};
  std::vector<std::string> sums, distances;
  for (const std::string& name : ordered_sums(rewrite))
    sums.push_back(fmt::format("{{&swell_total_{0}, sizeof {0}}}", name));
  if (!sums.empty()) printer.line("const struct swell_sum swell_sums[] = {{{}}};", fmt::join(sums, ", "));
  if (rewrite.shuffled) {
    for (const std::vector<long>& distance : *rewrite.nest.directive.promise)
      distances.push_back(fmt::format("{{{}}}", fmt::join(distance, ", ")));
    printer.line("const int swell_promise[][SWELL_MAX_RANK] = {{{}}};", fmt::join(distances, ", "));
  }
  const std::string rest = fmt::format(
      "{}, {}, {}, {}, {}, {}", schedule.ragged ? "swell_spans, (long)(swell_cells / swell_row_count) + 1" : "0, 0",
      sums.size(), sums.empty() ? "0" : "swell_sums", distances.size(), distances.empty() ? "0" : "swell_promise",
      bytes);
  printer.line("const struct swell_nest swell_what = {{{}, {{{}}}, {:d}, {}, {}, {}, {}, {}, {}, {}, {}}};",
               extent.size(), fmt::join(extent, ", "), schedule.coupled, schedule.tile_skew, schedule.row_skew,
               schedule.diagonal            ? "SWELL_DIAGONAL"
               : schedule.has_row_vectors() ? "SWELL_ROW_VECTORS"
                                            : "SWELL_ROW_MAJOR",
               rewrite.nest.cost, schedule.latency, on_lanes ? "&swell_vectors" : "0", runtime_name(rewrite.nest),
               rest);
}

void print_row_major_block(Printer& printer, const Rewrite& rewrite) {
  const int row_axis = rewrite.rank() - 2;
  printer.open("for (swell_r = 0; swell_r < swell_height; swell_r++)");
  if (row_axis < 0) {
    printer.line("const long swell_from = (swell_row + swell_r) * {} + swell_column;", cells_per_row(rewrite.nest));
  } else {
    printer.line("const long swell_x{} = swell_row + swell_r, swell_from = swell_column - {} * swell_r;", row_axis,
                 rewrite.schedule.row_skew);
  }
  printer.line("const long swell_to = swell_from + swell_steps;");
  print_row(printer, rewrite, row_number(rewrite, "swell_row + swell_r"));
  printer.close();
}

// The rows' values are copied for the block, because those of the next strip lie in the same cache line.
void print_diagonal_block(Printer& printer, const Rewrite& rewrite) {
  Invariants invariants = rewrite.values_at(printer, {}, {});
  const int row_axis = rewrite.rank() - 2, skew = rewrite.schedule.row_skew;
  const std::string row = row_number(rewrite, "swell_row + swell_r");
  std::vector<std::string> copied;
  for_each_scalar(rewrite, [&](const ir::Scalar& scalar, const std::string& name, const ir::Role& role) {
    if (!role.per_row) return;
    if (!scalar.in_cell().is_open())
      return printer.line("swell_type_{0}* const swell_own_{0} = swell_rows_{0} + ({1});", name,
                          row_number(rewrite, "swell_row"));
    printer.line("swell_type_{0} swell_own_{0}[SWELL_DIAGONAL_ROWS];", copied.emplace_back(name));
    printer.line("for (swell_r = 0; swell_r < swell_height; swell_r++) swell_own_{0}[swell_r] = swell_rows_{0}[{1}];",
                 name, row);
  });
  printer.open("for (swell_steps += swell_column; swell_column < swell_steps; swell_column++)");
  for (const ir::Stream& stream : rewrite.schedule.streams) {
    const auto stride = [&](int axis) { return invariants(stream.bytes.strides[axis]); };
    std::string first = fmt::format("{} + swell_row * {}", invariants(stream.bytes.origin), stride(row_axis));
    for (int axis = 0; axis < row_axis; ++axis) first += fmt::format(" + swell_x{} * {}", axis, stride(axis));
    printer.line("swell_prefetch_diagonal({}, {}, {}, swell_column, {:d});", first, stride(row_axis),
                 stride(row_axis + 1), stream.written);
  }
  printer.line("const long swell_end_r = swell_end_row(swell_column, swell_height, {});", skew);
  printer.line("swell_r = swell_first_row(swell_column, swell_n{}, {});", row_axis + 1, skew);
  // The indices move in their own types, so that the host compiler can make pointer increments of the subscripts.
  declare_last_indices(printer, rewrite, "(swell_row + swell_r)", fmt::format("(swell_column - {} * swell_r)", skew));
  printer.open("for (; swell_r < swell_end_r; swell_r++, swell_index{} += {}, swell_index{} -= {})", row_axis,
               rewrite.nest.loops[row_axis].step(), row_axis + 1, skew * rewrite.nest.loops[row_axis + 1].step());
  printer.line("const long swell_x{} = swell_row + swell_r, swell_x{} = swell_column - {} * swell_r;", row_axis,
               row_axis + 1, skew);
  print_cell(printer, rewrite, {"swell_own_", "swell_r"});
  printer.close();
  printer.close();
  for (const std::string& name : copied) {
    printer.line("for (swell_r = 0; swell_r < swell_height; swell_r++) swell_rows_{0}[{1}] = swell_own_{0}[swell_r];",
                 name, row);
  }
}

void print_blocks(Printer& printer, const Rewrite& rewrite) {
  printer.line("const struct swell_block* swell_next;");
  printer.open("while ((swell_next = swell_next_block(swell_self)) != 0)");
  const char* const outer[] = {rewrite.rank() > 2 ? "swell_x0" : "swell_r",
                               rewrite.rank() > 3 ? "swell_x1" : "swell_r"};
  printer.line("long {}{}swell_row, swell_height, swell_column, swell_steps, swell_r;",
               rewrite.rank() > 2 ? "swell_x0, " : "", rewrite.rank() > 3 ? "swell_x1, " : "");
  printer.line("swell_unpack(swell_next, &{}, &{}, &swell_row, &swell_height, &swell_column, &swell_steps);", outer[0],
               outer[1]);
  int sum = 0;
  for (const std::string& name : ordered_sums(rewrite))
    printer.line("const long swell_terms_{} = swell_terms(swell_self, {});", name, sum++);
  rewrite.schedule.diagonal ? print_diagonal_block(printer, rewrite) : print_row_major_block(printer, rewrite);
  printer.close();
}

void print_team(Printer& printer, const Rewrite& rewrite) {
  const bool may_throw = rewrite.nest.may_throw.has_value();
  open_team(printer, rewrite, " num_threads(swell_team_size(swell_run))");
  printer.line("struct swell_worker* const swell_self = swell_join(swell_run);");
  if (may_throw) printer.open("try");
  print_blocks(printer, rewrite);
  if (may_throw) {
    printer.close(" catch (...) {");
    printer.line("swell_fail(swell_self);");
    printer.close();
  }
  printer.close();
}

void describe(Printer& printer, const Rewrite& rewrite, const Host& host, Invariants& invariants) {
  const auto* plan = std::get_if<ir::LanePlan>(&rewrite.schedule.lanes);
  if (plan) describe_lanes(printer, rewrite, *plan, host, invariants);
  for (const ir::Value value : rewrite.fixed_values()) invariants.define(fixed_name(value), value);
  describe_nest(printer, rewrite, plan != nullptr, rewrite.schedule.bytes ? invariants(rewrite.schedule.bytes) : "0");
}

}  // namespace

std::string runtime_name(const ir::Nest& nest) {
  const std::string& file = nest.directive.site.file;
  return quoted(fmt::format("{}:{}", file.substr(file.rfind('/') + 1), nest.directive.site.line));
}

std::vector<ir::Value> cpu_invariants(const Rewrite& rewrite) {
  std::vector<ir::Address> addresses;
  std::vector<ir::Value> values = rewrite.fixed_values();
  if (rewrite.schedule.bytes) values.push_back(rewrite.schedule.bytes);
  if (const auto* plan = std::get_if<ir::LanePlan>(&rewrite.schedule.lanes)) {
    std::ranges::copy(lane_values(rewrite.schedule), std::back_inserter(values));
    for (const Window& window : plan->windows) {
      if (window.scalar < 0) addresses.push_back(window.centre);
    }
  }
  for (const ir::Address& address : addresses) {
    for (const ir::Linear& part : {address.bytes, address.entry}) {
      if (part.origin) values.push_back(part.origin);
      values.insert(values.end(), part.strides.begin(), part.strides.end());
    }
  }
  return values;
}

void print_cpu_sweep(Printer& printer, const Rewrite& rewrite, const Host& host, Invariants& invariants) {
  describe(printer, rewrite, host, invariants);
  printer.line("struct swell_sweep* const swell_run = swell_begin(&swell_what, 0);");
  printer.open("if (swell_run)");
  start_rows(printer, rewrite, invariants);
  printer.open("if (!swell_run_alone(swell_run))");
  print_team(printer, rewrite);
  printer.close();
  if (rewrite.nest.may_throw) {
    printer.open("try");
    printer.line("swell_end(swell_run);");
    printer.close(" catch (...) {");
    free_held(printer, rewrite);
    printer.line("throw;");
    printer.close();
  } else {
    printer.line("swell_end(swell_run);");
  }
  finish_variables(printer, rewrite);
  printer.line("swell_done = 1;");
  printer.close();
}

void print_cpu_share(Printer& printer, const Rewrite& rewrite, const Host& host, Invariants& invariants) {
  describe(printer, rewrite, host, invariants);
  printer.line("struct swell_worker* const swell_self = swell_batch_enter(swell_me, &swell_what);");
  printer.open("if (swell_self)");
  start_rows(printer, rewrite, invariants);
  declare_storage(printer, rewrite);
  print_blocks(printer, rewrite);
  printer.line("swell_done = 1;");
  printer.close();
}

}  // namespace swell::emit
