#include "emit/entry.hpp"

#include "diag/diag.hpp"
#include "emit/folds.hpp"
#include "emit/targets.hpp"
#include "swell/abi.h"

namespace swell::emit {
namespace {

std::vector<ir::Value> invariants_of(const Rewrite& rewrite, Target target, const std::vector<ir::Value>& firsts) {
  std::vector<ir::Value> values = target == Target::kCpu ? cpu_invariants(rewrite) : std::vector<ir::Value>{};
  values.insert(values.end(), rewrite.schedule.counts.begin(), rewrite.schedule.counts.end());
  values.insert(values.end(), firsts.begin(), firsts.end());
  for (const ir::Check& check : rewrite.schedule.checks) values.push_back(check.holds);
  return values;
}

double cycles_of(const Rewrite& rewrite) {
  const long latency = rewrite.schedule.latency;
  return std::max(SWELL_SERIAL_CYCLES(static_cast<double>(rewrite.nest.cost), latency > 0),
                  static_cast<double>(latency));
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
    warnings.insert(warnings.end(),
                    {"old-style-cast", "useless-cast", "zero-as-null-pointer-constant", "narrowing", "terminate"});
  } else {
    warnings.insert(warnings.end(),
                    {"declaration-after-statement", "bad-function-cast", "c++-compat", "unsuffixed-float-constants"});
  }
  for (const char* warning : warnings) printer.line("#pragma GCC diagnostic ignored \"-W{}\"", warning);
}

void restore_warnings(Printer& printer) { printer.line("#pragma GCC diagnostic pop"); }

void print_entry(Printer& printer, const Rewrite& rewrite, Target target, const Host& host) {
  const ir::Nest& nest = rewrite.nest;
  std::vector<ir::Value> firsts;
  firsts.reserve(nest.loops.size());
  for (const ir::Loop& loop : nest.loops) firsts.push_back(nest.graph->convert(ir::kLong, loop.first));
  Invariants invariants(printer, invariants_of(rewrite, target, firsts));

  printer.origin(nest.directive.site);
  printer.open("");
  mute_warnings(printer, host, rewrite.unit.is_cxx);
  printer.line("swell_i32 swell_done = 0;");
  // The bounds of an inner loop may be evaluated only if the outer loops reach it.
  std::string work = fmt::format("{:#.3g}", cycles_of(rewrite));
  for (int axis = 0; axis < rewrite.rank(); ++axis) {
    invariants.define(fmt::format("swell_first{}", axis), firsts[axis]);
    invariants.define(fmt::format("swell_n{}", axis), rewrite.schedule.counts[axis]);
    work += fmt::format(" * (swell_f64)swell_n{}", axis);
    printer.open("if (swell_n{} > 0{})", axis,
                 axis + 1 < rewrite.rank() ? "" : fmt::format(" && {} >= SWELL_LEAST_WORK", work));
  }
  std::vector<std::string> checks;
  checks.reserve(rewrite.schedule.checks.size());
  for (const ir::Check& check : rewrite.schedule.checks) checks.push_back(invariants(check.holds));
  printer.line("const char* swell_obstacle = 0;");
  for (std::size_t k = 0; k < checks.size(); ++k) {
    printer.line("if (!swell_obstacle && !{}) swell_obstacle = {};", checks[k],
                 quoted(diag::failure_of(rewrite.schedule.checks[k])));
  }
  if (target == Target::kCpu)
    printer.line("if (swell_obstacle) swell_decline({}, swell_obstacle);", runtime_name(nest));
  printer.open("if (!swell_obstacle)");
  printer.open("if ({})", allocate_rows(printer, rewrite));
  target == Target::kCpu ? print_cpu_sweep(printer, rewrite, host, invariants) : print_openmp_sweep(printer, rewrite);
  printer.close();
  free_rows(printer, rewrite);
  for (int axis = 0; axis <= rewrite.rank(); ++axis) printer.close();
  restore_warnings(printer);
  printer.open("if (!swell_done)");
}

}  // namespace swell::emit
