#include "passes/lanes.hpp"

#include <algorithm>
#include <set>

#include "passes/windows.hpp"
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
std::vector<Value> needed_values(const ir::Nest& nest, const std::vector<ir::Fold>& folds, ir::LanePlan& plan) {
  std::vector<Value> roots;
  for (std::size_t k = 0; k < folds.size(); ++k) {
    if (folds[k] != ir::Fold::kNone) roots.push_back(nest.scalars[k].after);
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

bool has_lane_form(Value value) {
  const bool described = value->op != Op::kOpaque && value->op != Op::kInnerIndex && value->op != Op::kLocal;
  return described && (value->type.is_number() || value->type == ir::kCondition);
}

}  // namespace

std::variant<Refusal, ir::LanePlan> plan_lanes(const ir::Nest& nest, const Space& space,
                                               const std::vector<Array>& arrays, const std::vector<Conflict>& conflicts,
                                               const Polyhedra& polyhedra, const std::vector<ir::Fold>& folds) {
  Refusal no_form{Reason::kNoLaneForm, nest.inexact.value_or(nest.directive.site)};
  if (nest.has_inner_loop || !nest.may_use_statics) return no_form;
  for (std::size_t k = 0; k < folds.size(); ++k) {
    if (folds[k] != ir::Fold::kNone && !nest.scalars[k].before)
      return Refusal{Reason::kNoLaneForm, nest.scalars[k].site};
  }
  ir::LanePlan plan;
  place_accesses(nest, space, arrays, conflicts, polyhedra, plan);
  const std::vector<Value> values = needed_values(nest, folds, plan);
  if (values.size() > kMostLaneValues || !std::ranges::all_of(values, has_lane_form)) return no_form;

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

  for (int k = 0; k < std::ssize(folds); ++k) {
    if (folds[k] == ir::Fold::kNone) continue;
    plan.windows.push_back(
        {{}, nest.scalars[k].before->type, ir::Window::kPerRow, ir::Window::kUpdate, {{0, 0, true}}, k});
  }
  for (const ir::Window& window : plan.windows) {
    if (!window.type.is_number()) return no_form;
    if (window.type.bytes == 8) plan.widest = 8;
  }
  if (plan.windows.size() > SWELL_MAX_WINDOWS) return Refusal{Reason::kTooManyWindows, nest.directive.site};
  return plan;
}

}  // namespace swell::passes
