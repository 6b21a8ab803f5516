#include "ir/substitute.hpp"

#include <algorithm>
#include <set>

namespace swell::ir {
namespace {

// Adds to `images` every value that `roots` reach and that changes.
void rebuild(Graph& graph, const std::vector<Value>& roots, Replacements& images) {
  const std::vector<Value> values = reachable(roots, [&](Value value) { return images.contains(value); });
  std::set<Value, ById> changed;
  const auto changes = [&](Value value) { return images.contains(value) || changed.contains(value); };
  for (std::size_t known = -1; known != changed.size();) {  // Twice or more only around the cell's own loops.
    known = changed.size();
    for (const Value value : values) {
      if (!images.contains(value) && std::ranges::any_of(value->args, changes)) changed.insert(value);
    }
  }
  const auto arguments_of = [&](Value value) {
    std::vector<Value> args = value->args;
    for (Value& arg : args) arg = images.contains(arg) ? images[arg] : arg;
    return args;
  };
  std::vector<std::pair<Value, Node*>> unique;
  for (const Value value : changed) {
    if (value->op == Op::kLoad || value->op == Op::kOpaque || value->op == Op::kInnerIndex) {
      images[value] = unique.emplace_back(value, graph.fresh(value->op, value->type)).second;
    } else {
      images[value] = graph.with_arguments(value, arguments_of(value));
    }
  }
  for (const auto& [old, node] : unique) node->args = arguments_of(old);
}

std::vector<Value*> slots_of(Nest& nest) {
  std::vector<Value*> slots;
  for (Loop& loop : nest.loops) slots.insert(slots.end(), {&loop.first, &loop.condition, &loop.stride});
  for (Access& access : nest.accesses)
    slots.insert(slots.end(), {&access.address, &access.guard, &access.value, &access.outcome});
  for (Scalar& scalar : nest.scalars) {
    slots.insert(slots.end(), {&scalar.initial, &scalar.final});
    for (Passage& passage : scalar.passages)
      slots.insert(slots.end(), {&passage.entry, &passage.head, &passage.end, &passage.exit});
  }
  for (InnerLoop& loop : nest.inner_loops) {
    slots.insert(slots.end(), {&loop.counter, &loop.first, &loop.condition, &loop.guard});
    for (InnerLoop::Variable& variable : loop.variables) slots.insert(slots.end(), {&variable.head, &variable.end});
  }
  for (Value& value : nest.escaping) slots.push_back(&value);
  for (auto& [exponent, site] : nest.exponents) slots.push_back(&exponent);
  std::erase_if(slots, [](const Value* slot) { return !*slot; });
  return slots;
}

}  // namespace

Value substitute(Graph& graph, Value root, const Replacements& replacements) {
  Replacements images = replacements;
  rebuild(graph, {root}, images);
  return images.contains(root) ? images[root] : root;
}

void substitute(Nest& nest, const Replacements& replacements) {
  const std::vector<Value*> slots = slots_of(nest);
  std::vector<Value> roots;
  roots.reserve(slots.size());
  for (const Value* slot : slots) roots.push_back(*slot);
  Replacements images = replacements;
  const int first_new = static_cast<int>(nest.graph->size());
  rebuild(*nest.graph, roots, images);
  for (Value* slot : slots) *slot = images.contains(*slot) ? images[*slot] : *slot;
  for (const auto& [old, image] : images) {
    if (nest.objects.contains(old)) nest.objects.emplace(image, nest.objects[old]);
    if (image->id < first_new || image->invariant) continue;
    if (nest.names.contains(old)) nest.names.emplace(image, nest.names[old]);
    if (const auto next = nest.statements.upper_bound(old->id); next != nest.statements.begin())
      nest.statements.emplace(image->id, std::prev(next)->second);
  }

  // Nothing chooses what such a load would give, but a Select may still name it.
  Replacements unread;
  for (const Access& access : nest.accesses) {
    if (!access.is_store && access.value->op == Op::kLoad && is_false(access.guard) && access.type.kind != Type::kOther)
      unread[access.value] = nest.graph->constant(access.type, 0);
  }
  if (!unread.empty()) substitute(nest, unread);
}

}  // namespace swell::ir
