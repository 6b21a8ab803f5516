#include "transport/emission.hpp"

#include <numeric>
#include <utility>

namespace swell::transport {

Emission::Band::Band(long groups, Values matrix) {
  for (long from = 0; from * groups < std::ssize(matrix); ++from) {
    Values row = matrix.subspan(from * groups, groups);
    while (!row.empty() && row.back() == 0) row = row.first(row.size() - 1);
    const auto begin = std::ranges::find_if(row, [](double value) { return value != 0; });
    first.push_back(begin - row.begin());
    values.insert(values.end(), begin, row.end());
    offsets.push_back(std::ssize(values));
  }
}

Emission::Emission(const Problem& problem, const Discretisation& space)
    : problem_(problem), space_(space), harmonics_(harmonics(problem.settings.legendre_order, problem.dimensions())) {
  const long groups = problem.groups();
  for (const Material& material : problem.materials) {
    std::vector<Band>& orders = scatter_.emplace_back();
    for (std::size_t l = 0; l <= static_cast<std::size_t>(problem.settings.legendre_order); ++l) {
      orders.emplace_back(groups, l < material.scatter.size() ? Values(material.scatter[l]) : Values());
    }
    production_.emplace_back(groups, material.production);
    std::vector<double>& sums = nu_fission_.emplace_back();
    for (auto row = material.production.begin(); row != material.production.end(); row += groups) {
      sums.push_back(std::accumulate(row, row + groups, 0.0));
    }
  }
}

double Emission::births_at(Values state, long point) const {
  const Field<const double> flux = space_.flux_in(state);
  double sum = 0;
  for (long g = 0; const double rate : nu_fission_[space_.materials[point]])
    sum += rate * flux(point * space_.moments, g++);
  return sum;
}

double Emission::births(Values state) const {
  return space_.sum_over_points([&](long point) { return space_.volumes[point] * births_at(state, point); });
}

void Emission::operator()(Values state, std::span<double> source, std::span<double> born) const {
  const long groups = problem_.groups(), moments = space_.moments;
  const Field<const double> flux = space_.flux_in(state);
  const Field<double> emitted = space_.flux_in(source), apart = space_.flux_in(born);
  app::in_pieces(space_.points(), groups * moments, [&](long first, long end) {
    std::vector<double> sums(groups);
    const auto transfer = [&](const Band& band, long row) {
      for (long from = 0; from < std::ssize(band.first); ++from) {
        const double particles = flux(row, from);
        const double* const rates = band.values.data() + band.offsets[from];
        double* const targets = sums.data() + band.first[from];
#pragma omp simd
        for (long to = 0; to < band.offsets[from + 1] - band.offsets[from]; ++to) targets[to] += rates[to] * particles;
      }
    };
    for (long point = first; point < end; ++point) {
      const int material = space_.materials[point];
      std::ranges::copy(problem_.regions[space_.regions[point]].source, sums.begin());
      transfer(production_[material], point * moments);
      for (long g = 0; g < groups && !born.empty(); ++g) apart(point * moments, g) = std::exchange(sums[g], 0);
      for (long m = 0; m < moments; ++m) {
        transfer(scatter_[material][harmonics_[m].l], point * moments + m);
        for (long g = 0; g < groups; ++g) emitted(point * moments + m, g) = std::exchange(sums[g], 0);
      }
    }
  });
  app::assign(source.subspan(space_.flux_size()),
              [lagged = state.subspan(space_.flux_size())](long k) { return lagged[k]; });
}

}  // namespace swell::transport
