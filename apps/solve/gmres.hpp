#pragma once

#include "common/linear.hpp"

namespace swell::solve {

/// GMRES, preconditioned on the right so that it sees the residual itself. It keeps its basis between cycles.
class Gmres {
 public:
  /// One cycle, with the arguments of app::conjugate_gradients.
  long operator()(const Csr& matrix, const app::Precondition& precondition, std::span<double> residual,
                  std::span<double> x, double enough, long most_iterations);

 private:
  std::vector<app::Vector> basis_;
};

}  // namespace swell::solve
