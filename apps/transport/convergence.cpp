#include "transport/convergence.hpp"

#include <cmath>
#include <utility>

namespace swell::transport {
namespace {

// Unlike std::max, it keeps a NaN.
double greater(double a, double b) { return a >= b || std::isnan(a) ? a : b; }

double greatest_of(const std::vector<double>& values) {
  double most = 0;
  for (const double value : values) most = greater(most, value);
  return most;
}

}  // namespace

Convergence::Convergence(const Problem& problem, const Discretisation& space)
    : problem_(problem), space_(space), groups_(problem.groups()), scalar_flux_(space.points() * groups_) {
  for (const Material& material : problem.materials) {
    for (const double total : material.total) collisions_.push_back(std::max(total, 1 / problem.diameter()));
  }
}

std::vector<double> Convergence::greatest(const auto& measure) const {
  std::vector<double> all = app::fold_pieces(
      space_.points(), groups_, std::vector<double>(groups_),
      [&](long first, long end) {
        std::vector<double> most(groups_);
        for (long point = first; point < end; ++point) {
          for (long g = 0; g < groups_; ++g) most[g] = greater(most[g], measure(point, g));
        }
        return most;
      },
      [](std::vector<double> a, const std::vector<double>& b) {
        std::ranges::transform(a, b, a.begin(), greater);
        return a;
      });
  space_.ranks.fold(std::span(all), [](double a, double b) { return greater(a, b); });
  return all;
}

double Convergence::size_at(long point, long group, double floor) const {
  return std::max(std::abs(scalar_flux_[point * groups_ + group]), floor * peaks_[group]);
}

void Convergence::see_flux(Values state) {
  const Field<const double> flux = space_.flux_in(state);
  const auto now = [&](long point, long g) { return flux(point * space_.moments, g); };
  peaks_ = greatest([&](long point, long g) { return std::abs(now(point, g)); });
  // A group may have no particles, or none yet.
  for (double& peak : peaks_) peak = greater(peak, 1e-100);
  unsettled_ = greatest_of(greatest([&](long point, long g) {
    const double change = std::abs(now(point, g) - scalar_flux_[point * groups_ + g]);
    return change > 0.1 * problem_.settings.tolerance * size_at(point, g, problem_.settings.floor) ? change / peaks_[g]
                                                                                                   : 0;
  }));
  changes_.push_front(greatest_of(greatest([&](long point, long g) {
    const double before = std::exchange(scalar_flux_[point * groups_ + g], now(point, g));
    return std::abs(now(point, g) - before) / size_at(point, g, problem_.settings.floor);
  })));
  stalled_sweeps_ = unsettled_ < least_unsettled_ / 4 ? 0 : stalled_sweeps_ + 1;
  if (stalled_sweeps_ == 0) least_unsettled_ = unsettled_;
  if (++sweeps_ > kKept) changes_.pop_back();
}

void Convergence::see_step(Values step) {
  const Field<const double> source = space_.flux_in(step);
  changes_[0] = greater(
      changes_[0], greatest_of(greatest([&](long point, long g) {
        return std::abs(source(point * space_.moments, g)) /
               (collisions_[space_.materials[point] * groups_ + g] * size_at(point, g, problem_.settings.floor));
      })));
}

double Convergence::error() const {
  double rate = 0;
  for (std::size_t k = 1; k < changes_.size(); k *= 2) {
    if (changes_[0] > 0) rate = std::max(rate, std::pow(changes_[0] / changes_[k], 1.0 / static_cast<double>(k)));
  }
  return std::max(changes_[0] / std::max(1 - rate, 1e-4), sweeps_ <= kKept ? resumed_error_ : 0);
}

double Convergence::noise() const {
  constexpr double kRounding = 1e-14;
  constexpr long kPatience = 12;
  return stalled_sweeps_ >= kPatience && unsettled_ < kRounding ? unsettled_ : 0;
}

bool Convergence::update_weights(std::span<double> weights) {
  // A fixed source converges fastest in the plain norm, which is left only as rounding begins to drown its residuals. A
  // mode converges faster in a relative one.
  constexpr double kDrift = 100;
  if (unsettled_ > 0) {
    weights_floor_ = unsettled_ * 1e8;
    if (problem_.settings.is_eigenvalue) weights_floor_ = std::min(weights_floor_, std::max(unsettled_ * 1e-3, 1e-6));
  }
  const double floor = std::clamp(weights_floor_, problem_.settings.floor, 1.0);
  if (!weighted_sizes_.data()) {
    weighted_sizes_ = Vector(std::ssize(scalar_flux_));
  } else if (greatest_of(greatest([&](long point, long g) {
               const double ratio = size_at(point, g, floor) / weighted_sizes_[point * groups_ + g];
               return std::max(ratio, 1 / ratio);
             })) < kDrift) {
    return false;
  }
  const Field<double> moments = space_.flux_in(weights);
  app::for_each_index(space_.points(), groups_, [&](long point) {
    for (long g = 0; g < groups_; ++g) {
      const double size = weighted_sizes_[point * groups_ + g] = size_at(point, g, floor);
      const double weight = 1 / (collisions_[space_.materials[point] * groups_ + g] * size);
      for (long m = 0; m < space_.moments; ++m) moments(point * space_.moments + m, g) = weight;
    }
  });
  std::ranges::fill(weights.subspan(space_.flux_size()), 0.0);
  std::vector<double> lagged(space_.lagged_places.size());
  const double share = 0.5 / std::sqrt(static_cast<double>(space_.faces.angles));
  for (long g = 0; g < groups_; ++g) {
    std::ranges::transform(space_.lagged_places, lagged.begin(),
                           [&](long point) { return share / size_at(point, g, floor); });
    space_.add_isotropic(lagged, g, weights);
  }
  return true;
}

}  // namespace swell::transport
