#pragma once

#include <functional>

#include "transport/checkpoint.hpp"
#include "transport/tallies.hpp"

namespace swell::transport {

struct Solution : Progress {
  std::string failure;  ///< Empty if the solve has converged.
  Vector state;         ///< In an eigenvalue problem, scaled so that the births divided by k add up to 1.
  std::vector<RegionTally> regions;
  Balance balance;
  /// If not 0, rounding errors of this share of a group's peak keep its least fluxes from converging.
  double noise = 0;
  double negative_share = 0;  ///< What remove_negative_flux found.
  double seconds = 0, sweep_seconds = 0;
};

/// Solves the forward problem, whatever `is_adjoint` says. `observe` is called after each sweep.
Solution solve(const Problem& problem, Discretisation& space, const CheckpointOptions& checkpoints,
               const std::function<void(const Progress&)>& observe);

}  // namespace swell::transport
