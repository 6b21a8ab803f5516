#include "passes/algebra.hpp"

#include <algorithm>
#include <utility>

namespace swell::passes {

using ir::Op;
using ir::Type;
using ir::Value;

bool only_indices(const Polynomial& polynomial) {
  return std::ranges::all_of(polynomial.variables(), [](Value variable) { return variable->op == Op::kIndex; });
}

Polynomial Algebra::offset(Value address) {
  Polynomial bytes;
  for (; address->op == Op::kAdd; address = address->args[0]) bytes += read(address->args[1], false);
  return bytes;
}

std::vector<Assumption> Algebra::take_assumptions() {
  known_.clear();
  return std::exchange(assumptions_, {});
}

void Algebra::assume(const Polynomial& polynomial, Type type) {
  const Assumption assumption{polynomial, type};
  if (std::ranges::find(assumptions_, assumption) == assumptions_.end()) assumptions_.push_back(assumption);
}

Polynomial Algebra::read(Value value, bool exactly) {
  if (const auto found = known_.find({value->id, exactly}); found != known_.end()) return found->second;
  std::optional<Polynomial> result;
  try {
    result = expand(value, exactly);
  } catch (const Polynomial::Overflow&) {  // NOLINT(bugprone-empty-catch): the value stays an atom.
  }
  if (!result) {
    result = Polynomial::of(value);
    // Polynomials are evaluated as `long`, with room to spare.
    if (exactly && value->invariant && value->type.bytes == 8) assume(*result, value->type);
  }
  return known_[{value->id, exactly}] = *result;
}

// Empty if the value is best left as an atom.
std::optional<Polynomial> Algebra::expand(Value value, bool exactly) {
  const Type type = value->type;
  if (ir::is_constant(value)) {
    const long spare = 64 - 8 * type.bytes;
    if (!exactly) return static_cast<long>(static_cast<unsigned long>(value->integer) << spare) >> spare;
    return type.kind == Type::kUnsigned && value->integer < 0 ? std::nullopt
                                                              : std::optional<Polynomial>(value->integer);
  }
  const bool converts = value->op == Op::kConvert && value->args[0]->type.is_integer();
  const bool cannot_wrap =
      converts ? ir::holds(type, value->args[0]->type) : type.kind == Type::kSigned && !signed_wraps_;
  const bool shifts = value->op == Op::kShiftLeft && ir::is_constant(value->args[1]) && value->args[1]->integer >= 0 &&
                      value->args[1]->integer < 31;
  const bool is_ring = converts || shifts || value->op == Op::kAdd || value->op == Op::kSubtract ||
                       value->op == Op::kMultiply || value->op == Op::kNegate;
  if (!is_ring) return std::nullopt;
  if (exactly && !cannot_wrap) {
    Polynomial congruent = read(value, false);
    if (!only_indices(congruent) || (converts && type.bytes < 4)) return std::nullopt;
    assume(congruent, type);
    return congruent;
  }
  if (converts) return read(value->args[0], exactly || value->args[0]->type.bytes < type.bytes);
  const Polynomial a = read(value->args[0], exactly);
  if (value->op == Op::kNegate) return a * -1;
  if (shifts) return a * (1L << value->args[1]->integer);
  const Polynomial b = read(value->args[1], exactly);
  if (value->op != Op::kMultiply) return value->op == Op::kAdd ? a + b : a - b;
  return a.invariant() || b.invariant() ? std::optional(a * b) : std::nullopt;
}

}  // namespace swell::passes
