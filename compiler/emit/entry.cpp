#include "emit/entry.hpp"

#include "diag/diag.hpp"
#include "emit/folds.hpp"
#include "emit/inspectors.hpp"
#include "emit/targets.hpp"
#include "swell/abi.h"

namespace swell::emit {
namespace {

std::vector<ir::Value> invariants_of(const Rewrite& rewrite, Target target) {
  const ir::Schedule& schedule = rewrite.schedule;
  std::vector<ir::Value> values = target == Target::kCpu ? cpu_invariants(rewrite) : std::vector<ir::Value>{};
  for (const auto& more : {schedule.counts, schedule.firsts, fold_invariants(rewrite), table_invariants(rewrite)})
    values.insert(values.end(), more.begin(), more.end());
  for (const ir::Check& check : schedule.checks) values.push_back(check.holds);
  for (const auto& [depth, condition] : rewrite.variant.conditions) values.push_back(condition);
  return values;
}

double cycles_of(const Rewrite& rewrite) {
  const long latency = rewrite.schedule.latency;
  return std::max(SWELL_SERIAL_CYCLES(static_cast<double>(rewrite.nest.cost), latency > 0),
                  static_cast<double>(latency));
}

// The bounds of an inner loop may be evaluated only if the outer loops reach it. Returns the blocks that it has opened.
int open_if_large(Printer& printer, const Rewrite& rewrite, Invariants& invariants) {
  const ir::Schedule& schedule = rewrite.schedule;
  int blocks = 0;
  std::string cells = "1.0";
  for (int axis = 0; axis <= rewrite.rank(); ++axis) {
    for (const auto& [depth, condition] : rewrite.variant.conditions) {
      if (depth == axis) printer.open("if ({})", invariants(condition));
      blocks += depth == axis;
    }
    if (axis == rewrite.rank()) break;
    if (schedule.ragged && axis + 1 == rewrite.rank()) {
      print_hull(printer, rewrite);
      cells = "swell_cells";
    } else {
      invariants.define(fmt::format("swell_first{}", axis), schedule.firsts[axis]);
      invariants.define(fmt::format("swell_n{}", axis), schedule.counts[axis]);
      cells += fmt::format(" * (swell_f64)swell_n{}", axis);
    }
    printer.open("if (swell_n{} >= {})", axis,
                 schedule.least_counts.contains(axis) ? schedule.least_counts.at(axis) : 1);
  }
  printer.open("if ({})",
               rewrite.shuffled ? "1" : fmt::format("{:#.3g} * {} >= SWELL_LEAST_WORK", cycles_of(rewrite), cells));
  return blocks + rewrite.rank() + 1;
}

void print_checks(Printer& printer, const Rewrite& rewrite, Invariants& invariants) {
  std::string rows =
      rewrite.rank() > 1 ? "swell_n0" : fmt::format("(swell_n0 - 1) / {} + 1", cells_per_row(rewrite.nest));
  for (int axis = 1; axis < rewrite.rank() - 1; ++axis) rows += fmt::format(" * swell_n{}", axis);
  printer.line("const long swell_row_count = {};", rows);
  printer.line("const char* swell_obstacle = 0;");
  for (const ir::Check& check : rewrite.schedule.checks) {
    const std::string holds = invariants(check.holds);
    printer.line("if (!swell_obstacle && !{}) swell_obstacle = {};", holds, quoted(diag::failure_of(check)));
  }
  if (rewrite.schedule.ragged) print_spans(printer, rewrite);
  print_tables(printer, rewrite, invariants);
}

void print_case(Printer& printer, const Rewrite& rewrite, Target target, const Host& host) {
  Invariants invariants(printer, invariants_of(rewrite, target));
  const int blocks = open_if_large(printer, rewrite, invariants);
  printer.line("void* swell_held[{}] = {{0}};", rewrite.held_for_scalar(rewrite.nest.scalars.size()));
  print_checks(printer, rewrite, invariants);
  if (target == Target::kCpu)
    printer.line("if (swell_obstacle) swell_decline({}, swell_obstacle);", runtime_name(rewrite.nest));
  printer.open("if (!swell_obstacle)");
  printer.open("if ({})", allocate_rows(printer, rewrite));
  target == Target::kCpu ? print_cpu_sweep(printer, rewrite, host, invariants)
                         : print_openmp_sweep(printer, rewrite, invariants);
  printer.close();
  printer.close();
  free_held(printer, rewrite);
  for (int k = 0; k < blocks; ++k) printer.close();
}

}  // namespace

void mute_warnings(Printer& printer, const Host& host, bool is_cxx) {
  printer.line("#pragma GCC diagnostic push");
  if (host.is_clang) return printer.line("#pragma clang diagnostic ignored \"-Weverything\"");
  std::vector<const char*> warnings = {"pragmas",
                                       "pedantic",
                                       "shadow",
                                       "shadow=local",
                                       "shadow=compatible-local",
                                       "unused-variable",
                                       "unused-value",
                                       "unused-but-set-variable",
                                       "unused-local-typedefs",
                                       "uninitialized",
                                       "maybe-uninitialized",
                                       "conversion",
                                       "sign-conversion",
                                       "sign-compare",
                                       "float-conversion",
                                       "float-equal",
                                       "double-promotion",
                                       "type-limits",
                                       "tautological-compare",
                                       "bool-compare",
                                       "int-in-bool-context",
                                       "div-by-zero",
                                       "overflow",
                                       "cast-qual",
                                       "cast-align",
                                       "vla",
                                       "padded",
                                       "psabi",
                                       "attributes",
                                       "strict-overflow",
                                       "duplicated-branches",
                                       "logical-op",
                                       "misleading-indentation",
                                       "address",
                                       "vector-operation-performance"};
  if (is_cxx) {
    warnings.insert(warnings.end(), {"old-style-cast", "useless-cast", "zero-as-null-pointer-constant", "narrowing",
                                     "terminate", "c++17-extensions"});
  } else {
    warnings.insert(warnings.end(),
                    {"declaration-after-statement", "bad-function-cast", "c++-compat", "unsuffixed-float-constants"});
  }
  for (const char* warning : warnings) printer.line("#pragma GCC diagnostic ignored \"-W{}\"", warning);
}

void restore_warnings(Printer& printer) { printer.line("#pragma GCC diagnostic pop"); }

void print_entry(Printer& printer, const std::vector<Case>& cases, Target target, const Host& host) {
  printer.origin(cases[0].rewrite.nest.directive.site);
  printer.open("");
  mute_warnings(printer, host, cases[0].rewrite.unit.is_cxx);
  printer.line("swell_i32 swell_done = 0;");
  for (const auto& [instantiation, rewrite] : cases) {
    if (!instantiation.empty()) printer.open("if constexpr ({})", instantiation);
    printer.open("if (!swell_done)");
    print_case(printer, rewrite, target, host);
    printer.close();
    if (!instantiation.empty()) printer.close();
  }
  restore_warnings(printer);
  printer.open("if (!swell_done)");
}

}  // namespace swell::emit
