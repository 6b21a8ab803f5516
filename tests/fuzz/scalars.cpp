#include "fuzz/scalars.hpp"

#include <fmt/format.h>

#include <utility>

#include "fuzz/expressions.hpp"
#include "fuzz/loads.hpp"

namespace swell::fuzz {
namespace {

std::string declare(Draft& draft, const std::string& stem, const Type& type, const std::string& initial) {
  std::string name = draft.new_name(stem);
  draft.before += fmt::format("  {} {} = {};\n", type.name, name, initial);
  return name;
}

void note(Draft& draft, const Type& type, const std::string& text) {
  draft.after += fmt::format("  note_{}({});\n", type.real ? "real" : "integer", text);
}

bool add_reduction(Draft& draft, const std::string& operation, const std::string& name, int chance) {
  const bool listed = draft.random.percent(chance);
  if (listed) draft.clauses += fmt::format(" reduction({}: {})", operation, name);
  return listed;
}

std::string update(Random& random, const std::string& name, char operation, const Value& value) {
  switch (random.between(0, operation == '-' ? 2 : 3)) {
    case 0: return fmt::format("{0} = {0} {1} {2};", name, operation, value.text);
    case 3: return fmt::format("{0} = {2} {1} {0};", name, operation, value.text);
    default: return fmt::format("{} {}= {};", name, operation, value.text);
  }
}

std::string sum(Draft& draft, const Scope& scope, const Type& type) {
  Random& random = draft.random;
  const std::string name = declare(draft, "sum", type, random.pick({"0", "1"}));
  note(draft, type, name);
  if (!type.is_bool()) add_reduction(draft, "+", name, type.real ? 85 : 30);
  if (!type.real && !type.is_bool() && random.percent(20)) return name + "++;";
  // Even a float holds the sum exactly: of two such statements, with an inner loop of four around each.
  static_assert(kMostCells * 2 * 4 * 31 < 1 << 24);
  const bool wraps = type.is_unsigned() && type.bytes >= 4;
  const Slot slot = wraps ? Slot{type, type.range} : Slot{kInt, {-31, 31}};
  return draft.repeatable_folds.emplace_back([&draft, name, slot](const Scope& at) {
    const Value term = cast(slot.type, random_value(draft, at, 1, slot));
    return update(draft.random, name, draft.random.pick({'+', '+', '-'}), term);
  })(scope);
}

std::string bits(Draft& draft, const Scope& scope, const Type& type) {
  const char operation = draft.random.pick({'^', '^', '|', '&', type.is_unsigned() && type.bytes >= 4 ? '*' : '^'});
  const std::string name = declare(draft, "bits", type, operation == '&' ? "-1" : "1");
  note(draft, type, name);
  if (!type.is_bool()) add_reduction(draft, std::string(1, operation), name, 30);
  const Value value = cast(type, random_value(draft, scope, 1, {type, type.range}));
  return update(draft.random, name, operation, operation == '*' ? binary(value, '|', integer(1)) : value);
}

std::string extreme(Draft& draft, const Scope& scope, Slot slot) {
  Random& random = draft.random;
  const bool special = slot.type.real && random.percent(25);
  const Value value = special ? special_load(draft) : cast(slot.type, random_value(draft, scope, 1, slot));
  const Type& type = value.type;
  const bool least = random.percent(50);
  const std::string name = declare(draft, "best", type, random.pick({"0", least ? "100" : "-100"}));
  const std::string kind = least ? "min" : "max";
  const int form = random.between(0, 5);
  const bool listed = !special && form != 0 && add_reduction(draft, kind, name, 30);
  const bool of_numbers = form == 1 && type.real;
  // Adding zero hides which of two zeros was kept, where that is not defined.
  note(draft, type, listed || of_numbers ? name + " + 0" : name);
  const std::string test = fmt::format("{} {}{} {}", value.text, least ? '<' : '>', random.pick({"", "", "="}), name);
  if (!special) {
    // Without a clause, the second statement may pull the other way.
    const char relation = least == (listed || of_numbers || random.percent(70)) ? '<' : '>';
    draft.repeatable_folds.emplace_back([&draft, name, slot, relation](const Scope& at) {
      const Value other = cast(slot.type, random_value(draft, at, 1, slot));
      return fmt::format("if ({1} {2} {0}) {0} = {1};", name, other.text, relation);
    });
  }
  if (form == 0 && random.percent(40)) {
    const std::string place = declare(draft, "place", kInt, "-1");
    note(draft, kInt, place);
    return fmt::format("if ({}) {{ {} = {}; {} = {}; }}", test, name, value.text, place,
                       random.pick(draft.loops.axes).index.text);
  }
  if (of_numbers) return fmt::format("{0} = f{1}{2}({0}, {3});", name, kind, type.suffix(), value.text);
  if (form == 2) return fmt::format("{0} = {1} ? {2} : {0};", name, test, value.text);
  if (form == 3 && draft.cxx) return fmt::format("{0} = std::{1}({0}, {2});", name, kind, value.text);
  if (form == 3) return fmt::format("{0} = {1}({0}, {2});", name, least ? "MIN" : "MAX", value.text);
  return fmt::format("if ({}) {} = {};", test, name, value.text);
}

std::string flag(Draft& draft, const Scope& scope) {
  Random& random = draft.random;
  const Type type = random.pick({kInt, kBool, kUnsignedChar, kLong});
  const bool rises = random.percent(60);
  const std::string name = declare(draft, "flag", type, rises ? "0" : "1");
  note(draft, type, name);
  const Value condition = random_condition(draft, scope, 1);
  if (random.percent(65)) return fmt::format("if {} {} = {};", condition.text, name, rises ? 1 : 0);
  add_reduction(draft, rises ? "||" : "&&", name, 80);
  return fmt::format("{0} = {0} {1} {2};", name, rises ? "||" : "&&", condition.text);
}

}  // namespace

Value new_invariant(Draft& draft) {
  const Slot slot = draft.new_slot();
  const std::string drawn = declare(draft, "drawn", kLong, "draw(-300, 300)");
  const Value value = fitted(draft.random, {drawn, kLong, {-300, 300}}, slot);
  return {declare(draft, "given", slot.type, value.text), slot.type, slot.range};
}

std::string assign_scratch(Draft& draft, Scope& scope) {
  const Slot slot = draft.new_slot();
  const std::string name = declare(draft, "scratch", slot.type, "1");
  const int use = draft.random.between(0, 3);
  if (use == 0) draft.clauses += fmt::format(" private({})", name);
  if (use >= 2) note(draft, slot.type, name);
  const Value value = random_value(draft, scope, 2, slot);
  scope.variables.push_back({name, slot.type, slot.range});
  return fmt::format("{} = {};", name, value.text);
}

std::string assign_scratch_array(Draft& draft, Scope& scope) {
  const Slot slot = draft.new_slot();
  const std::string name = draft.new_name("scratch");
  std::string text = fmt::format("{} {}[2];", slot.type.name, name);
  if (draft.random.percent(50)) {
    draft.before += "  " + std::exchange(text, {}) + "\n";
    if (draft.random.percent(80)) draft.clauses += fmt::format(" private({})", name);
  }
  for (int k = 0; k < 2; ++k) text += fmt::format(" {}[{}] = {};", name, k, random_value(draft, scope, 1, slot).text);
  const std::string varying = draft.loops.axes.back().index.text + " & 1";
  for (const std::string& subscript : {std::string("0"), draft.random.percent(60) ? "1" : varying})
    scope.variables.push_back({fmt::format("{}[{}]", name, subscript), slot.type, slot.range});
  return text.substr(text[0] == ' ');
}

std::string random_fold(Draft& draft, const Scope& scope) {
  if (!draft.repeatable_folds.empty() && draft.random.percent(50)) {
    const auto again = std::move(draft.repeatable_folds.back());
    draft.repeatable_folds.pop_back();
    return again(scope);
  }
  const Slot slot = draft.new_slot();
  switch (draft.random.between(0, 5)) {
    case 0: return flag(draft, scope);
    case 1: return bits(draft, scope, slot.type.real ? kUnsigned : slot.type);
    case 2:
    case 3: return sum(draft, scope, slot.type);
    default: return extreme(draft, scope, slot);
  }
}

}  // namespace swell::fuzz
