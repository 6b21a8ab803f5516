#include "common/linear.hpp"

#include <cmath>

namespace swell::app {
namespace {

double sum_in_pieces(long count, long weight, const auto& term) {
  return fold_pieces(count, weight, 0.0, [&](long first, long end) {
    double sums[4] = {};
    for (; first + 4 <= end; first += 4) {
      for (int k = 0; k < 4; ++k) sums[k] += term(first + k);
    }
    for (; first < end; ++first) sums[0] += term(first);
    return (sums[0] + sums[1]) + (sums[2] + sums[3]);
  });
}

// Of `term(row, the row times x)`.
double sum_over_rows(const Csr& matrix, Values x, const auto& term) {
  constexpr long kRowWeight = 4;
  return sum_in_pieces(matrix.pattern.rows(), kRowWeight, [&](long row) {
    double sum = 0;
    for (int k = matrix.pattern.starts[row]; k < matrix.pattern.starts[row + 1]; ++k)
      sum += matrix.values[k] * x[matrix.pattern.columns[k]];
    return term(row, sum);
  });
}

}  // namespace

double dot(Values a, Values b) {
  return sum_in_pieces(std::ssize(a), 1, [&](long k) { return a[k] * b[k]; });
}

double multiply(const Csr& matrix, Values x, std::span<double> product) {
  return sum_over_rows(matrix, x, [&](long row, double sum) { return x[row] * (product[row] = sum); });
}

double residual_of(const Csr& matrix, Values b, Values x, std::span<double> residual) {
  return std::sqrt(
      sum_over_rows(matrix, x, [&](long row, double sum) { return std::pow(residual[row] = b[row] - sum, 2); }));
}

long conjugate_gradients(const Csr& matrix, const Precondition& precondition, std::span<double> residual,
                         std::span<double> x, double enough, long most_iterations) {
  const long size = std::ssize(x);
  const Vector search(size), work(size);
  const Values z = precondition ? Values(work) : residual;
  double square = dot(residual, residual), before = 0;
  long iterations = 0;
  for (; iterations < most_iterations && std::sqrt(square) > enough; ++iterations) {
    if (precondition) precondition(residual, work);
    const double energy = precondition ? dot(residual, z) : square;
    assign(search, [&, turn = iterations == 0 ? 0 : energy / before](long k) { return z[k] + turn * search[k]; });
    const double length = energy / multiply(matrix, search, work);
    if (!std::isfinite(length) || length == 0) break;
    square = sum_in_pieces(size, 1, [&](long k) {
      x[k] += length * search[k];
      return std::pow(residual[k] -= length * work[k], 2);
    });
    before = energy;
  }
  return iterations;
}

}  // namespace swell::app
