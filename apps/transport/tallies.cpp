#include "transport/tallies.hpp"

#include <map>
#include <numeric>

namespace swell::transport {

std::vector<RegionTally> tally_regions(const Problem& problem, const Discretisation& space, Values state) {
  const long groups = problem.groups();
  const Field<const double> flux = space.flux_in(state);
  const std::vector<double> volumes = integrate_by_region(problem, space, 1, [](long, long) { return 1.0; });
  const std::vector<double> integrals =
      integrate_by_region(problem, space, groups, [&](long point, long g) { return flux(point * space.moments, g); });
  std::vector<RegionTally> tallies;
  std::map<std::string, std::size_t> places;
  for (std::size_t k = 0; k < volumes.size(); ++k) {
    const Region& region = problem.regions[k];
    const Material& material = problem.materials[region.material];
    const auto [place, is_new] = places.emplace(region.name, tallies.size());
    if (is_new) tallies.push_back({region.name, 0, std::vector<double>(groups), {}});
    RegionTally& tally = tallies[place->second];
    tally.volume += volumes[k];
    for (long g = 0; g < groups; ++g) {
      const auto row_sum = [&](const std::vector<double>& matrix) {
        return matrix.empty() ? 0 : std::accumulate(&matrix[g * groups], &matrix[g * groups] + groups, 0.0);
      };
      const double integral = integrals[k * groups + g];
      tally.flux[g] += integral;
      tally.rates.collision += integral * material.total[g];
      tally.rates.absorption += integral * (material.total[g] - row_sum(material.scatter[0]));
      tally.rates.fission += material.fission.empty() ? 0 : integral * material.fission[g];
      tally.rates.production += integral * row_sum(material.production);
      tally.rates.source += volumes[k] * region.source[g];
    }
  }
  for (RegionTally& tally : tallies) {
    for (double& mean : tally.flux) mean = tally.volume > 0 ? mean / tally.volume : 0;
  }
  return tallies;
}

Balance::Balance(const std::vector<RegionTally>& regions, const Currents& currents, double k)
    : inflow(currents.in), leakage(currents.out) {
  for (const RegionTally& region : regions) {
    source += region.rates.source;
    production += region.rates.production / k;
    absorption += region.rates.absorption;
  }
}

}  // namespace swell::transport
