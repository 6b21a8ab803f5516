#include <algorithm>

#include "emit/folds.hpp"
#include "emit/targets.hpp"

namespace swell::emit {
namespace {

using ir::Window;

std::string window_entry(Printer& printer, const Rewrite& rewrite, const Window& window, std::size_t number,
                         Invariants& invariants) {
  constexpr const char* kKinds[] = {"SWELL_GRID", "SWELL_PER_ROW", "SWELL_PER_COLUMN"};
  constexpr const char* kUses[] = {"SWELL_READ", "SWELL_UPDATE", "SWELL_PRODUCE"};
  std::vector<std::string> taps;
  taps.reserve(window.taps.size());
  for (const ir::Tap& tap : window.taps)
    taps.push_back(fmt::format("{{{}, {}, {:d}}}", tap.row, tap.column, tap.certain));
  printer.line("const struct swell_tap swell_taps{}[] = {{{}}};", number, fmt::join(taps, ", "));
  std::string origin;
  std::vector<std::string> strides;
  if (window.scalar < 0) {
    origin = invariants(window.centre.origin);
    for (const ir::Value stride : window.centre.strides) strides.push_back(invariants(stride));
  } else {
    origin = "swell_rows_" + rewrite.nest.scalars[window.scalar].site.text;
    strides = {fmt::format("{}L", window.type.bytes), "0"};
    for (int axis = rewrite.rank() - 2; axis > 0; --axis)
      strides.insert(strides.begin(), fmt::format("{} * swell_n{}", strides[0], axis));
  }
  return fmt::format("{{(char*){}, {{{}}}, {}, {}, {}, {}, swell_taps{}}}", origin, fmt::join(strides, ", "),
                     window.type.bytes, kKinds[window.kind], kUses[window.use], window.taps.size(), number);
}

void describe_lanes(Printer& printer, const Rewrite& rewrite, const ir::LanePlan& plan, const Host& host,
                    Invariants& invariants) {
  std::vector<std::string> values = {"1"}, windows, functions;
  for (const ir::Value value : lane_values(rewrite.nest, rewrite.schedule))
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
  printer.line("const struct swell_lanes swell_vectors = {{{{{}}}, {}, {}, {}, {}, {}, &swell_given}};",
               fmt::join(functions, ", "), plan.widest, plan.margin, plan.lane_by_lane, windows.size(),
               windows.empty() ? "0" : "swell_windows");
}

void describe_nest(Printer& printer, const Rewrite& rewrite, bool on_lanes) {
  const ir::Schedule& schedule = rewrite.schedule;
  std::vector<std::string> extent;
  extent.reserve(rewrite.rank());
  for (int axis = 0; axis < rewrite.rank(); ++axis) extent.push_back(fmt::format("swell_n{}", axis));
  if (rewrite.rank() == 1) extent = {"swell_row_count", std::to_string(cells_per_row(rewrite.nest))};
  printer.line("const struct swell_nest swell_what = {{{}, {{{}}}, {:d}, {}, {}, {}, {}, {}, {}, {}}};", extent.size(),
               fmt::join(extent, ", "), schedule.coupled, schedule.tile_skew, schedule.row_skew,
               schedule.diagonal ? "SWELL_DIAGONAL" : "SWELL_ROW_MAJOR", rewrite.nest.cost, schedule.latency,
               on_lanes ? "&swell_vectors" : "0", runtime_name(rewrite.nest));
}

void print_row_major_block(Printer& printer, const Rewrite& rewrite) {
  const int row_axis = rewrite.rank() - 2;
  printer.open("for (swell_r = 0; swell_r < swell_height; swell_r++)");
  if (row_axis < 0) {
    const long length = cells_per_row(rewrite.nest);
    printer.line("const long swell_begin_at = (swell_row + swell_r) * {} + swell_column;", length);
    printer.line(
        "const long swell_end_at = swell_n0 - swell_begin_at < swell_steps ? swell_n0 : swell_begin_at + swell_steps;");
  } else {
    printer.line("const long swell_x{} = swell_row + swell_r, swell_from = swell_column - {} * swell_r;", row_axis,
                 rewrite.schedule.row_skew);
    printer.line("const long swell_begin_at = swell_from > 0 ? swell_from : 0;");
    printer.line(
        "const long swell_end_at = swell_from + swell_steps < swell_n{0} ? swell_from + swell_steps : swell_n{0};",
        row_axis + 1);
  }
  print_row(printer, rewrite, row_number(rewrite, "swell_row + swell_r"));
  printer.close();
}

// The rows' values are copied for the block, because those of the next strip lie in the same cache line.
void print_diagonal_block(Printer& printer, const Rewrite& rewrite) {
  const int row_axis = rewrite.rank() - 2, skew = rewrite.schedule.row_skew;
  const std::string row = row_number(rewrite, "swell_row + swell_r");
  for (const std::string& name : folded_names(rewrite)) {
    printer.line("swell_type_{0} swell_own_{0}[SWELL_DIAGONAL_ROWS];", name);
    printer.line("for (swell_r = 0; swell_r < swell_height; swell_r++) swell_own_{0}[swell_r] = swell_rows_{0}[{1}];",
                 name, row);
  }
  printer.open("for (swell_steps += swell_column; swell_column < swell_steps; swell_column++)");
  for (std::size_t k = 0; k < rewrite.schedule.streams.size(); ++k) {
    std::string first = fmt::format("swell_stream{}[0] + swell_row * swell_stream{}[{}]", k, k, row_axis + 1);
    for (int axis = 0; axis < row_axis; ++axis)
      first += fmt::format(" + swell_x{} * swell_stream{}[{}]", axis, k, axis + 1);
    printer.line("swell_prefetch_diagonal({0}, swell_stream{1}[{2}], swell_stream{1}[{3}], swell_column);", first, k,
                 row_axis + 1, row_axis + 2);
  }
  printer.line("const long swell_end_at = swell_end_row(swell_column, swell_height, {});", skew);
  printer.open("for (swell_r = swell_first_row(swell_column, swell_n{}, {}); swell_r < swell_end_at; swell_r++)",
               row_axis + 1, skew);
  printer.line("const long swell_x{} = swell_row + swell_r, swell_x{} = swell_column - {} * swell_r;", row_axis,
               row_axis + 1, skew);
  print_cell(printer, rewrite, "swell_own_", "swell_r");
  printer.close();
  printer.close();
  for (const std::string& name : folded_names(rewrite)) {
    printer.line("for (swell_r = 0; swell_r < swell_height; swell_r++) swell_rows_{0}[{1}] = swell_own_{0}[swell_r];",
                 name, row);
  }
}

void print_team(Printer& printer, const Rewrite& rewrite) {
  const bool may_throw = rewrite.nest.may_throw.has_value();
  open_team(printer, rewrite, " num_threads(swell_team_size(swell_run))");
  printer.line("struct swell_worker* const swell_self = swell_join(swell_run);");
  printer.line("const struct swell_block* swell_next;");
  if (may_throw) printer.open("try");
  printer.open("while ((swell_next = swell_next_block(swell_self)) != 0)");
  const char* const outer[] = {rewrite.rank() > 2 ? "swell_x0" : "swell_r",
                               rewrite.rank() > 3 ? "swell_x1" : "swell_r"};
  printer.line("long {}{}swell_row, swell_height, swell_column, swell_steps, swell_r;",
               rewrite.rank() > 2 ? "swell_x0, " : "", rewrite.rank() > 3 ? "swell_x1, " : "");
  printer.line("swell_unpack(swell_next, &{}, &{}, &swell_row, &swell_height, &swell_column, &swell_steps);", outer[0],
               outer[1]);
  rewrite.schedule.diagonal ? print_diagonal_block(printer, rewrite) : print_row_major_block(printer, rewrite);
  printer.close();
  if (may_throw) {
    printer.close(" catch (...) {");
    printer.line("swell_fail(swell_self);");
    printer.close();
  }
  printer.close();
}

}  // namespace

std::string runtime_name(const ir::Nest& nest) {
  const std::string& file = nest.directive.site.file;
  return quoted(fmt::format("{}:{}", file.substr(file.rfind('/') + 1), nest.directive.site.line));
}

std::vector<ir::Value> cpu_invariants(const Rewrite& rewrite) {
  std::vector<ir::Address> addresses = rewrite.schedule.streams;
  std::vector<ir::Value> values;
  if (const auto* plan = std::get_if<ir::LanePlan>(&rewrite.schedule.lanes)) {
    values = lane_values(rewrite.nest, rewrite.schedule);
    for (const Window& window : plan->windows) {
      if (window.scalar < 0) addresses.push_back(window.centre);
    }
  }
  for (const ir::Address& address : addresses) {
    values.push_back(address.origin);
    values.insert(values.end(), address.strides.begin(), address.strides.end());
  }
  return values;
}

void print_cpu_sweep(Printer& printer, const Rewrite& rewrite, const Host& host, Invariants& invariants) {
  const auto* plan = std::get_if<ir::LanePlan>(&rewrite.schedule.lanes);
  if (plan) describe_lanes(printer, rewrite, *plan, host, invariants);
  for (std::size_t k = 0; k < rewrite.schedule.streams.size(); ++k) {
    std::vector<std::string> parts = {invariants(rewrite.schedule.streams[k].origin)};
    for (const ir::Value stride : rewrite.schedule.streams[k].strides) parts.push_back(invariants(stride));
    printer.line("const long swell_stream{}[] = {{{}}};", k, fmt::join(parts, ", "));
  }
  describe_nest(printer, rewrite, plan != nullptr);
  printer.line("struct swell_sweep* const swell_run = swell_begin(&swell_what, 0);");
  printer.open("if (swell_run)");
  start_rows(printer, rewrite);
  printer.open("if (!swell_run_alone(swell_run))");
  print_team(printer, rewrite);
  printer.close();
  if (rewrite.nest.may_throw) {
    printer.open("try");
    printer.line("swell_end(swell_run);");
    printer.close(" catch (...) {");
    free_rows(printer, rewrite);
    printer.line("throw;");
    printer.close();
  } else {
    printer.line("swell_end(swell_run);");
  }
  finish_variables(printer, rewrite);
  printer.line("swell_done = 1;");
  printer.close();
}

}  // namespace swell::emit
