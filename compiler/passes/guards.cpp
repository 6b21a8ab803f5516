#include "passes/guards.hpp"

#include <algorithm>

namespace swell::passes {
namespace {

using ir::Op;
using ir::Value;

bool is_connective(Value condition) {
  return condition->op == Op::kAnd || condition->op == Op::kOr || condition->op == Op::kNot ||
         ir::is_constant(condition);
}

}  // namespace

bool exhaustive(const std::vector<Value>& guards) {
  constexpr long kMostComparisons = 10;
  if (std::ranges::any_of(guards, ir::is_true)) return true;
  const std::vector<Value> parts = ir::reachable(guards, [](Value part) { return !is_connective(part); });
  const long comparisons = std::ssize(parts) - std::ranges::count_if(parts, is_connective);
  if (comparisons > kMostComparisons) return false;
  // Bit k of an outcome is the truth of comparison k.
  for (unsigned outcome = 0; outcome < 1U << comparisons; ++outcome) {
    std::map<Value, bool> holds;
    int next = 0;
    for (const Value part : parts) {
      holds[part] = part->op == Op::kAnd    ? holds[part->args[0]] && holds[part->args[1]]
                    : part->op == Op::kOr   ? holds[part->args[0]] || holds[part->args[1]]
                    : part->op == Op::kNot  ? !holds[part->args[0]]
                    : ir::is_constant(part) ? ir::is_true(part)
                                            : (outcome >> next++ & 1) != 0;
    }
    if (std::ranges::none_of(guards, [&](Value guard) { return holds[guard]; })) return false;
  }
  return true;
}

std::vector<Value> conjuncts(Value guard) {
  std::vector<Value> parts = ir::reachable({guard}, [](Value part) { return part->op != Op::kAnd; });
  std::erase_if(parts, [](Value part) { return part->op == Op::kAnd || ir::is_true(part); });
  return parts;
}

}  // namespace swell::passes
