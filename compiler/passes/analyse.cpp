#include "passes/analyse.hpp"

#include <algorithm>

#include "passes/checks.hpp"
#include "passes/clamps.hpp"
#include "passes/inductions.hpp"
#include "passes/lanes.hpp"
#include "passes/latency.hpp"
#include "passes/scalars.hpp"
#include "passes/scans.hpp"
#include "passes/searches.hpp"
#include "passes/slices.hpp"
#include "passes/variants.hpp"

namespace swell::passes {
namespace {

using ir::Reason;
using ir::Refusal;
using ir::Schedule;

constexpr std::size_t kMostAccesses = 500;
constexpr std::size_t kMostValues = 20000;

bool recurs(const RowOrder& order, const Schedule& schedule) {
  return !order.recurrences.empty() || std::ranges::any_of(schedule.roles, &ir::Role::recurs);
}

// What a header reads is read again for each row, or once for all before the nest.
void require_steady_headers(const ir::Nest& nest, const Arrays& found) {
  for (const Array& array : found.arrays) {
    for (const Reference& reference : array.references) {
      const ir::Access& access = nest.accesses[reference.access];
      if (!array.written || access.is_variable) continue;
      const auto is_it = [&](ir::Value part) { return part == access.value && !access.is_store; };
      const ir::Loop& loop = nest.loops.back();
      if (ir::depends_on(loop.first, is_it) || ir::depends_on(loop.condition, is_it))
        throw Refusal{Reason::kBoundVaries, loop.site};
      if (access.part == ir::Part::kHeader) throw Refusal{Reason::kOuterEffect, access.site};
    }
  }
}

// Diagonal order pays where the cell waits on its row for much longer than its operations take.
void choose_order(const ir::Nest& nest, const RowOrder& order, long latency, Schedule& schedule) {
  schedule.latency = nest.inexact || nest.hidden ? std::max(latency, 1L) : latency;
  const auto is_array = [](const ir::Scalar& scalar) {
    return scalar.declared_in_nest && scalar.form == ir::Scalar::kStorage;
  };
  schedule.diagonal = schedule.rows_overlap && recurs(order, schedule) && latency >= 4 + nest.cost / 4 &&
                      std::ranges::none_of(nest.scalars, is_array);
}

Schedule prove(const ir::Nest& nest, const Space& space, Schedule schedule) {
  if (nest.hidden) throw Refusal(*nest.hidden);
  if (nest.accesses.size() > kMostAccesses) throw Refusal{Reason::kTooLarge, nest.directive.site};
  Algebra algebra(nest);
  const Arrays found = find_arrays(nest, space, algebra);
  if (found.left_out) throw Refusal(*found.left_out);
  require_steady_headers(nest, found);
  Polyhedra polyhedra(nest, space, algebra);
  const std::vector<Conflict> conflicts = find_conflicts(nest, found, polyhedra);
  const RowOrder order = choose_skews(nest, conflicts, polyhedra, schedule);
  const auto first_on_memory = std::ssize(schedule.checks);
  check_memory(nest, space, found, polyhedra, schedule);
  choose_order(nest, order, recurrence_latency(nest, schedule.roles, order.recurrences), schedule);
  schedule.searches = find_searches(nest, space, found);
  const Findings findings{space, found, conflicts, polyhedra, schedule};
  schedule.scans = find_scans(nest, findings);
  schedule.diagonal = schedule.diagonal && !schedule.has_row_vectors();
  if (schedule.diagonal || !schedule.scans.empty()) schedule.streams = find_streams(nest, findings);
  if (recurs(order, schedule) && schedule.rows_overlap && schedule.scans.empty()) {
    schedule.lanes = plan_lanes(nest, findings, algebra);
  } else {
    schedule.lanes =
        Refusal{recurs(order, schedule) ? Reason::kRowsDepend : Reason::kNoRowRecurrence, nest.directive.site};
  }
  for (const Assumption& assumption : algebra.take_assumptions())
    schedule.checks.insert(schedule.checks.begin() + first_on_memory, space.check(assumption, *nest.graph));
  return schedule;
}

// No promise can be true of cells that all may write the same elements, so the user has overlooked them.
void require_no_shared_element(const ir::Nest& nest) {
  // What a load gives is the same for all cells if its address is.
  const auto is_data = [](ir::Value value) { return value->op == ir::Op::kOpaque || value->op == ir::Op::kCarried; };
  const auto is_index = [](ir::Value value) { return value->op == ir::Op::kIndex; };
  const auto is_counter = [](ir::Value value) { return value->op == ir::Op::kInnerIndex; };
  for (const ir::Access& access : nest.accesses) {
    if (!access.is_store || access.is_variable || access.part != ir::Part::kCell) continue;
    const std::vector<ir::Value> place = ir::reachable({access.address});
    if (std::ranges::any_of(place, is_index) || std::ranges::any_of(place, is_data)) continue;
    // A guard such as `i == n - 1 && j == m - 1` may pick one cell; a test of an inner loop does not.
    const auto stops = [&](ir::Value value) {
      return is_data(value) || value->op == ir::Op::kLoad ||
             (!value->args.empty() && std::ranges::any_of(value->args, is_counter));
    };
    if (std::ranges::none_of(ir::reachable({access.guard}, stops), is_index))
      throw Refusal{Reason::kSameElement, access.site};
  }
}

Schedule trust(const ir::Nest& nest, const Space& space, Schedule schedule, const Refusal& unproved) {
  Algebra algebra(nest);
  Polyhedra polyhedra(nest, space, algebra);
  std::vector<Conflict> conflicts = promised_conflicts(nest.directive, polyhedra);
  // What the visible accesses show is kept as well, in case the promise forgot it. Conflicts without a bound are the
  // doubts that the promise is there to settle.
  if (unproved.reason != Reason::kTooLarge) {
    const Arrays found = find_arrays(nest, space, algebra);
    require_steady_headers(nest, found);
    for (const Conflict& seen : find_conflicts(nest, found, polyhedra)) {
      const bool among_cells =
          nest.accesses[seen.store].part == ir::Part::kCell && nest.accesses[seen.other].part == ir::Part::kCell;
      if (!among_cells || has_pipeline(seen, polyhedra, nest.rank())) conflicts.push_back(seen);
    }
  }
  const RowOrder order = choose_skews(nest, conflicts, polyhedra, schedule);
  schedule.promised = true;
  // What cannot be seen is taken to be one long chain.
  choose_order(nest, order, nest.hidden ? nest.cost : nest.cost / 2, schedule);
  schedule.lanes = Refusal{Reason::kPromised, unproved.site};
  return schedule;
}

// Runs a stage that may exceed what the analysis is prepared to spend.
template <class Stage>
Schedule within_budget(const ir::Nest& nest, const Stage& stage) {
  try {
    return stage();
  } catch (const isl::exception_quota&) {  // NOLINT(bugprone-empty-catch)
  } catch (const Polynomial::Overflow&) {  // NOLINT(bugprone-empty-catch)
  }
  throw Refusal{Reason::kTooLarge, nest.directive.site};
}

void describe_space(const ir::Nest& nest, const Space& space, Schedule& schedule) {
  ir::Graph& graph = *nest.graph;
  schedule.checks = space.checks;
  for (const Axis& axis : space.axes) schedule.firsts.push_back(axis.first.value(graph));
  for (const Axis& axis : space.axes) schedule.counts.push_back(axis.count);
  if (!space.row) return;
  const Polynomial count = space.row->slack.with(space.axes.back().index, space.row->first) + 1;
  schedule.ragged = {space.row->first.value(graph), count.value(graph)};
  for (std::size_t k = 0; k < nest.scalars.size(); ++k) {
    const ir::Scalar& scalar = nest.scalars[k];
    if (schedule.roles[k].fold == ir::Fold::kLast && (scalar.in_cell().head || scalar.is_private_storage()))
      schedule.ragged->needs_last_row = true;
  }
}

Schedule run_passes(ir::Nest& nest) {
  solve_inductions(nest);
  const Space space = find_space(nest);
  split_clamps(nest);
  Schedule schedule;
  schedule.roles = classify_scalars(nest, space.row.has_value());
  describe_space(nest, space, schedule);
  std::ranges::copy(exponent_checks(nest), std::back_inserter(schedule.checks));
  std::ranges::copy(contest_checks(nest, schedule.roles), std::back_inserter(schedule.checks));
  try {
    return within_budget(nest, [&] { return prove(nest, space, schedule); });
  } catch (const Refusal& unproved) {
    require_no_shared_element(nest);
    if (nest.directive.promise) return trust(nest, space, schedule, unproved);
    schedule.slices = cut_slices(nest, schedule.roles);
    if (!schedule.slices) throw;
    nest.is_inspected = true;
    schedule.lanes = Refusal{Reason::kNeedsRuntime, nest.directive.site};
    return schedule;
  }
}

}  // namespace

std::vector<ir::Variant> analyse(const ir::Nest& nest) {
  if (nest.graph->size() > kMostValues) return {{{}, nest, Refusal{Reason::kTooLarge, nest.directive.site}}};
  std::vector<ir::Variant> variants = find_variants(nest);
  for (ir::Variant& variant : variants) {
    try {
      Schedule schedule = within_budget(nest, [&] { return run_passes(variant.nest); });
      std::erase_if(schedule.checks, [](const ir::Check& check) { return ir::is_true(check.holds); });
      variant.verdict = std::move(schedule);
    } catch (const Refusal& refusal) {
      variant.verdict = refusal;
    }
  }
  // A direction that the loop's test rules out is no case at all.
  const auto is_impossible = [](const ir::Variant& variant) {
    const auto* refusal = std::get_if<Refusal>(&variant.verdict);
    return refusal && refusal->reason == Reason::kLoopForm;
  };
  if (!std::ranges::all_of(variants, is_impossible)) std::erase_if(variants, is_impossible);
  return variants;
}

}  // namespace swell::passes
