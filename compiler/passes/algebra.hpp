/// Reads integer values as polynomials. C's arithmetic wraps where mathematics does not, so a reading may rest on the
/// assumption that a polynomial stays within a type's range; each assumption becomes a run-time check.
///
///     a[i * n + j - 1], all unsigned     a + 8*i*n + 8*j - 8,  if 0 <= i*n + j - 1 < 2^32
#pragma once

#include "ir/nest.hpp"
#include "passes/polynomial.hpp"

namespace swell::passes {

struct Assumption {
  Polynomial polynomial;  ///< Its variables are loop indices.
  ir::Type type;
  bool operator==(const Assumption&) const = default;
};

class Algebra {
 public:
  explicit Algebra(const ir::Nest& nest) : signed_wraps_(nest.signed_wraps) {}

  /// The value itself.
  Polynomial exact(ir::Value value) { return read(value, true); }
  /// The value, modulo the size of its type.
  Polynomial congruent(ir::Value value) { return read(value, false); }
  /// The address's distance in bytes from ir::root_of(address).
  Polynomial offset(ir::Value address);

  void assume(const Polynomial& polynomial, ir::Type type);
  /// The assumptions of the readings since the last call.
  std::vector<Assumption> take_assumptions();

 private:
  /// Unless `exactly`, the result is only congruent to the value, modulo the size of its type.
  Polynomial read(ir::Value value, bool exactly);
  std::optional<Polynomial> expand(ir::Value value, bool exactly);

  bool signed_wraps_;
  std::vector<Assumption> assumptions_;
  std::map<std::pair<int, bool>, Polynomial> known_;
};

/// Whether its variables are all loop indices of the nest.
bool only_indices(const Polynomial& polynomial);

}  // namespace swell::passes
