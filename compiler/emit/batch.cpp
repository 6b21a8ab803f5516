#include "emit/batch.hpp"

#include "emit/splice.hpp"
#include "emit/targets.hpp"

namespace swell::emit {
namespace {

using Cases = std::map<std::size_t, std::vector<Case>>;

void print_first_pass(Printer& printer, const ir::Unit& unit, const ir::Batch& batch, const Cases& cases) {
  const std::string label = fmt::format("swell_surveyed_{}", batch.annotations[0]);
  std::vector<Edit> edits;
  for (const ir::Batch::Read& read : batch.reads) {
    edits.push_back({read.begin, read.begin, read.at_begin,
                     [&] { printer.line("__extension__({{ {} swell_at = &(", unit.is_cxx ? "auto" : "__auto_type"); }});
    edits.push_back(
        {read.end, read.end, read.at_end, [&] {
           printer.line(
               "); if (!swell_batch_read(swell_group, (long)swell_at, sizeof *swell_at)) goto {}; *swell_at; }})",
               label);
         }});
  }
  for (const std::size_t number : batch.annotations) {
    const ir::Annotation& nest = unit.annotations[number];
    edits.push_back(
        {nest.begin, nest.end, nest.at_end, [&, number] { print_survey(printer, cases.at(number), label); }});
  }
  printer.open("if (swell_group)");
  printer.line("swell_f64 swell_spare = 0;");
  splice(printer, unit.files[batch.file].text, batch.text, edits);
  printer.line("swell_team = 1;");
  printer.close();
  printer.line("{}: swell_team = swell_batch_team(swell_group, swell_team);", label);
}

void print_second_pass(Printer& printer, const ir::Unit& unit, const ir::Batch& batch, const Cases& cases,
                       const Host& host) {
  std::set<std::string> copied = batch.copied, fresh = batch.counters;
  std::vector<Edit> edits;
  for (const std::size_t number : batch.annotations) {
    const ir::Annotation& nest = unit.annotations[number];
    edits.push_back({nest.begin, nest.begin, nest.at_begin,
                     [&, number] { print_entry(printer, cases.at(number), Target::kCpu, host, true); }});
    edits.push_back({nest.end, nest.end, nest.at_end, [&] {
                       printer.line("swell_batch_finish(swell_me);");
                       printer.close();
                       printer.close();
                     }});
    for (const ir::Scalar& scalar : cases.at(number)[0].rewrite.nest.scalars) {
      if (scalar.declared_in_nest || batch.declared.contains(scalar.name)) continue;
      (scalar.form == ir::Scalar::kValue && scalar.passages[0].head ? fresh : copied).insert(scalar.name);
    }
  }
  std::erase_if(copied, [&](const std::string& name) { return fresh.contains(name); });
  const std::string privates = fresh.empty() ? "" : fmt::format(" private({})", fmt::join(fresh, ", "));
  open_region(printer, unit, " num_threads(swell_team)" + privates, {copied.begin(), copied.end()});
  printer.line("struct swell_member* const swell_me = swell_batch_join(swell_group);");
  splice(printer, unit.files[batch.file].text, batch.text, edits);
  printer.line("swell_batch_leave(swell_me);");
  printer.close();
}

}  // namespace

std::optional<ir::Refusal> obstacle_to_sharing(const ir::Variant& variant) {
  const ir::Nest& nest = variant.nest;
  const auto& schedule = std::get<ir::Schedule>(variant.verdict);
  const auto is_loaded = [](ir::Value value) { return value->op == ir::Op::kLoad; };
  const bool has_listed_rows = schedule.ragged && (ir::depends_on(schedule.ragged->first, is_loaded) ||
                                                   ir::depends_on(schedule.ragged->count, is_loaded));
  if (schedule.promised || schedule.slices || nest.may_throw || !schedule.tables.empty() || has_listed_rows)
    return ir::Refusal{ir::Reason::kUnknownFootprint, nest.directive.site};
  for (std::size_t k = 0; k < nest.scalars.size(); ++k) {
    const ir::Scalar& scalar = nest.scalars[k];
    if (!scalar.declared_in_nest &&
        (scalar.read_later || scalar.is_solved() || schedule.roles[k].fold != ir::Fold::kNone))
      return ir::Refusal{ir::Reason::kSweepResult, scalar.site};
  }
  return std::nullopt;
}

void print_batch(Printer& printer, const ir::Batch& batch, const Cases& cases, const Host& host) {
  const Rewrite& first = cases.at(batch.annotations[0])[0].rewrite;
  printer.origin(batch.text.site);
  printer.open("");
  mute_warnings(printer, host, first.unit.is_cxx);
  printer.line("struct swell_batch* const swell_group = swell_batch_begin({});", runtime_name(first.nest));
  printer.line("swell_i32 swell_team = 0;");
  print_first_pass(printer, first.unit, batch, cases);
  printer.open("if (swell_team)");
  print_second_pass(printer, first.unit, batch, cases, host);
  printer.close();
  printer.line("swell_batch_end(swell_group);");
  restore_warnings(printer);
  printer.open("if (!swell_team)");
}

}  // namespace swell::emit
