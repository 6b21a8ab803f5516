#pragma once

#include <deque>

#include "transport/discretisation.hpp"

namespace swell::transport {

/// Judges the scalar flux point by point, so that a flux far below the greatest is as accurate as the rest.
class Convergence {
 public:
  Convergence(const Problem& problem, const Discretisation& space);

  /// The first change after a restart is from nothing, and would make any rate look fast. Until it has been forgotten,
  /// the error is no less than it was before.
  void resume(double error) { resumed_error_ = error; }
  /// Compares the flux with that of the sweep before.
  void see_flux(Values state);
  /// Notes the change that the source is about to get, which is not small where an iteration merely stalls.
  void see_step(Values step);
  /// The greatest relative error, as estimated from the latest changes and from how fast they have been shrinking.
  [[nodiscard]] double error() const;
  /// Diamond difference carries rounding errors from the greatest fluxes into the least, undamped. Once they are all
  /// that still changes: their size, as a share of the peak. Until then, 0.
  [[nodiscard]] double noise() const;

  /// Makes residuals relative as far down as the flux is known, if the weights no longer do. Returns whether it did.
  bool update_weights(std::span<double> weights);

 private:
  static constexpr long kKept = 9;

  /// For each group, the greatest `measure(point, group)`.
  [[nodiscard]] std::vector<double> greatest(const auto& measure) const;
  [[nodiscard]] double size_at(long point, long group, double floor) const;

  const Problem& problem_;
  const Discretisation& space_;
  long groups_;
  std::vector<double> collisions_;  ///< By material and group: the total cross section, but not that of a void.
  Vector scalar_flux_, weighted_sizes_;
  std::vector<double> peaks_;
  /// The greatest change of a flux that has not converged, as a share of its group's peak.
  double unsettled_ = 1, least_unsettled_ = 1;
  long sweeps_ = 0, stalled_sweeps_ = 0;
  double resumed_error_ = 0;
  double weights_floor_ = 1;
  std::deque<double> changes_;
};

}  // namespace swell::transport
