#pragma once

#include <Eigen/Core>
#include <deque>

#include "transport/discretisation.hpp"

namespace swell::transport {

/// A source, and what its sweep gave.
struct Iterate {
  app::Vector source;
  app::Vector losses;  ///< The source less what its flux emits again, apart from `born`. Without births, a residual.
  app::Vector born;    ///< No data except in an eigenvalue problem, where the losses should be these over k.
  double births = 0;   ///< Their integral.
};

/// GMRES in the form of Anderson, and of Walker and Ni: it keeps the differences between successive iterates. On a
/// linear problem it finds what flexible GMRES finds. Since every residual comes from a real sweep, it goes on working
/// where the fix-up makes the problem nonlinear. For an eigenvalue the same space serves the generalised Davidson
/// method, which unlike a least residual tells the fundamental mode from the others.
class Krylov {
 public:
  /// Keeps at most `history` differences. Norms are taken after multiplying by the weights.
  Krylov(const Discretisation& space, int history, app::Values weights)
      : space_(space), history_(history), weights_(weights) {}

  /// Replaces an iterate by the best combination of it and the earlier ones. Its births are then its k.
  void improve(Iterate& iterate);
  /// To be called when the weights have changed.
  void reweigh() { known_ = 0; }

 private:
  void remember(const Iterate& iterate);
  void measure(const Iterate& iterate);
  [[nodiscard]] Eigen::VectorXd least_residual() const;
  [[nodiscard]] Eigen::VectorXd dominant_mode(const Iterate& iterate) const;

  const Discretisation& space_;
  std::size_t history_;
  app::Values weights_;
  std::deque<Iterate> differences_;
  Iterate last_;
  /// The products of the losses of each difference, and last of the iterate, with their losses and with their births.
  Eigen::MatrixXd with_losses_, with_born_;
  long known_ = 0;  ///< The differences whose products with each other are in those.
};

}  // namespace swell::transport
