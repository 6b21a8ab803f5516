#include "fuzz/values.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <cmath>

namespace swell::fuzz {
namespace {

constexpr long double kLargestReal = 1e15;

// Leaves room for the rounding of a float.
Range widened(const Range& range) {
  constexpr long double kSlack = 1e-6;
  return {range.least - std::abs(range.least) * kSlack, range.most + std::abs(range.most) * kSlack};
}

Range range_of(const Range& a, char operation, const Range& b, const Type& type) {
  if (operation == '+') return {a.least + b.least, a.most + b.most};
  if (operation == '-') return {a.least - b.most, a.most - b.least};
  if (operation == '*') {
    const auto [least, most] = std::minmax({a.least * b.least, a.least * b.most, a.most * b.least, a.most * b.most});
    return {least, most};
  }
  if (operation == '&' && b.least >= 0) return {0, b.most};
  const long double bound = 2 * a.with(b).magnitude();
  const Range bits{a.with(b).least < 0 ? -bound : 0, bound};
  return type.range.holds(bits) ? bits : type.range;
}

Value scaled(const Value& value, long double magnitude) {
  const auto factor = static_cast<double>(0.99L * magnitude / std::max(value.range.magnitude(), 1.0L));
  return binary(value, '*', real(value.type, factor));
}

Value clamped(const Value& value, const Value& least, const Value& most) {
  return {fmt::format("MIN(MAX({}, {}), {})", value.text, least.text, most.text), common_type(value.type, most.type),
          least.range.with(most.range)};
}

Value fitted_integer(Random& random, const Value& value, const Range& range) {
  const auto most = static_cast<long>(range.most);
  const Range remainders{value.range.least < 0 ? -range.most : 0, range.most};
  if (range.holds(remainders) && random.percent(50)) {
    const Value divisor = integer(most + random.between(0, 1));
    return {fmt::format("({} % {})", value.text, divisor.text), common_type(value.type, divisor.type), remainders};
  }
  if (!value.type.is_unsigned() && random.percent(15))
    return clamped(value, integer(static_cast<long>(range.least)), integer(most));
  return binary(value, '&', integer(most));
}

}  // namespace

Value integer(long number) {
  const Range range{static_cast<long double>(number), static_cast<long double>(number)};
  return {fmt::format("{}", number), kInt.range.holds(range) ? kInt : kLong, range};
}

Value real(const Type& type, double number) {
  return {fmt::format("{:#.8g}{}", number, type.suffix()), type, widened({number, number})};
}

Value truth(const std::string& text) { return {"(" + text + ")", kInt, {0, 1}}; }

Value random_constant(Random& random, const Type& type) {
  if (type.real) return real(type, random.pick({0.0, -0.0, 1.0, -1.0, 0.25, 0.3, -0.7, 1.5, 2.0, 3.1, 17.0}));
  return integer(random.pick({0, 1, 1, -1, 2, 3, -5, 7, 31, 127, 128, 255, 256, 40503, 65535, 1664525}));
}

Range range_as(const Value& value, const Type& type) {
  if (type.real) return value.type == type ? value.range : widened(value.range);
  const Range whole{std::trunc(value.range.least), std::trunc(value.range.most)};
  return type.range.holds(whole) && !type.is_bool() ? whole : type.range;
}

Value cast(const Type& type, const Value& value) {
  return {fmt::format("({}){}", type.name, value.text), type, range_as(value, type)};
}

Value binary(const Value& a, char operation, const Value& b) {
  const Type type = common_type(a.type, b.type);
  Range range = range_of(range_as(a, type), operation, range_as(b, type), type);
  if (type.real) {
    if (operation == '*' && range.magnitude() > kLargestReal) return binary(a, '-', b);
    range = widened(range);
  } else if (!type.range.holds(range)) {
    if (!type.is_unsigned()) return binary(cast(type.bytes == 4 ? kUnsigned : kUnsignedLong, a), operation, b);
    range = type.range;
  }
  return {fmt::format("({} {} {})", a.text, operation, b.text), type, range};
}

Value choice(const Value& condition, const Value& a, const Value& b) {
  const Type type = common_type(a.type, b.type);
  return {fmt::format("({} ? {} : {})", condition.text, a.text, b.text), type,
          range_as(a, type).with(range_as(b, type))};
}

Value as_integer(Random& random, const Value& value) {
  if (!value.type.real) return value;
  const Type type = value.type.bytes > 4 && random.percent(40) ? kLong : kInt;
  if (random.percent(30) && type.range.holds(value.range)) return cast(type, value);
  return cast(type, scaled(value, type == kLong ? 1e14 : 1e7));
}

Value fitted(Random& random, const Value& value, const Slot& slot) {
  if (slot.type.is_bool()) {
    return random.percent(20) ? value : binary(as_integer(random, value), '&', integer(2));
  }
  if (slot.range.holds(value.range)) return value;
  if (!slot.type.real) {
    if (value.type.real) return fitted(random, as_integer(random, value), slot);
    return slot.range == slot.type.range ? value : fitted_integer(random, value, slot.range);
  }
  if (!value.type.real) return fitted(random, cast(slot.type, fitted_integer(random, value, {-1023, 1023})), slot);
  const int way = random.between(0, 9);
  if (way == 0) return clamped(value, real(value.type, -100), real(value.type, 100));
  if (way < 4 && kInt.range.holds(value.range) && value.range.magnitude() < 1e6) {
    // The fraction, unlike a scaled value, does not shrink from cell to cell.
    return {fmt::format("(({0} - (int){0}) * 100)", value.text), value.type, {-100, 100}};
  }
  return scaled(value, slot.range.most);
}

}  // namespace swell::fuzz
