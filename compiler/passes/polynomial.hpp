#pragma once

#include <map>
#include <optional>
#include <vector>

#include "ir/value.hpp"

namespace swell::passes {

/// A polynomial with integer coefficients in values of the graph, its atoms.
class Polynomial {
 public:
  using Monomial = std::vector<ir::Value>;  ///< In order of id; empty for the constant term.

  /// Highest degree first.
  struct Order {
    bool operator()(const Monomial& a, const Monomial& b) const;
  };
  using Terms = std::map<Monomial, long, Order>;

  /// Thrown when a coefficient or the number of terms gets out of hand.
  struct Overflow {};

  Polynomial(long constant = 0);  // NOLINT(google-explicit-constructor)
  static Polynomial of(ir::Value atom);
  static Polynomial term(const Monomial& monomial, long coefficient);

  [[nodiscard]] const Terms& terms() const { return terms_; }
  [[nodiscard]] bool is_zero() const { return terms_.empty(); }
  [[nodiscard]] std::optional<long> as_constant() const;
  [[nodiscard]] long constant_term() const;
  [[nodiscard]] bool invariant() const;
  /// The atoms that differ from cell to cell. No monomial has two.
  [[nodiscard]] std::vector<ir::Value> variables() const;
  [[nodiscard]] Polynomial coefficient(ir::Value variable) const;
  [[nodiscard]] Polynomial invariant_part() const;
  [[nodiscard]] Polynomial with(ir::Value variable, const Polynomial& replacement) const;
  /// The quotient that takes in every term which the divisor's leading term divides.
  [[nodiscard]] Polynomial divided_by(const Polynomial& divisor) const;

  /// As a `long` of the graph.
  [[nodiscard]] ir::Value value(ir::Graph& graph) const;

  Polynomial& operator+=(const Polynomial& other);
  friend Polynomial operator+(Polynomial a, const Polynomial& b) { return a += b; }
  friend Polynomial operator-(Polynomial a, const Polynomial& b) { return a += b * -1; }
  friend Polynomial operator*(const Polynomial& a, const Polynomial& b);
  bool operator==(const Polynomial&) const = default;

 private:
  Terms terms_;
};

}  // namespace swell::passes
