#include "passes/variants.hpp"

#include <algorithm>

#include "ir/substitute.hpp"

namespace swell::passes {
namespace {

using ir::Op;
using ir::Value;

constexpr int kMostChoices = 4;

// An invariant condition that picks between two steps or subscripts; null if there is none.
Value first_switch(const ir::Nest& nest) {
  for (const ir::Loop& loop : nest.loops) {
    for (const Value part : ir::reachable({loop.stride})) {
      if (part->op == Op::kSelect) return part->args[0];
    }
  }
  std::vector<Value> places;
  places.reserve(nest.loops.size() + nest.accesses.size());
  for (const ir::Loop& loop : nest.loops) places.push_back(loop.condition);
  for (const ir::Access& access : nest.accesses) places.push_back(access.address);
  for (const Value part :
       ir::reachable(places, [](Value value) { return value->invariant || value->op == Op::kLoad; })) {
    if (part->op == Op::kSelect && !part->invariant && part->args[0]->invariant) return part->args[0];
  }
  // `up ? i < n : i >= 0` has become ands and ors.
  for (const ir::Loop& loop : nest.loops) {
    for (const Value part : ir::reachable({loop.condition}, &ir::Node::invariant)) {
      if (part->invariant && part->type == ir::kCondition && !ir::is_constant(part)) return part;
    }
  }
  return nullptr;
}

void split(const ir::Variant& variant, int choices, std::vector<ir::Variant>& variants) {
  ir::Graph& graph = *variant.nest.graph;
  const auto choose = [&](Value value, Value outcome, Value condition) {
    ir::Variant chosen = variant;
    const auto decides = [&](const ir::Loop& loop) {
      return std::ranges::count(ir::reachable({loop.first, loop.condition, loop.stride}), value) > 0;
    };
    chosen.conditions.emplace(std::ranges::find_if(variant.nest.loops, decides) - variant.nest.loops.begin(),
                              condition);
    ir::substitute(chosen.nest, {{value, outcome}});
    split(chosen, choices + 1, variants);
  };
  const auto open =
      std::ranges::find_if_not(variant.nest.loops, [](Value v) { return ir::is_constant(v); }, &ir::Loop::stride);
  if (Value condition = choices < kMostChoices ? first_switch(variant.nest) : nullptr) {
    if (condition->op == Op::kNot) condition = condition->args[0];
    choose(condition, graph.truth(true), condition);
    choose(condition, graph.truth(false), graph.opposite(condition));
  } else if (choices < kMostChoices && open != variant.nest.loops.end()) {
    Value step = open->stride;
    while (step->op == Op::kNegate || (step->op == Op::kConvert && step->args[0]->type.is_integer()))
      step = step->args[0];
    for (const long sign : {1, -1}) {
      const Value outcome = graph.constant(step->type, sign);
      choose(step, outcome, graph.binary(Op::kEqual, step, outcome));
    }
  } else {
    variants.push_back(variant);
  }
}

}  // namespace

std::vector<ir::Variant> find_variants(const ir::Nest& nest) {
  std::vector<ir::Variant> variants;
  split({{}, nest, {}}, 0, variants);
  return variants;
}

}  // namespace swell::passes
