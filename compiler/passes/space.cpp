#include "passes/space.hpp"

#include <algorithm>
#include <utility>

#include "passes/guards.hpp"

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

constexpr long kLongestStep = 1 << 20;

// An unsigned index that counts down until it wraps: `i < n`, `i != -1`, `i-- > 0`. Gives what must hold at first.
std::optional<Value> counts_through_zero(const ir::Loop& loop, ir::Graph& graph) {
  const Value index = loop.index, test = loop.condition->op == Op::kNot ? loop.condition->args[0] : loop.condition;
  if (loop.step() != -1 || index->type.kind != ir::Type::kUnsigned || index->type.bytes < 4) return std::nullopt;
  if (test == loop.condition && test->op == Op::kLess && test->args[0] == index && test->args[1]->invariant &&
      loop.first->invariant)
    return graph.binary(Op::kLess, loop.first, test->args[1]);
  const Value zero = graph.constant(index->type, 0),
              next = graph.binary(Op::kAdd, index, graph.constant(index->type, 1));
  const Value not_last = graph.opposite(graph.binary(Op::kEqual, index, graph.constant(index->type, -1)));
  const bool ends_at_zero = loop.condition == not_last || loop.condition == graph.nonzero(next) ||
                            loop.condition == graph.binary(Op::kLess, zero, next);
  return ends_at_zero ? std::optional(graph.truth(true)) : std::nullopt;
}

// The right side of a comparison less the left.
Polynomial difference_in(Value test, Algebra& algebra, ir::Graph& graph) {
  if (test->args[0]->type.is_integer()) return algebra.exact(test->args[1]) - algebra.exact(test->args[0]);
  const auto place = [&](Value pointer) {
    return Polynomial::of(graph.convert(ir::kLong, ir::root_of(pointer))) + algebra.offset(pointer);
  };
  return place(test->args[1]) - place(test->args[0]);
}

// At least 0 exactly where one comparison of a loop's test holds, up to where it first fails.
Polynomial slack_of(Value condition, const ir::Loop& loop, Algebra& algebra, ir::Graph& graph) {
  const bool until_equal = condition->op == Op::kNot;
  const Value test = until_equal ? condition->args[0] : condition;
  const bool compares = until_equal ? test->op == Op::kEqual : test->op == Op::kLess || test->op == Op::kLessEqual;
  if (!compares || (!test->args[0]->type.is_integer() && test->args[0]->type != ir::kPointer))
    throw Refusal{Reason::kLoopForm, loop.site};
  Polynomial slack = difference_in(test, algebra, graph);
  const long growth = slack.coefficient(loop.index).as_constant().value_or(0) * loop.step();
  if (until_equal && growth > 0) slack = slack * -1;
  // A pointer that steps over its end would leave its array.
  if (until_equal && std::abs(growth) != 1 && test->args[0]->type != ir::kPointer)
    throw Refusal{Reason::kLoopForm, loop.site};
  return slack - (test->op != Op::kLessEqual);
}

// Sets the axis's slack and `starts`, and returns how much of the slack an iteration uses up.
long find_slack(const ir::Loop& loop, Algebra& algebra, ir::Graph& graph, Axis& axis) {
  axis.slack = Polynomial::of(loop.index);
  if (const std::optional<Value> starts = counts_through_zero(loop, graph)) {
    axis.starts = *starts;
    return 1;
  }
  long used_up = 0;
  for (const Value condition : conjuncts(loop.condition)) {
    const Polynomial slack = slack_of(condition, loop, algebra, graph), at_first = slack.with(loop.index, axis.first);
    const long use = -slack.coefficient(loop.index).as_constant().value_or(0) * loop.step();
    if (use < 0 && at_first.invariant()) {  // Once true, it stays so.
      axis.starts =
          graph.both(axis.starts, graph.binary(Op::kLessEqual, graph.constant(ir::kLong, 0), at_first.value(graph)));
    } else if (use <= 0 || (used_up != 0 && use != used_up)) {
      throw Refusal{Reason::kLoopForm, loop.site};
    } else if (std::exchange(used_up, use) == 0) {
      axis.slack = slack;
    } else {
      const Polynomial room = slack.with(loop.index, 0);
      axis.slack =
          slack - room +
          Polynomial::of(graph.binary(Op::kMin, room.value(graph), axis.slack.with(loop.index, 0).value(graph)));
    }
  }
  if (used_up == 0) throw Refusal{Reason::kLoopForm, loop.site};
  return used_up;
}

// The count is null if the bounds depend on something that varies.
Axis axis_of(const ir::Loop& loop, Algebra& algebra, ir::Graph& graph) {
  if (!ir::is_constant(loop.stride) || loop.step() == 0 || loop.step() > kLongestStep || loop.step() < -kLongestStep)
    throw Refusal{Reason::kLoopForm, loop.site};
  Axis axis{.index = loop.index,
            .iteration = graph.leaf(Op::kIndex, ir::kLong, loop.index->integer, "iteration"),
            .first = algebra.exact(loop.first),
            .last = {},
            .step = loop.step(),
            .slack = {},
            .count = nullptr,
            .starts = graph.truth(true)};
  const long used_up = find_slack(loop, algebra, graph, axis);
  if (!axis.first.invariant() || axis.slack.variables() != std::vector{loop.index}) {
    if (used_up != 1) throw Refusal{Reason::kBoundVaries, loop.site};
    return axis;
  }
  // An empty loop gets a count of 0 or less.
  const Polynomial room = axis.slack.with(loop.index, axis.first) + used_up;
  axis.count = graph.binary(Op::kDivide, room.value(graph), graph.constant(ir::kLong, used_up));
  axis.last = axis.first + ((used_up == 1 ? room : Polynomial::of(axis.count)) - 1) * axis.step;
  return axis;
}

// The rows' bounds are worked out before the nest runs, from the outer indices and from memory that every row reads.
void require_inspectable(const ir::Nest& nest, const Axis& axis) {
  std::vector<Value> parts = axis.first.variables();
  std::ranges::copy_if(axis.slack.variables(), std::back_inserter(parts),
                       [&](Value part) { return part != axis.index; });
  for (const Value part : ir::reachable(parts)) {
    const auto load = std::ranges::find(nest.accesses, part, &ir::Access::value);
    const bool unknown = part == axis.index || part->op == Op::kCarried || part->op == Op::kOpaque ||
                         part->op == Op::kInnerIndex || part->op == Op::kLocal;
    if (unknown || (part->op == Op::kLoad && !ir::is_true(load->guard)))
      throw Refusal{Reason::kBoundVaries, nest.loops.back().site};
  }
}

void widen_to_hull(Axis& axis, ir::Graph& graph) {
  const std::string number = std::to_string(axis.index->integer);
  axis.first = Polynomial::of(graph.leaf(Op::kSymbol, ir::kLong, 0, "swell_first" + number));
  axis.count = graph.leaf(Op::kSymbol, ir::kLong, 0, "swell_n" + number);
  axis.last = axis.first + (Polynomial::of(axis.count) - 1) * axis.step;
  axis.slack = (axis.last - Polynomial::of(axis.index)) * axis.step;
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

Value fixed_count(const ir::Nest& nest, int axis) {
  Algebra algebra(nest);
  const ir::Loop& loop = nest.loops[axis];
  const auto is_carried = [](Value part) { return part->op == Op::kCarried; };
  return ir::depends_on(loop.condition, is_carried) ? nullptr : axis_of(loop, algebra, *nest.graph).count;
}

Space find_space(const ir::Nest& nest) {
  ir::Graph& graph = *nest.graph;
  Algebra algebra(nest);
  Space space;
  std::vector<std::vector<Assumption>> assumptions;
  for (const ir::Loop& loop : nest.loops) {
    Axis& axis = space.axes.emplace_back(axis_of(loop, algebra, graph));
    assumptions.push_back(algebra.take_assumptions());
    if (axis.count) continue;
    if (&loop != &nest.loops.back() || nest.rank() == 1) throw Refusal{Reason::kBoundVaries, loop.site};
    require_inspectable(nest, axis);
    space.row = {axis.first, axis.slack};
    widen_to_hull(axis, graph);
  }
  for (int k = 0; k < nest.rank(); ++k) {
    const ir::Loop& loop = nest.loops[k];
    const ir::Type type = loop.index->type;
    if (type.kind == ir::Type::kUnsigned || type.bytes < 4 || nest.signed_wraps)
      assumptions[k].push_back({Polynomial::of(loop.index), type});
    // A loop's test also sees the index one step past the last.
    Space tested = space;
    if (!counts_through_zero(loop, graph)) tested.axes[k].last += loop.step();
    space.checks.push_back({ir::Check::kInRange, space.axes[k].starts, {}, {}});
    for (const Assumption& assumption : assumptions[k]) space.checks.push_back(tested.check(assumption, graph));
  }
  return space;
}

}  // namespace swell::passes
