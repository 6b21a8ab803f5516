#include "emit/entry.hpp"

#include <functional>
#include <set>

#include "diag/diag.hpp"
#include "emit/folds.hpp"
#include "emit/inspectors.hpp"
#include "emit/slices.hpp"
#include "emit/target_cuda.hpp"
#include "emit/targets.hpp"
#include "swell/abi.h"

namespace swell::emit {
namespace {

std::vector<ir::Value> invariants_of(const Rewrite& rewrite, Target target) {
  const ir::Schedule& schedule = rewrite.schedule;
  std::vector<ir::Value> values = has_runtime(target) ? cpu_invariants(rewrite) : std::vector<ir::Value>{};
  for (const auto& more : {schedule.counts, schedule.firsts, fold_invariants(rewrite), table_invariants(rewrite),
                           transfer_invariants(rewrite), inspection_invariants(rewrite)})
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
// `prepare` is called with each value before that is evaluated.
int open_box(Printer& printer, const Rewrite& rewrite, Invariants& invariants,
             const std::function<void(ir::Value)>& prepare) {
  const ir::Schedule& schedule = rewrite.schedule;
  int blocks = 0;
  std::string cells = "1.0";
  for (int axis = 0; axis <= rewrite.rank(); ++axis) {
    for (const auto& [depth, condition] : rewrite.variant.conditions) {
      if (depth != axis) continue;
      prepare(condition);
      printer.open("if ({})", invariants(condition));
      ++blocks;
    }
    if (axis == rewrite.rank()) break;
    if (schedule.ragged && axis + 1 == rewrite.rank()) {
      prepare(schedule.ragged->first);
      prepare(schedule.ragged->count);
      print_hull(printer, rewrite);
      cells = "swell_cells";
    } else {
      prepare(schedule.firsts[axis]);
      prepare(schedule.counts[axis]);
      invariants.define(fmt::format("swell_first{}", axis), schedule.firsts[axis]);
      invariants.define(fmt::format("swell_n{}", axis), schedule.counts[axis]);
      cells += fmt::format(" * (swell_f64)swell_n{}", axis);
    }
    printer.open("if (swell_n{} >= {})", axis,
                 schedule.least_counts.contains(axis) ? schedule.least_counts.at(axis) : 1);
  }
  printer.line("const swell_f64 swell_work = {:#.3g} * {};", cycles_of(rewrite), cells);
  return blocks + rewrite.rank();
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

void print_case(Printer& printer, const Rewrite& rewrite, Target target, const Host& host, bool in_batch) {
  Invariants invariants(printer, invariants_of(rewrite, target));
  const int blocks = 1 + open_box(printer, rewrite, invariants, [](ir::Value) {});
  printer.open("if ({})", rewrite.shuffled || target == Target::kOpenAcc ? "1"
                          : rewrite.schedule.on_device ? "swell_work >= SWELL_LEAST_WORK || swell_gpu_resident()"
                                                       : "swell_work >= SWELL_LEAST_WORK");
  printer.line("void* swell_held[{}] = {{0}};", rewrite.held_for_scalar(rewrite.nest.scalars.size()));
  print_checks(printer, rewrite, invariants);
  if (has_runtime(target))
    printer.line("if (swell_obstacle) swell_decline({}, swell_obstacle);", runtime_name(rewrite.nest));
  printer.open("if (!swell_obstacle)");
  printer.open("if ({})", allocate_rows(printer, rewrite));
  if (rewrite.schedule.on_device) print_cuda_sweep(printer, rewrite, invariants);
  if (target == Target::kCuda) printer.open("if (!swell_done && (swell_gpu_flush(), 1))");
  in_batch                    ? print_cpu_share(printer, rewrite, host, invariants)
  : rewrite.schedule.slices   ? print_inspected_sweep(printer, rewrite, invariants)
  : has_runtime(target)       ? print_cpu_sweep(printer, rewrite, host, invariants)
  : target == Target::kOpenMp ? print_openmp_sweep(printer, rewrite, invariants)
                              : print_openacc_sweep(printer, rewrite, invariants);
  if (target == Target::kCuda) printer.close();
  printer.close();
  printer.close();
  free_held(printer, rewrite);
  for (int k = 0; k < blocks; ++k) printer.close();
}

// In the order of swell_footprint's members.
std::vector<ir::Value> values_of(const ir::Footprint& footprint) {
  return {footprint.bytes.least, footprint.bytes.greatest, footprint.plane.least, footprint.plane.greatest,
          footprint.stride};
}

// Memory is read only once the batch knows that no earlier sweep writes it, since a stale index could lead anywhere.
void survey_case(Printer& printer, const Rewrite& rewrite, const std::string& label) {
  std::vector<ir::Value> roots = invariants_of(rewrite, Target::kCpu);
  for (const ir::Footprint& footprint : rewrite.schedule.footprints)
    std::ranges::copy(values_of(footprint), std::back_inserter(roots));
  Invariants invariants(printer, roots);
  const auto print_read = [&](ir::Value address, long size) {
    printer.line("if (!swell_batch_read(swell_group, {}, {})) goto {};", invariants(address), size, label);
  };
  std::set<ir::Value> vetted;
  const auto vet = [&](ir::Value root) {
    for (const ir::Value value : ir::reachable({root}, [&](ir::Value part) { return vetted.contains(part); })) {
      if (vetted.insert(value).second && value->op == ir::Op::kFetch) print_read(value->args[0], value->type.bytes);
    }
  };
  for (const ir::Access& access : rewrite.nest.accesses) {
    if (access.is_variable) print_read(access.address, access.type.bytes);
  }
  const int blocks = open_box(printer, rewrite, invariants, vet);
  printer.line("if ((swell_spare += swell_work - SWELL_LEAST_WORK) < 0) goto {};", label);
  for (const ir::Value root : roots) vet(root);
  for (const ir::Check& check : rewrite.schedule.checks)
    printer.line("if (!{}) goto {};", invariants(check.holds), label);
  std::string footprints;
  for (const ir::Footprint& footprint : rewrite.schedule.footprints) {
    footprints += '{';
    for (const ir::Value value : values_of(footprint)) footprints += invariants(value) + ", ";
    footprints += fmt::format("{:d}}}, ", footprint.written);
  }
  printer.line("const struct swell_footprint swell_footprints[] = {{{}{{0, 0, 0, 0, 0, 0}}}};", footprints);
  printer.line("swell_done = swell_batch_add(swell_group, swell_footprints, {}, swell_work);",
               rewrite.schedule.footprints.size());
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
                                       "address-of-packed-member",
                                       "vector-operation-performance"};
  if (is_cxx) {
    warnings.insert(warnings.end(), {"old-style-cast", "useless-cast", "zero-as-null-pointer-constant", "narrowing",
                                     "terminate", "c++17-extensions"});
  } else {
    warnings.insert(warnings.end(), {"declaration-after-statement", "bad-function-cast", "c++-compat",
                                     "jump-misses-init", "unsuffixed-float-constants"});
  }
  for (const char* warning : warnings) printer.line("#pragma GCC diagnostic ignored \"-W{}\"", warning);
}

void restore_warnings(Printer& printer) { printer.line("#pragma GCC diagnostic pop"); }

void print_entry(Printer& printer, const std::vector<Case>& cases, Target target, const Host& host, bool in_batch) {
  printer.origin(cases[0].rewrite.nest.directive.site);
  printer.open("");
  mute_warnings(printer, host, cases[0].rewrite.unit.is_cxx);
  printer.line("swell_i32 swell_done = {};", in_batch ? "!swell_batch_arrive(swell_me)" : "0");
  for (const auto& [instantiation, rewrite] : cases) {
    if (!instantiation.empty()) printer.open("if constexpr ({})", instantiation);
    printer.open("if (!swell_done)");
    print_case(printer, rewrite, target, host, in_batch);
    printer.close();
    if (!instantiation.empty()) printer.close();
  }
  restore_warnings(printer);
  printer.open("if (!swell_done{})", in_batch                  ? " && swell_batch_claim(swell_me)"
                                     : target == Target::kCuda ? " && (swell_gpu_flush(), 1)"
                                                               : "");
}

void print_survey(Printer& printer, const std::vector<Case>& cases, const std::string& label) {
  printer.origin(cases[0].rewrite.nest.directive.site);
  printer.open("");
  printer.line("swell_i32 swell_done = 0;");
  for (const Case& one : cases) {
    printer.open("if (!swell_done)");
    survey_case(printer, one.rewrite, label);
    printer.close();
  }
  printer.line("if (!swell_done) goto {};", label);
  printer.close();
}

}  // namespace swell::emit
