#include "passes/clamps.hpp"

#include <algorithm>

#include "ir/substitute.hpp"

namespace swell::passes {
namespace {

using ir::Op;
using ir::Value;

constexpr int kMostSplits = 64;

bool is_irregular(Value value) {
  return !value->invariant && (value->op == Op::kLoad || value->op == Op::kOpaque || value->op == Op::kCarried ||
                               value->op == Op::kInnerIndex || value->op == Op::kRemainder ||
                               (value->op == Op::kAnd && value->type != ir::kCondition));
}

// A choice within the address that the indices alone decide, or null.
Value choice_in(Value address) {
  const auto is_leaf = [](Value part) { return part->invariant || is_irregular(part); };
  for (const Value part : ir::reachable({address}, is_leaf)) {
    const bool chooses = part->op == Op::kSelect || part->op == Op::kMin || part->op == Op::kMax;
    if (chooses && !part->invariant && part->type.kind != ir::Type::kReal &&
        !ir::depends_on(part->op == Op::kSelect ? part->args[0] : part, is_irregular))
      return part;
  }
  return nullptr;
}

void split(ir::Nest& nest, std::size_t k, Value choice) {
  ir::Graph& graph = *nest.graph;
  const bool selects = choice->op == Op::kSelect;
  const Value a = choice->args[selects], b = choice->args[selects + 1];
  const Value condition = selects                  ? choice->args[0]
                          : choice->op == Op::kMin ? graph.binary(Op::kLess, a, b)
                                                   : graph.binary(Op::kLess, b, a);
  const ir::Access whole = nest.accesses[k];
  nest.inner_loops.clear();  // They count accesses.
  nest.accesses.insert(nest.accesses.begin() + static_cast<long>(k), whole);
  for (const std::size_t side : {0, 1}) {
    ir::Access& access = nest.accesses[k + side];
    access.address = ir::substitute(graph, whole.address, {{choice, side ? b : a}});
    access.guard = graph.both(whole.guard, side ? graph.opposite(condition) : condition);
    access.outcome = nullptr;
    if (!whole.is_store) access.value = graph.fresh(Op::kLoad, whole.type, {access.address});
  }
  if (!whole.is_store)
    ir::substitute(nest, {{whole.value, graph.select(condition, nest.accesses[k].value, nest.accesses[k + 1].value)}});
}

}  // namespace

void split_clamps(ir::Nest& nest) {
  int splits = 0;
  for (std::size_t k = 0; k < nest.accesses.size() && splits < kMostSplits;) {
    const Value choice = nest.accesses[k].type.kind == ir::Type::kOther ? nullptr : choice_in(nest.accesses[k].address);
    if (choice) split(nest, k, choice);
    splits += choice != nullptr;
    k += choice == nullptr;
  }
}

}  // namespace swell::passes
