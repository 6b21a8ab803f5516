/// Sparse linear algebra whose results do not depend on the number of threads.
#pragma once

#include <functional>

#include "common/vector.hpp"
#include "swell/sparse/row_sweep.hpp"

namespace swell::app {

struct Matrix {
  std::vector<int> starts = {0}, columns;
  std::vector<double> values;

  [[nodiscard]] Csr csr() const { return {{starts, columns}, values}; }
};

double dot(Values a, Values b);
/// Returns the dot product of `x` and the result.
double multiply(const Csr& matrix, Values x, std::span<double> product);
/// Returns its length.
double residual_of(const Csr& matrix, Values b, Values x, std::span<double> residual);

/// `apply(r, z)`; an empty one stands for none.
using Precondition = std::function<void(Values, std::span<double>)>;

/// Adds to `x` until the residual, as the recurrence has it, is no longer than `enough`, or the method breaks down.
/// `residual` is that of `x` to begin with. Returns the iterations.
long conjugate_gradients(const Csr& matrix, const Precondition& precondition, std::span<double> residual,
                         std::span<double> x, double enough, long most_iterations);

}  // namespace swell::app
