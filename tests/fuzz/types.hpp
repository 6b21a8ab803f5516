/// C's arithmetic types, and the ranges that generated values stay in.
#pragma once

#include <limits>
#include <string_view>
#include <type_traits>
#include <vector>

#include "fuzz/random.hpp"

namespace swell::fuzz {

struct Range {
  long double least, most;

  bool holds(const Range& other) const { return least <= other.least && other.most <= most; }
  long double magnitude() const { return -least > most ? -least : most; }
  Range with(const Range& other) const;
  bool operator==(const Range&) const = default;
};

struct Type {
  std::string_view name;
  int bytes;
  bool real;
  Range range;

  bool is_bool() const { return range.most == 1; }
  bool is_unsigned() const { return range.least == 0; }
  /// Of its literals and of its math functions, if it is real.
  std::string_view suffix() const { return bytes == 4 ? "f" : bytes == 8 ? "" : "l"; }
  bool operator==(const Type&) const = default;
};

template <class T>
constexpr Type type_named(std::string_view name) {
  using Limits = std::numeric_limits<T>;
  return {name, sizeof(T), std::is_floating_point_v<T>, {Limits::lowest(), Limits::max()}};
}

constexpr Type kBool = type_named<bool>("bool");
constexpr Type kUnsignedChar = type_named<unsigned char>("unsigned char");
constexpr Type kShort = type_named<short>("short");
constexpr Type kInt = type_named<int>("int");
constexpr Type kUnsigned = type_named<unsigned>("unsigned");
constexpr Type kLong = type_named<long>("long");
constexpr Type kUnsignedLong = type_named<unsigned long>("unsigned long");
constexpr Type kSize = type_named<std::size_t>("size_t");
constexpr Type kFloat = type_named<float>("float");
constexpr Type kDouble = type_named<double>("double");

/// The usual arithmetic conversions.
Type common_type(const Type& a, const Type& b);

/// A variable or an element, and the range that every assignment keeps it in. The range is the type's own, or
/// kRealRange, or reaches from 0 or from 1 - 2^k up to 2^k - 1.
struct Slot {
  Type type;
  Range range;
};

constexpr Range kRealRange{-128, 128};

/// The few types that one nest mixes.
std::vector<Type> random_palette(Random& random);
Slot random_slot(Random& random, const Type& type);

}  // namespace swell::fuzz
