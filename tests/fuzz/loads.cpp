#include "fuzz/loads.hpp"

#include <fmt/format.h>

namespace swell::fuzz {
namespace {

Value load(Draft& draft, int array, const Field& field, const Offset& offset) {
  const Element element = access(draft, array, field, offset, false);
  Value value{element.text, field.slot.type, field.slot.range};
  if (element.guard.empty()) return value;
  return choice(truth(element.guard), value, random_constant(draft.random, value.type));
}

void add_table(Draft& draft, const std::string& name, const Type& type, int count) {
  const std::string declarator =
      fmt::format("{} *{}{}", type.name, draft.random.percent(80) ? "__restrict " : "", name);
  draft.parameters.push_back({declarator, name});
  draft.preparation += fmt::format("  {} = AS({})allocate({}, sizeof({}));\n", declarator, name, count, type.name);
}

}  // namespace

Offset random_offset(Draft& draft, const Array& array) {
  Random& random = draft.random;
  const int rank = draft.loops.rank(), reach = draft.loops.reach;
  Offset offset(rank);
  // In these two, most neighbours would make a chain through every cell.
  const bool chains = array.written && (rank == 1 || std::ssize(array.dimensions) < rank);
  if (random.percent(chains ? 85 : 15)) return offset;
  const int side = random.pick({-1, -1, 1});
  for (int axis = 0; axis < rank; ++axis) {
    if (random.percent(30)) continue;
    const int step = draft.loops.axes[axis].step;
    offset[axis] = draft.upwind ? random.between(0, reach) * (step > 0 ? side : -side) : random.between(-reach, reach);
    if (random.percent(80)) offset[axis] -= offset[axis] % step;
  }
  return offset;
}

Element access(Draft& draft, int array, const Field& field, const Offset& offset, bool is_store) {
  draft.accesses.push_back({array, offset, is_store});
  return element_at(draft.random, draft.loops, draft.arrays[array], field, offset);
}

Value random_load(Draft& draft) {
  const int number = draft.random.between(0, static_cast<int>(draft.arrays.size()) - 1);
  const Array& array = draft.arrays[number];
  const Field& field = draft.random.pick(array.fields);
  return load(draft, number, field, random_offset(draft, array));
}

Value upwind_load(Draft& draft, int axis) {
  Offset offset(draft.loops.rank());
  offset[axis] = -draft.loops.axes[axis].step;
  return load(draft, 0, draft.arrays[0].fields[0], offset);
}

std::string new_table(Draft& draft, const Slot& slot, int count) {
  std::string name = draft.new_name("table");
  add_table(draft, name, slot.type, count);
  draft.preparation += filling(name, std::to_string(count), std::string(slot.type.name), slot);
  return name;
}

Value look_up(Draft& draft, const Value& key) {
  Random& random = draft.random;
  const Slot slot = draft.new_slot();
  const Value whole = as_integer(random, key);
  const bool is_byte = kUnsignedChar.range.holds(whole.range);
  const int count = is_byte ? 256 : random.pick({4, 16, 64});
  const std::string table = new_table(draft, slot, count);
  const auto at = [&](const Value& index) { return Value{table + "[" + index.text + "]", slot.type, slot.range}; };
  if (is_byte) return at(whole);
  if (random.percent(60)) return at(fitted(random, whole, {kInt, {0, count - 1.0L}}));
  const Value index = cast(kInt, fitted(random, whole, {kInt, {-127, 127}}));
  return choice(truth(fmt::format("{0} >= 0 && {0} < {1}", index.text, count)), at(index),
                random_constant(random, slot.type));
}

Value slanted_element(Draft& draft) {
  Random& random = draft.random;
  if (!draft.slanted) {
    const Loop &a = random.pick(draft.loops.axes), &b = draft.loops.axes.back();
    const char* form = random.pick({"{0} + {1}", "{2} + {0} - {1}", "2 * {1}", "2 * {0} + {1}", "{1} / 2", "0"});
    const Slot slot = draft.new_slot();
    draft.slanted = {new_table(draft, slot, 2 * (a.largest_size + b.largest_size) + 3),
                     fmt::format(fmt::runtime(form), a.index.text, b.index.text, b.size), slot};
  }
  const auto& [name, subscript, slot] = *draft.slanted;
  return {fmt::format("{}[{}]", name, plus(subscript, random.between(0, 2))), slot.type, slot.range};
}

Value optional_load(Draft& draft) {
  const Loop& loop = draft.random.pick(draft.loops.axes);
  const Slot slot = draft.new_slot();
  const std::string table = new_table(draft, slot, loop.largest_size + 1);
  draft.preparation += fmt::format("  if (draw(0, 1)) {} = 0;\n", table);
  const Value element{fmt::format("{}[{}]", table, draft.random.percent(50) ? "0" : loop.index.text), slot.type,
                      slot.range};
  return choice(truth(table), element, random_constant(draft.random, slot.type));
}

Value special_load(Draft& draft) {
  const Type type = draft.random.pick({kFloat, kDouble});
  const Loop& loop = draft.random.pick(draft.loops.axes);
  const std::string name = draft.new_name("special");
  add_table(draft, name, type, loop.largest_size);
  draft.preparation +=
      fmt::format("  fill({0}, {1}, sizeof({2}), sizeof({2}), SPECIAL, -2, 2);\n", name, loop.largest_size, type.name);
  return {fmt::format("{}[{}]", name, loop.index.text), type, type.range};
}

}  // namespace swell::fuzz
