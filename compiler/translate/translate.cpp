#include "translate/translate.hpp"

#include <deque>

#include "diag/diag.hpp"
#include "passes/analyse.hpp"

namespace swell::translate {
namespace {

using Verdict = std::variant<ir::Refusal, ir::Schedule>;

Verdict judge(const ir::Unit& unit, ir::Annotation& annotation, const ir::Annotation* last_rewritten, const Job& job) {
  if (last_rewritten && last_rewritten->file == annotation.file && annotation.begin > last_rewritten->begin &&
      annotation.begin < last_rewritten->end) {
    return ir::Refusal{ir::Reason::kInOtherNest, annotation.site};
  }
  if (const auto* refusal = std::get_if<ir::Refusal>(&annotation.nest)) return *refusal;
  auto& nest = std::get<ir::Nest>(annotation.nest);
  if (job.assume_upwind && nest.hidden && !nest.directive.promise)
    nest.directive.promise = ir::upwind(nest.directive.depth);
  Verdict verdict = passes::analyse(nest);
  if (auto* schedule = std::get_if<ir::Schedule>(&verdict))
    return emit::fit_to_target(unit, nest, std::move(*schedule), job.options);
  return verdict;
}

}  // namespace

Outcome translate(const Job& job) {
  std::variant<ir::Unit, ir::Refusal> read = frontend::read_unit(job.request);
  if (const auto* refusal = std::get_if<ir::Refusal>(&read)) {
    return {kCannotParse, job.quiet ? "" : diag::kept_serial({job.request.source, 1, 1, {}, {}}, *refusal), {}};
  }
  auto& unit = std::get<ir::Unit>(read);
  Outcome outcome;
  for (const ir::Refusal& error : unit.errors) outcome.messages += diag::error(error);
  if (!unit.errors.empty() || unit.annotations.empty())
    return {unit.errors.empty() ? kNoDirective : kUserError, {}, outcome.messages};

  std::deque<Verdict> verdicts;
  std::vector<const ir::Schedule*> schedules;
  const ir::Annotation* last_rewritten = nullptr;
  for (ir::Annotation& annotation : unit.annotations) {
    const Verdict& verdict = verdicts.emplace_back(judge(unit, annotation, last_rewritten, job));
    if (const ir::Schedule* schedule = schedules.emplace_back(std::get_if<ir::Schedule>(&verdict))) {
      last_rewritten = &annotation;
      if (job.report) outcome.messages += diag::report(std::get<ir::Nest>(annotation.nest), *schedule);
    } else if (!job.quiet || job.report) {
      outcome.messages += diag::kept_serial(annotation.site, std::get<ir::Refusal>(verdict));
    }
  }
  outcome.output = emit::emit_unit(unit, schedules, job.options);
  return outcome;
}

}  // namespace swell::translate
