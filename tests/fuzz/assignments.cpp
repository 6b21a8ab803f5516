#include "fuzz/assignments.hpp"

#include <fmt/format.h>

namespace swell::fuzz {
namespace {

// For a target that may hold any value of its integer type.
std::string wrapping(Random& random, const std::string& target, const Type& type, const Value& whole) {
  const bool is_narrow = type.bytes < kInt.bytes;
  const bool may_add = common_type(type, whole.type).is_unsigned() || (is_narrow && whole.range.magnitude() < 30000);
  const char operation = may_add ? random.pick({'+', '-', '*', '^'}) : '^';
  std::string first = fmt::format("{} {}= {};", target, operation, whole.text);
  const bool may_step = !type.is_bool() && (is_narrow || type.is_unsigned());
  if (!may_step || random.percent(70)) return first;
  const char* second = random.pick({"{}++;", "--{};", "{} >>= 1;", "{} /= -3;", "{} %= 1001;", "{} |= 4;"});
  return fmt::format("{{ {} {} }}", first, fmt::format(fmt::runtime(second), target));
}

}  // namespace

std::string random_assignment(Random& random, const std::string& target, const Slot& slot, const Value& value) {
  if (slot.range == slot.type.range && random.percent(35))
    return wrapping(random, target, slot.type, as_integer(random, value));
  if (slot.type.real && random.percent(15)) {
    // The second assignment brings the sum back into range.
    const Value term = fitted(random, value, slot);
    const char operation = random.pick({'+', '-'});
    return fmt::format("{{ {0} {1}= {2}; {0} {3}; }}", target, operation, term.text,
                       random.pick({"*= 0.49", "*= -0.3f", "/= 3", "/= 2.1f"}));
  }
  const Value mixed = random.percent(30) ? binary(value, '+', {target, slot.type, slot.range}) : value;
  return fmt::format("{} = {};", target, fitted(random, mixed, slot).text);
}

}  // namespace swell::fuzz
