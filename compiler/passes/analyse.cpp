#include "passes/analyse.hpp"

#include <algorithm>

#include "passes/checks.hpp"
#include "passes/lanes.hpp"
#include "passes/latency.hpp"
#include "passes/scalars.hpp"
#include "passes/windows.hpp"

namespace swell::passes {
namespace {

using ir::Reason;
using ir::Refusal;
using ir::Schedule;

constexpr std::size_t kMostAccesses = 500;
constexpr std::size_t kMostValues = 20000;

// Diagonal order pays where the cell waits on its row for much longer than its operations take.
void choose_order(const ir::Nest& nest, const RowOrder& order, long latency, Schedule& schedule) {
  schedule.latency = nest.inexact || nest.hidden ? std::max(latency, 1L) : latency;
  schedule.diagonal = order.skewable && !order.recurrences.empty() && latency >= 4 + nest.cost / 4;
}

Schedule prove(const ir::Nest& nest, const Space& space, Schedule schedule) {
  if (nest.hidden) throw Refusal(*nest.hidden);
  if (nest.accesses.size() > kMostAccesses) throw Refusal{Reason::kTooLarge, nest.directive.site};
  Algebra algebra(nest);
  const Arrays found = find_arrays(nest, space, algebra);
  if (found.left_out) throw Refusal(*found.left_out);
  Polyhedra polyhedra(nest, space, algebra);
  const std::vector<Conflict> conflicts = find_conflicts(nest, found.arrays, polyhedra);
  const RowOrder order = choose_skews(nest, conflicts, polyhedra, schedule);
  const std::vector<ir::Check> memory = memory_checks(nest, space, found.arrays, polyhedra);
  for (const Assumption& assumption : algebra.take_assumptions())
    schedule.checks.push_back(space.check(assumption, *nest.graph));
  schedule.checks.insert(schedule.checks.end(), memory.begin(), memory.end());
  choose_order(nest, order, recurrence_latency(nest, order.recurrences), schedule);
  if (schedule.diagonal) schedule.streams = find_streams(nest, space, found.arrays, polyhedra);
  if (!order.recurrences.empty() && order.skewable) {
    schedule.lanes = plan_lanes(nest, space, found.arrays, conflicts, polyhedra, schedule.folds);
  } else {
    schedule.lanes =
        Refusal{order.recurrences.empty() ? Reason::kNoRowRecurrence : Reason::kRowsDepend, nest.directive.site};
  }
  return schedule;
}

// No promise can be true of cells that all may write the same elements, so the user has overlooked them.
void require_no_shared_element(const ir::Nest& nest) {
  const auto is_data = [](ir::Value value) { return value->op == ir::Op::kLoad || value->op == ir::Op::kOpaque; };
  const auto is_index = [](ir::Value value) { return value->op == ir::Op::kIndex; };
  const auto is_counter = [](ir::Value value) { return value->op == ir::Op::kInnerIndex; };
  for (const ir::Access& access : nest.accesses) {
    if (!access.is_store || access.is_variable) continue;
    const std::vector<ir::Value> place = ir::reachable({access.address});
    if (std::ranges::any_of(place, is_index) || std::ranges::any_of(place, is_data)) continue;
    // A guard such as `i == n - 1 && j == m - 1` may pick one cell; a test of an inner loop does not.
    const auto stops = [&](ir::Value value) {
      return is_data(value) || (!value->args.empty() && std::ranges::any_of(value->args, is_counter));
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
    for (const Conflict& seen : find_conflicts(nest, find_arrays(nest, space, algebra).arrays, polyhedra)) {
      if (has_pipeline(seen, polyhedra, static_cast<int>(nest.loops.size()))) conflicts.push_back(seen);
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

Schedule run_passes(const ir::Nest& nest) {
  if (nest.graph->size() > kMostValues) throw Refusal{Reason::kTooLarge, nest.directive.site};
  const Space space = find_space(nest);
  Schedule schedule;
  schedule.folds = classify_scalars(nest);
  schedule.checks = space.checks;
  std::ranges::copy(exponent_checks(nest), std::back_inserter(schedule.checks));
  for (const Axis& axis : space.axes) schedule.counts.push_back(axis.count);
  try {
    return within_budget(nest, [&] { return prove(nest, space, schedule); });
  } catch (const Refusal& unproved) {
    require_no_shared_element(nest);
    if (!nest.directive.promise) throw;
    return trust(nest, space, schedule, unproved);
  }
}

}  // namespace

std::variant<Refusal, Schedule> analyse(const ir::Nest& nest) {
  try {
    Schedule schedule = within_budget(nest, [&] { return run_passes(nest); });
    std::erase_if(schedule.checks, [](const ir::Check& check) { return ir::is_true(check.holds); });
    return schedule;
  } catch (const Refusal& refusal) {
    return refusal;
  }
}

}  // namespace swell::passes
