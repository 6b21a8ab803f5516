#include "emit/folds.hpp"
#include "emit/targets.hpp"

namespace swell::emit {
namespace {

// Tiles lie on axes 0 and 1, skewed as in swell/abi.h, and those with the same number run together:
//
//     strip 0    0 1 2 3
//     strip 1    1 2 3 4
//
// Their size does not depend on the team. A row of one must pay for its loop, and all of it for a barrier.
void cut_tiles(Printer& printer, const Rewrite& rewrite) {
  constexpr int kMostOnAxis = 32;
  const auto size = [&](const char* name, int axis, const std::string& least) {
    printer.line("const swell_f64 swell_least_{} = {};", name, least);
    printer.line("long swell_{0} = swell_least_{0} < swell_n{1} ? (long)swell_least_{0} + 1 : swell_n{1};", name, axis);
    printer.line("if (swell_{0} <= (swell_n{1} - 1) / {2}) swell_{0} = (swell_n{1} - 1) / {2} + 1;", name, axis,
                 kMostOnAxis);
  };
  printer.line("const swell_f64 swell_point = swell_work / swell_n0 / swell_n1;");
  size("width", 1, rewrite.schedule.coupled ? "(SWELL_LEAST_WORK) / (32 * swell_point)" : "swell_n1");
  size("height", 0, "(SWELL_LEAST_WORK) / (0.5 * swell_point * swell_width)");
  printer.line("const long swell_strips = (swell_n0 - 1) / swell_height + 1;");
  printer.line("const long swell_waves = {};",
               rewrite.schedule.coupled
                   ? fmt::format("swell_strips + (swell_n1 - 1 + {} * (swell_n0 - 1)) / swell_width",
                                 rewrite.schedule.least_skew)
                   : "1");
}

void print_tile(Printer& printer, const Rewrite& rewrite) {
  const int last = rewrite.rank() - 1;
  printer.line("const long swell_position = (swell_wave - {:d} * swell_strip) * swell_width;",
               rewrite.schedule.coupled);
  for (int axis = 0; axis < last; ++axis) printer.line("long swell_x{};", axis);
  printer.open(
      "for (swell_x0 = swell_strip * swell_height; swell_x0 < (swell_strip + 1) * swell_height && swell_x0 < swell_n0; "
      "swell_x0++)");
  printer.line("const long swell_left = swell_position - {} * swell_x0;", rewrite.schedule.least_skew);
  printer.line("const long swell_low = swell_left > 0 ? swell_left : 0;");
  printer.line("const long swell_high = swell_left + swell_width < swell_n1 ? swell_left + swell_width : swell_n1;");
  printer.line("if (swell_high <= 0) break;");
  printer.open("{}", last == 1 ? "if (swell_low < swell_high)"
                               : "for (swell_x1 = swell_low; swell_x1 < swell_high; swell_x1++)");
  if (last == 3) printer.open("for (swell_x2 = 0; swell_x2 < swell_n2; swell_x2++)");
  printer.line("const long swell_from = {}, swell_to = {};", last == 1 ? "swell_low" : "0",
               last == 1 ? "swell_high" : fmt::format("swell_n{}", last));
  print_row(printer, rewrite, row_number(rewrite, fmt::format("swell_x{}", last - 1)));
  for (int k = 0; k < 2 + (last == 3); ++k) printer.close();
}

// A strip stays with one thread, which has its rows in the cache.
void print_waves(Printer& printer, const Rewrite& rewrite) {
  printer.line("long swell_wave, swell_strip;");
  printer.open("for (swell_wave = 0; swell_wave < swell_waves; swell_wave++)");
  open_directive(printer, rewrite.unit, "for schedule(static, 1)",
                 "for (swell_strip = 0; swell_strip < swell_strips; swell_strip++)");
  print_tile(printer, rewrite);
  printer.close();
  printer.close();
}

}  // namespace

void print_independent_rows(Printer& printer, const Rewrite& rewrite, const std::string& counter) {
  printer.open("for ({0} = 0; {0} < swell_row_count; {0}++)", counter);
  printer.line("const long swell_from = {0} * {1}, swell_to = swell_from + {1};", counter, cells_per_row(rewrite.nest));
  print_row(printer, rewrite, counter);
  printer.close();
}

void print_openmp_sweep(Printer& printer, const Rewrite& rewrite, Invariants& invariants) {
  if (rewrite.rank() > 1) cut_tiles(printer, rewrite);
  // There must be enough to wake a team for, and the waves must be much shorter than the whole.
  printer.open(
      "if (swell_work >= 16.0 * (SWELL_LEAST_WORK){})",
      rewrite.rank() > 1 ? " && 1.5 * swell_point * swell_width * swell_height * swell_waves <= swell_work" : "");
  start_rows(printer, rewrite, invariants);
  open_team(printer, rewrite, "");
  if (rewrite.rank() == 1) {
    printer.line("long swell_r;");
    printer.line("#pragma omp for");
    print_independent_rows(printer, rewrite, "swell_r");
  } else {
    print_waves(printer, rewrite);
  }
  printer.close();
  finish_variables(printer, rewrite);
  printer.line("swell_done = 1;");
  printer.close();
}

}  // namespace swell::emit
