#include "passes/inductions.hpp"

#include <algorithm>
#include <utility>

#include "ir/substitute.hpp"
#include "passes/space.hpp"

namespace swell::passes {
namespace {

using ir::Op;
using ir::Value;

constexpr int kLongestCycle = 4;

// What is added to `head` to make `end`, as a `long`; null unless that is all that happens, and is invariant.
Value step_between(ir::Graph& graph, Value head, Value end) {
  if (head->type != ir::kPointer && (!head->type.is_integer() || head->type.bytes < 4)) return nullptr;
  Value step = graph.constant(ir::kLong, 0);
  while (end != head) {
    if (end->op != Op::kAdd && end->op != Op::kSubtract) return nullptr;
    const int other = end->op == Op::kAdd && end->args[0]->invariant ? 0 : 1;
    if (!end->args[other]->invariant || end->args[other]->type == ir::kPointer) return nullptr;
    step = graph.binary(end->op, step, graph.convert(ir::kLong, end->args[other]));
    end = end->args[1 - other];
  }
  return step;
}

class Solver {
 public:
  Solver(ir::Nest& nest, int axis) : nest_(nest), graph_(*nest.graph), axis_(axis) {
    const ir::Loop& loop = nest.loops[axis];
    distance_ =
        graph_.binary(Op::kSubtract, graph_.convert(ir::kLong, loop.index), graph_.convert(ir::kLong, loop.first));
    stride_ = loop.step();
    count_ = fixed_count(nest, axis);
    std::vector<Value> uses;
    for (const ir::Access& access : nest.accesses)
      uses.insert(uses.end(), {access.address, access.guard, access.value});
    for (const ir::Loop& inner : nest.loops) uses.insert(uses.end(), {inner.first, inner.condition});
    uses.insert(uses.end(), nest.escaping.begin(), nest.escaping.end());
    for (const ir::Scalar& scalar : nest.scalars) {
      // A variable that a row starts from may pass the value on.
      if (axis + 1 < nest.rank() && scalar.in_cell().is_open() && scalar.in_cell().entry != scalar.passages[axis].head)
        uses.push_back(scalar.in_cell().entry);
    }
    used_ = ir::reachable(uses);
  }

  void run() {
    std::vector<ir::Passage*> others;
    for (ir::Scalar& scalar : nest_.scalars) {
      ir::Passage& passage = scalar.passages[axis_];
      if (!passage.head) continue;
      passage.step = std::ranges::binary_search(used_, passage.head, ir::ById())
                         ? step_between(graph_, passage.head, passage.end)
                         : nullptr;
      const Value pace = passage.step ? per_index(passage.step) : nullptr;
      if (!pace) {
        passage.step = nullptr;
        others.push_back(&passage);
        continue;
      }
      forms_[passage.head] = advanced(passage, distance_, pace);
      if (count_) forms_[passage.exit] = advanced(passage, count_, passage.step);
    }
    if (axis_ + 1 < nest_.rank() && count_ && std::abs(stride_) == 1) solve_cycles(others);
    // Where the loop ends by one of them, its count is known only now.
    const ir::Replacements heads = std::exchange(forms_, {});
    ir::substitute(nest_, heads);
    if (count_) return;
    count_ = fixed_count(nest_, axis_);
    if (!count_) return;
    for (const ir::Scalar& scalar : nest_.scalars) {
      if (const ir::Passage& passage = scalar.passages[axis_]; passage.step)
        forms_[passage.exit] = advanced(passage, count_, passage.step);
    }
    ir::substitute(nest_, forms_);
  }

 private:
  // What a step of an iteration comes to for each unit of the index; null unless that is whole.
  Value per_index(Value step) {
    if (std::abs(stride_) == 1) return graph_.binary(Op::kMultiply, step, graph_.constant(ir::kLong, stride_));
    return ir::is_constant(step) && step->integer % stride_ == 0 ? graph_.constant(ir::kLong, step->integer / stride_)
                                                                 : nullptr;
  }

  Value advanced(const ir::Passage& passage, Value times, Value step) {
    const Value moved = graph_.binary(Op::kMultiply, times, step);
    return graph_.binary(Op::kAdd, passage.entry,
                         passage.entry->type == ir::kPointer ? moved : graph_.convert(passage.entry->type, moved));
  }

  Value chosen(const std::vector<Value>& cycle, Value iterations) {
    const Value phase = graph_.binary(Op::kRemainder, iterations, graph_.constant(ir::kLong, std::ssize(cycle)));
    Value value = cycle[0];
    for (long k = 1; k < std::ssize(cycle); ++k)
      value = graph_.select(graph_.binary(Op::kEqual, phase, graph_.constant(ir::kLong, k)), cycle[k], value);
    return value;
  }

  [[nodiscard]] bool are_equal(Value a, Value b) const {
    Algebra algebra(nest_);
    return a == b || (a->type.is_integer() && a->type.bytes >= 4 && algebra.congruent(a) == algebra.congruent(b));
  }

  // The values that a variable takes, if it comes back to its first along with all that it is made from.
  std::vector<Value> cycle_of(const ir::Passage& wanted, const std::vector<ir::Passage*>& all) {
    std::vector<const ir::Passage*> group = {&wanted};
    for (std::size_t k = 0; k < group.size(); ++k) {
      for (const ir::Passage* other : all) {
        const auto is_other = [&](Value part) { return part == other->head; };
        if (std::ranges::count(group, other) == 0 && ir::depends_on(group[k]->end, is_other)) group.push_back(other);
      }
    }
    ir::Replacements state;
    for (const ir::Passage* member : group) state[member->head] = member->entry;
    for (std::vector<Value> cycle; std::ssize(cycle) < kLongestCycle;) {
      if (!std::ranges::all_of(state, [](const auto& entry) { return entry.second->invariant; })) break;
      cycle.push_back(state[wanted.head]);
      ir::Replacements next;
      for (const ir::Passage* member : group) next[member->head] = ir::substitute(graph_, member->end, state);
      state = next;
      if (std::ranges::all_of(group, [&](const ir::Passage* p) { return are_equal(state[p->head], p->entry); }))
        return cycle;
    }
    return {};
  }

  void solve_cycles(const std::vector<ir::Passage*>& passages) {
    for (ir::Passage* passage : passages) {
      if (passage->head->type != ir::kPointer && !passage->head->type.is_integer()) continue;
      passage->cycle = cycle_of(*passage, passages);
      if (passage->cycle.empty()) continue;
      forms_[passage->head] = chosen(passage->cycle, per_index(distance_));
      forms_[passage->exit] = chosen(passage->cycle, count_);
    }
  }

  ir::Nest& nest_;
  ir::Graph& graph_;
  int axis_;
  long stride_;
  Value distance_, count_;  // The first is from the first index.
  std::vector<Value> used_;
  ir::Replacements forms_;
};

}  // namespace

void solve_inductions(ir::Nest& nest) {
  if (nest.rank() == 1 || nest.scalars.empty()) return;
  for (int axis = nest.rank() - 1; axis >= 0; --axis) {
    const Value stride = nest.loops[axis].stride;
    if (ir::is_constant(stride) && stride->integer != 0) Solver(nest, axis).run();
  }
}

}  // namespace swell::passes
