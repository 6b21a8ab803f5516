#include "passes/polynomial.hpp"

#include <algorithm>
#include <iterator>

namespace swell::passes {
namespace {

constexpr std::size_t kMostTerms = 128;
constexpr long kLargestCoefficient = 1L << 48;

long checked(__int128 coefficient) {
  if (coefficient > kLargestCoefficient || coefficient < -kLargestCoefficient) throw Polynomial::Overflow{};
  return static_cast<long>(coefficient);
}

bool is_invariant(const Polynomial::Monomial& monomial) { return std::ranges::all_of(monomial, &ir::Node::invariant); }

}  // namespace

bool Polynomial::Order::operator()(const Monomial& a, const Monomial& b) const {
  return a.size() != b.size() ? a.size() > b.size() : std::ranges::lexicographical_compare(a, b, ir::ById());
}

Polynomial::Polynomial(long constant) {
  if (constant != 0) terms_[{}] = checked(constant);
}

Polynomial Polynomial::of(ir::Value atom) { return term({atom}, 1); }

Polynomial Polynomial::term(const Monomial& monomial, long coefficient) {
  Polynomial result;
  if (coefficient != 0) result.terms_[monomial] = coefficient;
  return result;
}

std::optional<long> Polynomial::as_constant() const {
  return terms_.empty() || terms_.begin()->first.empty() ? std::optional(constant_term()) : std::nullopt;
}

long Polynomial::constant_term() const {
  const auto found = terms_.find({});
  return found == terms_.end() ? 0 : found->second;
}

bool Polynomial::invariant() const { return variables().empty(); }

std::vector<ir::Value> Polynomial::variables() const {
  std::vector<ir::Value> found;
  for (const auto& [monomial, coefficient] : terms_) {
    for (const ir::Value atom : monomial) {
      if (!atom->invariant && std::ranges::find(found, atom) == found.end()) found.push_back(atom);
    }
  }
  return found;
}

Polynomial Polynomial::coefficient(ir::Value variable) const { return divided_by(of(variable)); }

Polynomial Polynomial::invariant_part() const {
  Polynomial result = *this;
  std::erase_if(result.terms_, [](const auto& entry) { return !is_invariant(entry.first); });
  return result;
}

Polynomial Polynomial::with(ir::Value variable, const Polynomial& replacement) const {
  return *this + coefficient(variable) * (replacement - of(variable));
}

Polynomial Polynomial::divided_by(const Polynomial& divisor) const {
  const auto& [leading, factor] = *divisor.terms_.begin();
  Polynomial quotient, rest = *this;
  // Subtracting a multiple of the divisor changes only terms that come later.
  for (auto next = rest.terms_.begin(); next != rest.terms_.end();) {
    const auto [monomial, coefficient] = *next;
    if (coefficient % factor == 0 && std::ranges::includes(monomial, leading, ir::ById())) {
      Monomial others;
      std::ranges::set_difference(monomial, leading, std::back_inserter(others), ir::ById());
      const Polynomial part = term(others, coefficient / factor);
      quotient += part;
      rest = rest - part * divisor;
    }
    next = rest.terms_.upper_bound(monomial);
  }
  return quotient;
}

ir::Value Polynomial::value(ir::Graph& graph) const {
  ir::Value sum = graph.constant(ir::kLong, 0);
  for (const auto& [monomial, coefficient] : terms_) {
    const bool subtracts = coefficient < 0 && !ir::is_constant(sum, 0);
    ir::Value product = graph.constant(ir::kLong, subtracts ? -coefficient : coefficient);
    for (const ir::Value atom : monomial)
      product = graph.binary(ir::Op::kMultiply, product, graph.convert(ir::kLong, atom));
    sum = graph.binary(subtracts ? ir::Op::kSubtract : ir::Op::kAdd, sum, product);
  }
  return sum;
}

Polynomial& Polynomial::operator+=(const Polynomial& other) {
  for (const auto& [monomial, coefficient] : other.terms_) {
    long& sum = terms_[monomial];
    sum = checked(static_cast<__int128>(sum) + coefficient);
    if (sum == 0) terms_.erase(monomial);
  }
  if (terms_.size() > kMostTerms) throw Overflow{};
  return *this;
}

Polynomial operator*(const Polynomial& a, const Polynomial& b) {
  constexpr std::size_t kHighestDegree = 12;
  Polynomial product;
  for (const auto& [left, x] : a.terms_) {
    for (const auto& [right, y] : b.terms_) {
      Polynomial::Monomial both;
      std::ranges::merge(left, right, std::back_inserter(both), ir::ById());
      if (both.size() > kHighestDegree) throw Polynomial::Overflow{};
      product += Polynomial::term(both, checked(static_cast<__int128>(x) * y));
    }
  }
  return product;
}

}  // namespace swell::passes
