#pragma once

#include "transport/discretisation.hpp"

namespace swell::transport {

/// Integrals over a volume, summed over the groups. Absorption is every collision less the particles that scatter out
/// of it, so (n,xn) reactions count against it.
struct Rates {
  double collision = 0, absorption = 0, fission = 0, production = 0, source = 0;
};

/// Regions of one name are tallied together.
struct RegionTally {
  std::string name;
  double volume = 0;
  std::vector<double> flux;  ///< The mean, by group.
  Rates rates;
};

/// For each region, the integrals of `density(point, k)` for k below `count`.
std::vector<double> integrate_by_region(const Problem& problem, const Discretisation& space, long count,
                                        const auto& density) {
  constexpr long kMostPoints = 256;
  std::vector<ReproducibleSum> sums(problem.regions.size() * count);
  for (long first = 0, end = 0; first < space.points(); first = end) {
    const int region = space.regions[first];
    while (end < std::min(space.points(), first + kMostPoints) && space.regions[end] == region) ++end;
    for (long k = 0; k < count; ++k)
      sums[region * count + k].add(first, end, [&](long point) { return space.volumes[point] * density(point, k); });
  }
  return space.ranks.sum(std::move(sums));
}

std::vector<RegionTally> tally_regions(const Problem& problem, const Discretisation& space, Values state);

/// Particles for each second. Production is divided by k.
struct Balance {
  double source = 0, production = 0, inflow = 0, absorption = 0, leakage = 0;

  Balance() = default;
  Balance(const std::vector<RegionTally>& regions, const Currents& currents, double k);

  /// As a share of the gains.
  [[nodiscard]] double imbalance() const { return 1 - (absorption + leakage) / (source + production + inflow); }
};

}  // namespace swell::transport
