#include "fuzz/types.hpp"

#include <algorithm>

namespace swell::fuzz {

Range Range::with(const Range& other) const { return {std::min(least, other.least), std::max(most, other.most)}; }

Type common_type(const Type& a, const Type& b) {
  if (a.real != b.real) return a.real ? a : b;
  const Type& wider = a.range.most >= b.range.most ? a : b;
  return wider.bytes < kInt.bytes ? kInt : wider;
}

std::vector<Type> random_palette(Random& random) {
  std::vector<Type> palette;
  for (int left = random.pick({1, 1, 2, 2, 3, 4}); left > 0; --left) {
    palette.push_back(random.percent(2)
                          ? type_named<long double>("long double")
                          : random.pick({kBool, type_named<char>("char"), type_named<signed char>("signed char"),
                                         kUnsignedChar, kShort, type_named<unsigned short>("unsigned short"), kInt,
                                         kInt, kUnsigned, kLong, kUnsignedLong, type_named<long long>("long long"),
                                         type_named<unsigned long long>("unsigned long long"), kFloat, kFloat, kFloat,
                                         kDouble, kDouble, kDouble}));
  }
  return palette;
}

Slot random_slot(Random& random, const Type& type) {
  if (type.real) return {type, kRealRange};
  if (type.is_bool() || random.percent(type.is_unsigned() || type.bytes < 4 ? 80 : 35)) return {type, type.range};
  const auto most = static_cast<long double>((1L << random.between(3, std::min(8 * type.bytes - 2, 40))) - 1);
  return {type, {type.is_unsigned() || random.percent(30) ? 0 : -most, most}};
}

}  // namespace swell::fuzz
