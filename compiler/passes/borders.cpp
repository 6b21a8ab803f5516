#include "passes/borders.hpp"

#include <algorithm>

#include "ir/substitute.hpp"

namespace swell::passes {
namespace {

using ir::Op;
using ir::Value;

constexpr long kWidestRim = 8;

// The truth of `difference op 0` away from one end of the axis, if it is settled near there. `growth` is what an
// iteration towards the middle adds to the difference.
std::optional<bool> settled(Op op, const Polynomial& at_end, long growth, int& rim) {
  const std::optional<long> start = at_end.as_constant();
  if (!start) return std::nullopt;
  const bool inside = op != Op::kEqual && growth < 0;
  const auto is_settled = [&](long d) {
    return op == Op::kEqual ? d * growth > 0 : (op == Op::kLess ? d < 0 : d <= 0) == inside;
  };
  for (int width = 0; width <= kWidestRim; ++width) {
    if (!is_settled(*start + width * growth)) continue;
    rim = std::max(rim, width);
    return inside;
  }
  return std::nullopt;
}

std::optional<bool> decide(const Space& space, Op op, const Polynomial& difference, ir::Rim& rim) {
  const std::vector<Value> variables = difference.variables();
  if (variables.size() != 1 || variables[0]->op != Op::kIndex) return std::nullopt;
  const long from_last = std::ssize(space.axes) - 1 - variables[0]->integer;
  const Axis& axis = space.axes[variables[0]->integer];
  const std::optional<long> factor = difference.coefficient(axis.index).as_constant();
  if (from_last > 1 || !factor || std::abs(*factor) > kWidestRim) return std::nullopt;
  const long growth = *factor * axis.step;
  const auto near_first = settled(op, difference.with(axis.index, axis.first), growth, from_last ? rim.top : rim.left);
  return near_first ? near_first
                    : settled(op, difference.with(axis.index, axis.last), -growth, from_last ? rim.bottom : rim.right);
}

}  // namespace

std::optional<Interior> find_interior(const ir::Nest& nest, const Space& space) {
  std::vector<Value> roots;
  for (const ir::Access& access : nest.accesses) {
    if (access.part == ir::Part::kCell) roots.insert(roots.end(), {access.guard, access.value});
  }
  for (const ir::Scalar& scalar : nest.scalars) {
    if (scalar.in_cell().head) roots.push_back(scalar.in_cell().end);
  }
  Interior interior{nest, {}, {}};
  ir::Replacements truths;
  for (const Value test : ir::reachable(roots, &ir::Node::invariant)) {
    const bool compares = test->op == Op::kLess || test->op == Op::kLessEqual || test->op == Op::kEqual;
    if (!compares || test->invariant || !test->args[0]->type.is_integer()) continue;
    Algebra algebra(nest);
    const auto truth =
        decide(space, test->op, algebra.exact(test->args[0]) - algebra.exact(test->args[1]), interior.rim);
    if (!truth) continue;
    truths[test] = nest.graph->truth(*truth);
    std::ranges::copy(algebra.take_assumptions(), std::back_inserter(interior.assumptions));
  }
  if (truths.empty()) return std::nullopt;
  ir::substitute(interior.nest, truths);
  if (!std::ranges::equal(nest.accesses, interior.nest.accesses, {}, &ir::Access::address, &ir::Access::address))
    return std::nullopt;
  return interior;
}

}  // namespace swell::passes
