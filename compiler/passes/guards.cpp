#include "passes/guards.hpp"

#include <algorithm>
#include <optional>

namespace swell::passes {
namespace {

using ir::Op;
using ir::Value;

bool is_connective(Value condition) {
  return condition->op == Op::kAnd || condition->op == Op::kOr || condition->op == Op::kNot ||
         ir::is_constant(condition);
}

struct TruthTable {
  std::vector<Value> comparisons;
  std::vector<bool> any_holds;  // For each outcome, whose bit k is the truth of comparison k.
};

std::optional<TruthTable> table_of(const std::vector<Value>& guards) {
  constexpr std::size_t kMostComparisons = 10;
  if (std::ranges::any_of(guards, ir::is_true)) return TruthTable{{}, {true}};
  const std::vector<Value> parts = ir::reachable(guards, [](Value part) { return !is_connective(part); });
  TruthTable table;
  std::ranges::remove_copy_if(parts, std::back_inserter(table.comparisons), is_connective);
  if (table.comparisons.size() > kMostComparisons) return std::nullopt;
  for (unsigned outcome = 0; outcome < 1U << table.comparisons.size(); ++outcome) {
    std::map<Value, bool> holds;
    int next = 0;
    for (const Value part : parts) {
      holds[part] = part->op == Op::kAnd    ? holds[part->args[0]] && holds[part->args[1]]
                    : part->op == Op::kOr   ? holds[part->args[0]] || holds[part->args[1]]
                    : part->op == Op::kNot  ? !holds[part->args[0]]
                    : ir::is_constant(part) ? ir::is_true(part)
                                            : (outcome >> next++ & 1) != 0;
    }
    table.any_holds.push_back(std::ranges::any_of(guards, [&](Value guard) { return holds[guard]; }));
  }
  return table;
}

}  // namespace

bool exhaustive(const std::vector<Value>& guards) {
  const std::optional<TruthTable> table = table_of(guards);
  return table && std::ranges::count(table->any_holds, false) == 0;
}

std::vector<Value> conjuncts(Value guard) {
  std::vector<Value> parts = ir::reachable({guard}, [](Value part) { return part->op != Op::kAnd; });
  std::erase_if(parts, [](Value part) { return part->op == Op::kAnd || ir::is_true(part); });
  return parts;
}

}  // namespace swell::passes
