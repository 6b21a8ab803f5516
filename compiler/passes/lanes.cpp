#include "passes/lanes.hpp"

#include <algorithm>
#include <set>

#include "passes/borders.hpp"
#include "swell/abi.h"

namespace swell::passes {
namespace {

using ir::Op;
using ir::Reason;
using ir::Refusal;
using ir::Value;

// An operation made one lane at a time costs about as much as this many scalar operations.
constexpr long kLaneByLaneCost = 5;
constexpr std::size_t kMostLaneValues = 1500;

bool is_staged(const ir::LanePlan& plan, const ir::Placement& placement) {
  return placement.window >= 0 && plan.windows[placement.window].taps[placement.tap].certain;
}

// What the lanes must compute. Loads that nothing needs lose their placement.
std::vector<Value> needed_values(const std::vector<ir::Role>& roles, ir::LanePlan& plan) {
  const ir::Nest& nest = plan.nest;
  std::vector<Value> roots;
  for (std::size_t k = 0; k < roles.size(); ++k) {
    if (roles[k].on_lanes) roots.push_back(nest.scalars[k].in_cell().end);
  }
  const auto is_leaf = [](Value value) {
    return value->invariant || value->op == Op::kLoad || value->op == Op::kOpaque;
  };
  // Backwards, because an access needs only those before it.
  for (int k = static_cast<int>(nest.accesses.size()) - 1; k >= 0; --k) {
    if (!plan.placements.contains(k)) continue;
    const ir::Access& access = nest.accesses[k];
    const ir::Placement& placement = plan.placements[k];
    const bool uses_outcome = access.outcome && placement.window >= 0;
    if (access.is_store) {
      roots.push_back(uses_outcome ? access.outcome : access.value);
    } else if (!std::ranges::binary_search(ir::reachable(roots, is_leaf), access.value, ir::ById())) {
      plan.placements.erase(k);
      continue;
    }
    if (access.is_store ? !uses_outcome : !is_staged(plan, placement)) roots.push_back(access.guard);
    for (const auto& [factor, value] : placement.address.gathered) roots.push_back(value);
  }
  return ir::reachable(roots, is_leaf);
}

// A window that no access uses any longer need not be staged.
void drop_unused_windows(ir::LanePlan& plan) {
  std::map<int, int> numbers;
  for (const auto& [k, placement] : plan.placements) numbers[placement.window];
  numbers.erase(-1);
  std::vector<ir::Window> used;
  for (auto& [old, number] : numbers) {
    number = static_cast<int>(used.size());
    used.push_back(plan.windows[old]);
  }
  for (auto& [k, placement] : plan.placements) placement.window = placement.window < 0 ? -1 : numbers[placement.window];
  plan.windows = used;
}

bool has_lane_form(const ir::LanePlan& plan, const std::vector<ir::Role>& roles, Value value) {
  const auto is_its_load = [&](const auto& entry) {
    return plan.nest.accesses[entry.first].value == value && !plan.nest.accesses[entry.first].is_store;
  };
  if (value->op == Op::kLoad && std::ranges::none_of(plan.placements, is_its_load)) return false;
  if (value->op == Op::kCarried &&
      (!roles[value->integer].on_lanes || value != plan.nest.scalars[value->integer].in_cell().head))
    return false;
  const bool described = value->op != Op::kOpaque && value->op != Op::kInnerIndex && value->op != Op::kLocal;
  return described && (value->type.is_number() || value->type == ir::kCondition);
}

// Whether the ends of the rows must run as the user's text.
bool needs_rim(const ir::LanePlan& plan, const ir::Schedule& schedule) {
  const auto is_effect = [](const ir::Access& access) {
    return access.is_store && access.part != ir::Part::kCell && !access.is_variable;
  };
  const auto is_intricate = [](const ir::Window& window) {
    return window.period > 0 || window.use == ir::Window::kSpread;
  };
  bool needed = schedule.ragged || std::ranges::any_of(plan.nest.accesses, is_effect) ||
                std::ranges::any_of(plan.windows, is_intricate);
  for (std::size_t k = 0; k < schedule.roles.size(); ++k) {
    const ir::Scalar& scalar = plan.nest.scalars[k];
    const ir::Role& role = schedule.roles[k];
    const bool is_known_after =
        role.fold == ir::Fold::kNone || (role.fold == ir::Fold::kLast && scalar.final->invariant);
    const bool has_known_start =
        !scalar.is_solved() && (!scalar.set_in_prologue || (role.on_lanes && scalar.in_cell().entry->invariant));
    needed = needed || (role.on_lanes && !has_known_start) ||
             (!is_known_after && (scalar.set_in_prologue || scalar.set_in_epilogue || scalar.is_solved()));
  }
  return needed;
}

std::variant<Refusal, ir::LanePlan> plan_for(const ir::Nest& nest, std::optional<ir::Rim> rim,
                                             const Findings& findings) {
  const std::vector<ir::Role>& roles = findings.schedule.roles;
  Refusal no_form{Reason::kNoLaneForm, nest.inexact.value_or(nest.directive.site)};
  ir::LanePlan plan{.nest = nest, .rim = rim, .windows = {}, .placements = {}};
  place_accesses(findings, plan);
  const std::vector<Value> values = needed_values(roles, plan);
  drop_unused_windows(plan);
  const auto has_form = [&](Value value) { return has_lane_form(plan, roles, value); };
  if (values.size() > kMostLaneValues || !std::ranges::all_of(values, has_form)) return no_form;

  int& lane_by_lane = plan.lane_by_lane;
  for (const Value value : values) {
    lane_by_lane += !value->invariant && ir::may_trap(value);
    if (value->type.bytes == 8) plan.widest = 8;
  }
  std::optional<ir::Site> in_memory;
  for (const auto& [k, placement] : plan.placements) {
    if (!nest.accesses[k].type.is_number()) return Refusal{Reason::kNoLaneForm, nest.accesses[k].site};
    // Testing a guard for each lane costs as much again.
    if (placement.window < 0) lane_by_lane += ir::is_true(nest.accesses[k].guard) ? 1 : 2;
    if (placement.window < 0 && !in_memory) in_memory = nest.accesses[k].site;
  }
  if (lane_by_lane * kLaneByLaneCost > nest.cost)
    return Refusal{Reason::kLaneByLane, in_memory.value_or(nest.directive.site)};

  for (int k = 0; k < std::ssize(roles); ++k) {
    if (!roles[k].on_lanes) continue;
    const bool terms = roles[k].ordered;
    plan.windows.push_back({{},
                            nest.scalars[k].type,
                            terms ? ir::Window::kGrid : ir::Window::kPerRow,
                            terms ? ir::Window::kProduce : ir::Window::kUpdate,
                            {{0, 0, true}},
                            k});
  }
  for (const ir::Window& window : plan.windows) {
    if (!window.type.is_number()) return no_form;
    if (window.type.bytes == 8) plan.widest = 8;
  }
  if (plan.windows.size() > SWELL_MAX_WINDOWS) return Refusal{Reason::kTooManyWindows, nest.directive.site};
  if (!rim && needs_rim(plan, findings.schedule)) plan.rim.emplace();
  return plan;
}

}  // namespace

std::variant<Refusal, ir::LanePlan> plan_lanes(const ir::Nest& nest, const Findings& findings, Algebra& algebra) {
  if (nest.has_inner_loop || !nest.may_use_statics)
    return Refusal{Reason::kNoLaneForm, nest.inexact.value_or(nest.directive.site)};
  if (nest.assertion) return Refusal{Reason::kAssertion, *nest.assertion};
  for (const ir::Scalar& scalar : nest.scalars) {
    if (scalar.form == ir::Scalar::kStorage && (scalar.read_later || scalar.declared_in_nest))
      return Refusal{Reason::kNoLaneForm, scalar.site};
  }
  std::variant<Refusal, ir::LanePlan> whole = plan_for(nest, std::nullopt, findings);
  const auto* plan = std::get_if<ir::LanePlan>(&whole);
  const bool is_ideal = plan && plan->lane_by_lane == 0 && !plan->rim;
  const std::optional<Interior> interior = is_ideal ? std::nullopt : find_interior(nest, findings.space);
  if (!interior) return whole;
  std::variant<Refusal, ir::LanePlan> within = plan_for(interior->nest, interior->rim, findings);
  const auto* better = std::get_if<ir::LanePlan>(&within);
  if (!better || (plan && !plan->rim && better->lane_by_lane >= plan->lane_by_lane)) return whole;
  for (const Assumption& assumption : interior->assumptions) algebra.assume(assumption.polynomial, assumption.type);
  return within;
}

}  // namespace swell::passes
