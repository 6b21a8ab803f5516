#include "passes/space.hpp"

#include <algorithm>

namespace swell::passes {
namespace {

using ir::Op;
using ir::Reason;
using ir::Refusal;
using ir::Value;

std::pair<long, long> range_of(ir::Type type) {
  const long bits = std::min(8 * type.bytes - (type.kind == ir::Type::kSigned), 60L);
  return {type.kind == ir::Type::kSigned ? -(1L << bits) : 0, (1L << bits) - 1};
}

std::pair<long, long> range_of(Value value, int depth = 4) {
  const std::pair<long, long> whole = range_of(value->type);
  if (ir::is_constant(value) && value->integer >= whole.first && value->integer <= whole.second)
    return {value->integer, value->integer};
  const bool pairwise =
      value->op == Op::kAnd || value->op == Op::kRemainder || value->op == Op::kMin || value->op == Op::kMax;
  if (!pairwise || depth == 0) return whole;
  const auto a = range_of(value->args[0], depth - 1), b = range_of(value->args[1], depth - 1);
  switch (value->op) {
    case Op::kMin: return {std::min(a.first, b.first), std::min(a.second, b.second)};
    case Op::kMax: return {std::max(a.first, b.first), std::max(a.second, b.second)};
    case Op::kAnd: return b.first >= 0 ? std::pair(0L, b.second) : whole;
    default: return b.first > 0 ? std::pair(a.first >= 0 ? 0 : 1 - b.second, b.second - 1) : whole;
  }
}

Axis axis_of(const ir::Loop& loop, Algebra& algebra, ir::Graph& graph) {
  const bool until_equal = loop.condition->op == Op::kNot;
  const Value test = until_equal ? loop.condition->args[0] : loop.condition;
  const bool compares = until_equal ? test->op == Op::kEqual : test->op == Op::kLess || test->op == Op::kLessEqual;
  if (!compares || !test->args[0]->type.is_integer()) throw Refusal{Reason::kLoopForm, loop.site};
  if (!loop.first->invariant) throw Refusal{Reason::kBoundVaries, loop.site};

  Axis axis{.index = loop.index,
            .iteration = graph.leaf(Op::kIndex, ir::kLong, loop.index->integer, "iteration"),
            .first = algebra.exact(loop.first),
            .last = {},
            .step = loop.step,
            .slack = algebra.exact(test->args[1]) - algebra.exact(test->args[0]),
            .count = nullptr};
  if (axis.slack.variables() != std::vector{loop.index}) throw Refusal{Reason::kBoundVaries, loop.site};
  long used_up = -axis.slack.coefficient(loop.index).as_constant().value_or(0) * loop.step;
  if (until_equal && used_up == -1) {
    axis.slack = axis.slack * -1;
    used_up = 1;
  }
  if (used_up <= 0 || (until_equal && used_up != 1)) throw Refusal{Reason::kLoopForm, loop.site};
  if (test->op != Op::kLessEqual) axis.slack += -1;

  // An empty loop gets a count of 0 or less.
  const Polynomial room = axis.slack.with(loop.index, axis.first) + used_up;
  axis.count = graph.binary(Op::kDivide, room.value(graph), graph.constant(ir::kLong, used_up));
  axis.last = axis.first + ((used_up == 1 ? room : Polynomial::of(axis.count)) - 1) * loop.step;
  return axis;
}

}  // namespace

Polynomial Space::in_iterations(Polynomial polynomial) const {
  for (const Axis& axis : axes)
    polynomial = polynomial.with(axis.index, axis.first + Polynomial::of(axis.iteration) * axis.step);
  return polynomial;
}

Bounds Space::bounds(const Polynomial& polynomial, ir::Graph& graph) const {
  Polynomial least = polynomial.invariant_part(), greatest = least;
  for (const Value variable : polynomial.variables()) {
    const auto axis = std::ranges::find(axes, variable, &Axis::index);
    Polynomial low, high;
    if (axis == axes.end()) {
      std::tie(low, high) = range_of(variable);
    } else {
      std::tie(low, high) = axis->step > 0 ? std::pair(axis->first, axis->last) : std::pair(axis->last, axis->first);
    }
    const Polynomial factor = polynomial.coefficient(variable);
    low = low * factor;
    high = high * factor;
    if (const std::optional<long> known = factor.as_constant()) {
      least += *known > 0 ? low : high;
      greatest += *known > 0 ? high : low;
    } else {
      least += Polynomial::of(graph.binary(Op::kMin, low.value(graph), high.value(graph)));
      greatest += Polynomial::of(graph.binary(Op::kMax, low.value(graph), high.value(graph)));
    }
  }
  return {least.value(graph), greatest.value(graph)};
}

ir::Check Space::check(const Assumption& assumption, ir::Graph& graph) const {
  const Bounds taken = bounds(assumption.polynomial, graph);
  const auto [least, greatest] = range_of(assumption.type);
  return {ir::Check::kInRange,
          graph.both(graph.binary(Op::kLessEqual, graph.constant(ir::kLong, least), taken.least),
                     graph.binary(Op::kLessEqual, taken.greatest, graph.constant(ir::kLong, greatest))),
          {},
          {}};
}

bool is_narrow(Value value) {
  const auto [least, greatest] = range_of(value);
  return least >= -(1L << 16) && greatest < 1L << 16;
}

Space find_space(const ir::Nest& nest) {
  Algebra algebra(nest);
  Space space;
  for (const ir::Loop& loop : nest.loops) space.axes.push_back(axis_of(loop, algebra, *nest.graph));
  std::vector<Assumption> assumptions = algebra.take_assumptions();
  for (const ir::Loop& loop : nest.loops) {
    const ir::Type type = loop.index->type;
    if (type.kind == ir::Type::kUnsigned || type.bytes < 4 || nest.signed_wraps)
      assumptions.push_back({Polynomial::of(loop.index), type});
  }
  // A loop's test also sees the index one step past the last.
  Space tested = space;
  for (Axis& axis : tested.axes) axis.last += axis.step;
  for (const Assumption& assumption : assumptions) space.checks.push_back(tested.check(assumption, *nest.graph));
  return space;
}

}  // namespace swell::passes
