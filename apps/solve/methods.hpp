#pragma once

#include <optional>

#include "common/linear.hpp"
#include "swell/sparse/preconditioner.hpp"

namespace swell::solve {

enum class Method { kLower, kUpper, kGaussSeidel, kSymmetricGaussSeidel, kOverRelaxation, kConjugateGradients, kGmres };

struct Settings {
  Method method = Method::kGmres;
  std::optional<Factors> factors;
  double tolerance = 1e-8, omega = 1.5;
  long most_iterations = 10'000, restart = 50;
};

struct Outcome {
  long iterations = 0;
  double residual = 0;  ///< The length of b - A x, over that of b.
  double analysis_seconds = 0, solve_seconds = 0;
  double shift = 0;     ///< Of IC(0).
  std::string failure;  ///< Empty if `x` is the solution.
};

/// `x` starts as zeros, and `b` is scaled in passing. Throws BadPivot.
Outcome run_method(const Csr& matrix, const Settings& settings, std::span<double> b, std::span<double> x);

}  // namespace swell::solve
