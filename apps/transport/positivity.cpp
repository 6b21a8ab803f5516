#include "transport/positivity.hpp"

#include "transport/tallies.hpp"

namespace swell::transport {

double remove_negative_flux(const Problem& problem, const Discretisation& space, std::span<double> state) {
  const long groups = problem.groups();
  const Field<double> flux = space.flux_in(state);
  const auto integrals = [&](double sign) {
    return integrate_by_region(problem, space, groups, [&](long point, long g) {
      return std::max(sign * flux(point * space.moments, g), 0.0);
    });
  };
  const std::vector<double> negative = integrals(-1);
  if (std::ranges::max(negative) == 0) return 0;
  const std::vector<double> positive = integrals(1);
  app::for_each_index(space.points(), groups, [&](long point) {
    for (long g = 0; g < groups; ++g) {
      const long k = space.regions[point] * groups + g;
      double& value = flux(point * space.moments, g);
      value = value > 0 && positive[k] > negative[k] ? value * (1 - negative[k] / positive[k]) : 0;
    }
  });
  double share = 0;
  for (long g = 0; g < groups; ++g) {
    double below = 0, all = 0;
    for (long k = g; k < std::ssize(negative); k += groups) below += negative[k], all += positive[k] + negative[k];
    share = std::max(share, below > 0 ? below / all : 0);
  }
  return share;
}

}  // namespace swell::transport
