#include "fuzz/expressions.hpp"

#include <fmt/format.h>

#include <cmath>

#include "fuzz/calls.hpp"
#include "fuzz/loads.hpp"

namespace swell::fuzz {
namespace {

Value leaf(Draft& draft, const Scope& scope) {
  if (!scope.in_cell || draft.random.percent(35)) return draft.random.pick(scope.variables);
  if (draft.random.percent(96)) return random_load(draft);
  return draft.random.percent(60) ? slanted_element(draft) : optional_load(draft);
}

Value operand(Draft& draft, const Scope& scope, int depth, const Type& type) {
  return draft.random.percent(25) ? random_constant(draft.random, type) : random_value(draft, scope, depth);
}

// What a division or a shift leaves of `a`, as a `type`.
Range shrunk(const Value& a, const Type& type, bool may_flip) {
  const Range range = range_as(a, type).with({0, 0});
  return may_flip ? Range{-range.magnitude(), range.magnitude()} : range;
}

Value quotient(Draft& draft, const Scope& scope, const Value& a) {
  Random& random = draft.random;
  const bool by_constant = random.percent(50);
  const Value b = by_constant ? integer(random.pick({2, 3, -3, 4, 7, 10, 256, 1000})) : leaf(draft, scope);
  const Type type = common_type(a.type, b.type);
  const char sign = type.real ? '/' : random.pick({'/', '%'});
  Value result{fmt::format("({} {} {})", a.text, sign, b.text), type, shrunk(a, type, !type.is_unsigned())};
  const bool may_overflow = !type.range.holds(result.range);
  if (may_overflow) result.range = type.range;
  if (by_constant) return result;
  const char* guard = type.real || may_overflow ? " >= 1" : random.pick({" != 0", " > 0", ""});
  return choice(truth(b.text + guard), result, random_constant(random, type));
}

Value shift(Draft& draft, const Scope& scope, const Value& a) {
  Random& random = draft.random;
  const bool left = random.percent(40);
  const Value bits = left ? cast(a.type.bytes == 8 ? kUnsignedLong : kUnsigned, a) : a;
  const Type type = common_type(bits.type, kInt);
  const int width = 8 * type.bytes;
  const auto by = [&](const Value& count) {
    return Value{fmt::format("({} {} {})", bits.text, left ? "<<" : ">>", count.text), type,
                 left ? type.range : shrunk(bits, type, false)};
  };
  if (random.percent(60)) return by(integer(random.between(0, random.percent(70) ? 5 : width - 1)));
  const Value count = as_integer(random, leaf(draft, scope));
  if (random.percent(70)) return by(binary(count, '&', integer(width - 1)));
  return choice(truth(fmt::format("{0} >= 0 && {0} < {1}", count.text, width)), by(count), bits);
}

Value unary(Random& random, const Value& a) {
  const Type type = common_type(a.type, kInt);
  if (!type.real && random.percent(40)) {
    return {"(~" + a.text + ")", type, type.is_unsigned() ? type.range : Range{-a.range.most - 1, -a.range.least - 1}};
  }
  const Range negated{-a.range.most, -a.range.least};
  if (type.is_unsigned()) return {"(- " + a.text + ")", type, type.range};
  if (!type.range.holds(negated)) return truth("!" + a.text);
  if (random.percent(50)) return {"(- " + a.text + ")", type, negated};
  const std::string function = type.real ? fmt::format("fabs{}", type.suffix()) : type.bytes == 4 ? "abs" : "labs";
  return {fmt::format("{}({})", function, a.text), type, {0, a.range.magnitude()}};
}

Value converted(Draft& draft, const Value& a) {
  const Type type = draft.random.pick(draft.palette);
  if (!a.type.real || type.real || type.is_bool()) return cast(type, a);
  // Straight from the real, where the guard alone keeps the conversion defined.
  Value whole{fmt::format("({}){}", type.name, a.text), type, {0, 100}};
  if (draft.random.percent(40)) return choice(truth(fmt::format("{0} >= 0 && {0} < 100", a.text)), whole, integer(1));
  if (draft.random.percent(40)) {
    const auto factor = static_cast<double>(0.99L * type.range.most / std::max(a.range.magnitude(), 1.0L));
    const std::string source = type.is_unsigned() ? fmt::format("fabs{}({})", a.type.suffix(), a.text) : a.text;
    return {fmt::format("({})({} * {})", type.name, source, real(a.type, factor).text), type, type.range};
  }
  return cast(type, as_integer(draft.random, a));
}

Value extreme(Draft& draft, const Value& a, const Value& b) {
  const Type type = common_type(a.type, b.type);
  const bool least = draft.random.percent(50);
  std::string text = fmt::format("{}({}, {})", least ? "MIN" : "MAX", a.text, b.text);
  if (type.real && draft.random.percent(40)) {
    // Adding zero hides which of two zeros it chose.
    text = fmt::format("({}{}({}, {}) + 0)", least ? "fmin" : "fmax", type.suffix(), cast(type, a).text,
                       cast(type, b).text);
  } else if (draft.cxx && draft.random.percent(60)) {
    text = fmt::format("({0})std::{1}<{0}>({2}, {3})", type.name, least ? "min" : "max", a.text, b.text);
  }
  return {text, type, range_as(a, type).with(range_as(b, type))};
}

}  // namespace

Value random_value(Draft& draft, const Scope& scope, int depth) {
  Random& random = draft.random;
  if (depth <= 0 || random.percent(12)) return leaf(draft, scope);
  const Value a = random_value(draft, scope, depth - 1);
  switch (random.between(0, 17)) {
    case 0: return quotient(draft, scope, a);
    case 1: return a.type.real ? math_call(draft, a) : shift(draft, scope, a);
    case 2: return unary(random, a);
    case 3: return converted(draft, a);
    case 4:
    case 5: return extreme(draft, a, operand(draft, scope, depth - 1, a.type));
    case 6:
    case 7: {
      const Value condition = random_condition(draft, scope, depth - 1);
      return choice(condition, a, operand(draft, scope, depth - 1, a.type));
    }
    case 8: return scope.in_cell && random.percent(50) ? look_up(draft, a) : a;
    case 9: return scope.in_cell ? function_call(draft, scope, a) : a;
    case 10: {
      const Value test = random_condition(draft, scope, 0);
      return binary(a, random.pick({'+', '*'}), test);
    }
    default: {
      const Value b = operand(draft, scope, depth - 1, a.type);
      const bool bitwise = !a.type.real && !b.type.real && random.percent(35);
      return binary(a, bitwise ? random.pick({'^', '^', '|', '&'}) : random.pick({'+', '+', '-', '*'}), b);
    }
  }
}

Value random_value(Draft& draft, const Scope& scope, int depth, const Slot& slot) {
  return fitted(draft.random, random_value(draft, scope, depth), slot);
}

Value random_condition(Draft& draft, const Scope& scope, int depth) {
  Random& random = draft.random;
  const int form = random.between(0, 11);
  if (form < 3 && depth > 0) {
    const Value a = random_condition(draft, scope, depth - 1);
    if (form == 0) return truth("!" + a.text);
    const Value b = random_condition(draft, scope, depth - 1);
    return truth(fmt::format("{} {} {}", a.text, random.pick({"&&", "&&", "||", "||", "&", "!="}), b.text));
  }
  const char* relation = random.pick({"<", "<", ">", ">", "<=", ">=", "==", "!="});
  if (form == 3 && scope.in_cell) {
    const Loop& loop = random.pick(draft.loops.axes);
    const std::string other = random.pick<std::string>(
        {std::to_string(random.between(0, 20)), plus(loop.size, -2), random.pick(draft.loops.axes).index.text});
    return truth(fmt::format("{} {} {}", loop.index.text, relation, other));
  }
  const Value a = form == 4 && scope.in_cell ? special_load(draft) : random_value(draft, scope, depth - 1);
  if (form > 8 && !a.type.real) return truth(fmt::format("({} & {}) != 0", a.text, random.pick({1, 2, 3, 5})));
  return truth(fmt::format("{} {} {}", a.text, relation, operand(draft, scope, depth - 1, a.type).text));
}

}  // namespace swell::fuzz
