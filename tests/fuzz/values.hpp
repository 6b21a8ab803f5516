/// Expressions that know their range. An operation that could overflow is rewritten into one that cannot, so that
/// every value is defined and every real is finite:
///
///     a + b, both any int        (unsigned)a + b
#pragma once

#include <string>

#include "fuzz/types.hpp"

namespace swell::fuzz {

struct Value {
  std::string text;  ///< Binds as tightly as a cast, and has no side effects.
  Type type;
  Range range;
};

Value integer(long number);
Value real(const Type& type, double number);
Value truth(const std::string& text);
Value random_constant(Random& random, const Type& type);

/// The range that `value` has as a `type`. A real must fit an integer type.
Range range_as(const Value& value, const Type& type);
Value cast(const Type& type, const Value& value);
/// `operation` is one of + - *, or for integers one of & | ^.
Value binary(const Value& a, char operation, const Value& b);
Value choice(const Value& condition, const Value& a, const Value& b);

/// An integer made from `value`.
Value as_integer(Random& random, const Value& value);
/// Something made from `value` that may be assigned to the slot.
Value fitted(Random& random, const Value& value, const Slot& slot);

}  // namespace swell::fuzz
