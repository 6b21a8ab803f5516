#include "fuzz/body.hpp"

#include <fmt/format.h>

#include "fuzz/assignments.hpp"
#include "fuzz/expressions.hpp"
#include "fuzz/loads.hpp"
#include "fuzz/scalars.hpp"

namespace swell::fuzz {
namespace {

class Body {
 public:
  explicit Body(Draft& draft) : draft_(draft), random_(draft.random) {}

  std::vector<std::string> make() {
    Scope scope;
    for (const Loop& loop : draft_.loops.axes) scope.variables.push_back(loop.index);
    scope.variables.push_back(new_invariant(draft_));
    if (draft_.hazard == Hazard::kCarriedScalar) scope.variables.push_back({"carried", kInt, {0, 255}});
    while (random_.percent(25)) line(assign_scratch(draft_, scope));
    if (random_.percent(6)) line(assign_scratch_array(draft_, scope));
    for (int left = random_.between(0, 2); left > 0; --left) statement(scope);
    recurrence(scope);
    if (draft_.hazard == Hazard::kCarriedScalar) carry(scope);
    if (draft_.hazard == Hazard::kIndirectWrite) write_indirectly(scope);
    for (int left = random_.between(0, 2); left > 0; --left) statement(scope);
    return lines_;
  }

 private:
  void line(const std::string& text) { lines_.push_back(std::string(2 * depth_, ' ') + text); }

  void statement(Scope& scope) {
    const bool may_nest = depth_ < 2;
    switch (random_.between(0, 16)) {
      case 0:
      case 1:
      case 2: return local(scope);
      case 3:
      case 4:
      case 5: return line(random_fold(draft_, scope));
      case 6:
      case 7: return may_nest ? branch(scope) : store(scope);
      case 8: return may_nest ? select(scope) : store(scope);
      case 9: return line(fmt::format("if {} continue;", random_condition(draft_, scope, 1).text));
      case 10: return depth_ == 0 && !draft_.plain ? inner_loop(scope) : reassign(scope);
      case 11: return reassign(scope);
      case 12: return !draft_.promised && random_.percent(30) ? store_slanted(scope) : reassign_in_test(scope);
      default: return store(scope);
    }
  }

  void block(Scope scope) {
    const std::size_t outer_locals = locals_.size();
    ++depth_;
    for (int left = random_.pick({1, 1, 2}); left > 0; --left) statement(scope);
    --depth_;
    locals_.resize(outer_locals);
  }

  void local(Scope& scope) {
    const Slot slot = draft_.new_slot();
    const Value variable{draft_.new_name("t"), slot.type, slot.range};
    line(fmt::format("{} {} = {};", slot.type.name, variable.text, random_value(draft_, scope, 2, slot).text));
    scope.variables.push_back(variable);
    locals_.push_back(variable);
  }

  void reassign(Scope& scope) {
    if (locals_.empty()) return local(scope);
    const Value& variable = random_.pick(locals_);
    line(assignment(variable.text, {variable.type, variable.range}, random_value(draft_, scope, 2)));
  }

  void reassign_in_test(Scope& scope) {
    if (locals_.empty()) local(scope);
    const Value variable = random_.pick(locals_);
    const Value test = random_condition(draft_, scope, 1);
    const Value value = random_value(draft_, scope, 1, {variable.type, variable.range});
    line(fmt::format("if ({} {} ({} = {}) > 1) {{", test.text, random_.pick({"&&", "||", ","}), variable.text,
                     value.text));
    block(scope);
    line("}");
  }

  std::string assignment(const std::string& target, const Slot& slot, const Value& value) {
    return random_assignment(random_, target, slot, value);
  }

  void store_slanted(const Scope& scope) {
    const Value element = slanted_element(draft_);
    line(assignment(element.text, {element.type, element.range}, random_value(draft_, scope, 1)));
  }

  void store_to(int number, const Field& field, const Value& value, int scatter_chance) {
    const Offset offset =
        random_.percent(scatter_chance) ? random_offset(draft_, draft_.arrays[number]) : Offset(draft_.loops.rank());
    const Element element = access(draft_, number, field, offset, true);
    const std::string guard = element.guard.empty() ? "" : "if (" + element.guard + ") ";
    if (random_.percent(90)) return line(guard + assignment(element.text, field.slot, value));
    const bool by_reference = draft_.cxx && random_.percent(70);
    line(fmt::format("{}{{ {} {}{}; {} }}", guard, field.slot.type.name, by_reference ? "&cell = " : "*cell = &",
                     element.text, assignment(by_reference ? "cell" : "(*cell)", field.slot, value)));
  }

  void store(const Scope& scope) {
    int number = random_.between(0, static_cast<int>(draft_.arrays.size()) - 1);
    while (!draft_.arrays[number].written) --number;
    const Field& field = random_.pick(draft_.arrays[number].fields);
    store_to(number, field, random_value(draft_, scope, 2), 20);
  }

  // Makes the first array's values depend on the order of the cells.
  void recurrence(const Scope& scope) {
    const int rank = draft_.loops.rank();
    Value value = random_value(draft_, scope, random_.between(1, 3));
    for (int axis = 0; axis < rank && rank > 1; ++axis) {
      if (!random_.percent(axis == rank - 1 ? 90 : 65)) continue;
      Value neighbour = upwind_load(draft_, axis);
      if (random_.percent(50))
        neighbour = binary(neighbour, '*', neighbour.type.real ? real(neighbour.type, 1.7) : integer(31));
      value = binary(value, random_.pick({'+', '-'}), neighbour);
    }
    store_to(0, draft_.arrays[0].fields[0], value, 4);
  }

  void branch(const Scope& scope) {
    line(fmt::format("if {} {{", random_condition(draft_, scope, 2).text));
    block(scope);
    if (random_.percent(50)) {
      line("} else {");
      block(scope);
    }
    line("}");
  }

  void select(const Scope& scope) {
    const Value key = as_integer(random_, random_value(draft_, scope, 1));
    line(fmt::format("switch ({} & 7) {{", key.text));
    const int first = random_.between(0, 2), last_case = random_.between(1, 2), fallback = random_.between(0, 3);
    for (int k = 0; k <= last_case; ++k) {
      line(k == fallback ? "default: {" : fmt::format("case {}: case {}: {{", first + k, 5 + k));
      block(scope);
      line(random_.percent(75) ? "} break;" : "}");
    }
    line("}");
  }

  void inner_loop(Scope& scope) {
    local(scope);
    const std::string index = draft_.new_name("q");
    const std::string end = random_.percent(60) ? std::to_string(random_.between(1, 4))
                                                : cast(kInt, random_value(draft_, scope, 0, {kInt, {0, 3}})).text;
    // The bound may change as the loop runs, but never exceeds four.
    line(fmt::format("for (int {0} = 0; {0} < {1}; {0}++) {{", index, end));
    Scope inside = scope;
    inside.variables.push_back({index, kInt, {0, 3}});
    ++depth_;
    if (random_.percent(20)) line(fmt::format("if {} break;", random_condition(draft_, inside, 0).text));
    reassign(inside);
    --depth_;
    if (random_.percent(50)) block(inside);
    line("}");
  }

  void carry(const Scope& scope) {
    draft_.before += "  int carried = 1;\n";
    if (random_.percent(50)) draft_.after += "  note_integer(carried);\n";
    if (random_.percent(40)) line("if " + random_condition(draft_, scope, 1).text);
    line(fmt::format("carried = {};", random_value(draft_, scope, 2, {kInt, {0, 255}}).text));
  }

  void write_indirectly(const Scope& scope) {
    const Slot slot = draft_.new_slot();
    const std::string table = new_table(draft_, slot, 16);
    const Value index = cast(kInt, random_value(draft_, scope, 1, {kInt, {0, 15}}));
    line(assignment(table + "[" + index.text + "]", slot, random_value(draft_, scope, 1)));
  }

  Draft& draft_;
  Random& random_;
  std::vector<std::string> lines_;
  std::vector<Value> locals_;
  int depth_ = 0;
};

}  // namespace

std::vector<std::string> random_body(Draft& draft) { return Body(draft).make(); }

}  // namespace swell::fuzz
