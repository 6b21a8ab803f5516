#include "transport/grid.hpp"

#include <cmath>
#include <numeric>
#include <optional>
#include <utility>

#include "common/placement.hpp"
#include "transport/grid_diffusion.hpp"
#include "transport/grid_sweep.hpp"

namespace swell::transport {
namespace {

// For each group, the width of a cell in which a particle scatters twice before it leaves, is absorbed, or
// slows down for good.
std::vector<double> diffusive_widths(const Material& material) {
  constexpr double kScatterings = 2;
  const long groups = material.groups();
  const std::vector<double>& scatter = material.scatter[0];
  long first_thermal = groups;
  for (long k = 0; k < groups * groups; ++k) {
    if (k % groups < k / groups && scatter[k] > 0) first_thermal = std::min(first_thermal, k % groups);
  }
  std::vector<double> widths;
  for (long g = 0; g < groups; ++g) {
    const auto row = scatter.begin() + g * groups;
    const double stays = g < first_thermal ? row[g] : std::accumulate(row, row + groups, 0.0);
    const double escapes = stays / kScatterings - (material.total[g] - stays);
    widths.push_back(escapes > 0 ? 1 / escapes : HUGE_VAL);
  }
  return widths;
}

// The face form's axis k is the problem's axis N - 1 - k.
template <int N>
class GridDiscretisation : public Discretisation {
 public:
  GridDiscretisation(const Problem& problem, const std::optional<Cuda>& cuda)
      : Discretisation(problem), problem_(problem), place_(cuda), share_(Partition<N>(problem.decomposition).share()) {
    regions = problem.cell_regions;
    for (const int region : regions) materials.push_back(problem.regions[region].material);

    volumes = measures(-1);
    for (int axis = 0; axis < N; ++axis) grid_.extent[axis] = problem.cells_along(N - 1 - axis);
    grid_.directions = problem.directions();
    layers = grid_.extent[0];
    add_stacks(layers, points() / layers * moments);

    const bool is_diamond = problem.settings.scheme == Scheme::kDiamond;
    data_.share = share_;
    data_.gain = is_diamond ? 2 : 1;
    data_.loss = is_diamond ? 1 : 0;
    data_.fixes_up = is_diamond && problem.settings.fixes_up;
    data_.moments = moments;
    set_totals();
    set_harmonics();
    for (int axis = N - 1; axis >= 0; --axis) set_axis(axis);
    data_.materials = place_(std::span(materials));
  }

  [[nodiscard]] app::Holding cells() const override { return {problem_.decomposition.whole(), N}; }

  [[nodiscard]] std::vector<StatePart> state_parts() const override {
    std::vector<StatePart> parts = {source_part(cells())};
    for (int axis = N - 1; axis >= 0; --axis) {
      if (!problem_.lags(N - 1 - axis)) continue;
      const long count = data_.side_cells(axis), points = faces.groups * faces.angles;
      const auto lagged = packed<Per::kGroupAndAngle, const double>(packing, kMirrorPairs * count, nullptr);
      const auto angle = [=, first = axes_[axis].lagged_offset, angles = faces.angles](long sheet) {
        return first + lagged.offset(sheet / points * count, sheet % points / angles, sheet % angles);
      };
      parts.push_back({std::string("lagged_").append(1, "xyz"[N - 1 - axis]), cells(), kMirrorPairs * points, angle,
                       lagged.row_stride});
      parts.back().held.cells[axis].begin = grid_.extent[axis] - 1;
    }
    return parts;
  }

  void sweep(Values source, std::span<double> flux, Currents* currents) override {
    place_.update(source);
    const Values placed_source(place_(source), source.size());
    const std::span placed_flux(place_(flux), flux.size());
    GridSweep<N> data = data_;
    data.source = flux_in(placed_source);
    data.flux = flux_in(placed_flux);
    for (int axis = 0; axis < N; ++axis) {
      data.axes[axis].lagged_in = lagged_in(placed_source, axis);
      data.axes[axis].lagged_out = lagged_in(placed_flux, axis);
      if (!currents) continue;
      std::ranges::fill(axes_[axis].leakage.elements(), 0.0);
      place_.update(axes_[axis].leakage.elements());
      data.axes[axis].leakage = place_.field(axes_[axis].leakage);
    }
    if (place_.cuda()) {
      sweep_grid_device(*place_.cuda(), problem_, grid_, data);
    } else {
      app::with_machine_width([&](auto bytes) { sweep_grid_variant<bytes>(problem_, grid_, data); });
    }
    place_.fetch(flux);
    if (currents) *currents = tally();
  }

  std::unique_ptr<Diffusion> diffusion(Values total, Values removal) override {
    if (!diffusion_) diffusion_.emplace(problem_);
    return diffusion_->equation(total, removal);
  }

  void lagged_currents(Values state, long group, std::span<double> currents) const override {
    for_each_lagged(state, group, [&](long place, double weight, double value, bool is_first) {
      currents[place] = (is_first ? 0 : currents[place]) + weight * value;
    });
  }

  void add_isotropic(Values flux, long group, std::span<double> state) const override {
    for_each_lagged(state, group,
                    [&](long place, double /*weight*/, double& value, bool /*is_first*/) { value += flux[place]; });
  }

  [[nodiscard]] std::vector<std::pair<long, double>> stencil(const Point& place) const override {
    std::vector<std::pair<long, double>> terms = {{0, 1}};
    for (int axis = N - 1; axis >= 0; --axis) {
      const std::vector<double>& planes = problem_.planes[axis];
      const long count = problem_.cells_along(axis);
      const auto centre = [&](long cell) { return (planes[cell] + planes[cell + 1]) / 2; };
      const long own = std::min(std::ranges::upper_bound(planes, place[axis]) - planes.begin() - 1, count - 1);
      const long other = std::clamp(own + (place[axis] < centre(own) ? -1 : 1), 0L, count - 1);
      const double share = other == own ? 0 : (place[axis] - centre(own)) / (centre(other) - centre(own));
      const Span held = problem_.own_cells()[axis];
      for (const auto& [index, weight] : std::exchange(terms, {})) {
        for (const auto& [cell, part] : {std::pair{own, 1 - share}, {other, share}}) {
          if (cell >= held.begin && cell < held.end)
            terms.emplace_back(index * held.size() + cell - held.begin, weight * part);
        }
      }
    }
    return terms;
  }

 private:
  static constexpr long kMirrorPairs = 1 << (N - 1);

  struct AxisArrays {
    Array<double, Per::kAngle> streaming, current_weights;
    Array<double, Per::kGroupAndAngle> reflected;
    Array<double> incident, leakage;
    std::vector<double> widths;
    long lagged_offset = -1;
  };

  [[nodiscard]] const std::array<Side, 2>& sides(int axis) const { return problem_.sides[N - 1 - axis]; }
  [[nodiscard]] double weight(long angle) const { return problem_.angles[angle].weight / (1 << N); }

  [[nodiscard]] double width(int axis, long own) const {
    return problem_.width(N - 1 - axis, share_.first[axis] + own);
  }
  [[nodiscard]] bool touches(int axis, int side) const {
    return share_.cells() > 0 && share_.first[axis] + side * share_.extent[axis] == side * grid_.extent[axis];
  }

  // The volumes of the cells, or the areas of their faces across an axis.
  [[nodiscard]] std::vector<double> measures(int across) const {
    std::vector<double> all = {1};
    for (int axis = 0; axis < N; ++axis) {
      if (axis == across) continue;
      for (const double outer : std::exchange(all, {})) {
        for (long k = 0; k < share_.extent[axis]; ++k) all.push_back(outer * width(axis, k));
      }
    }
    return all;
  }

  // For the next part of a state, a stack for each block of groups.
  void add_stacks(long count, long columns) {
    for (long block = 0; block < packing.blocks(); ++block) {
      const long first = stacks.empty() ? 0 : stacks.back().first + stacks.back().layers * stacks.back().columns;
      stacks.push_back({first, count, columns * packing.block});
    }
  }

  void set_totals() {
    total_ = {faces, std::ssize(problem_.materials)};
    diffusive_width_ = {faces, std::ssize(problem_.materials)};
    for (long material = 0; material < std::ssize(problem_.materials); ++material) {
      const std::vector<double> widths = diffusive_widths(problem_.materials[material]);
      // Lanes beyond the last group must stay finite even where nothing streams.
      for (long g = faces.groups; g < packed_size(packing, 1); ++g) total_(material, g) = 1;
      for (long g = 0; g < faces.groups; ++g) {
        total_(material, g) = problem_.materials[material].total[g];
        diffusive_width_(material, g) = widths[g];
      }
    }
    data_.total = place_.field(total_);
    data_.diffusive_width = place_.field(diffusive_width_);
  }

  void set_harmonics() {
    to_angles_ = {faces, moments << N};
    to_moments_ = {faces, moments << N};
    long row = 0;
    for (const Direction direction : grid_.directions) {
      for (const Harmonic harmonic : harmonics(problem_.settings.legendre_order, N)) {
        for (long a = 0; a < faces.angles; ++a) {
          Point cosines = problem_.angles[a].cosines;
          for (int axis = 0; axis < N; ++axis) cosines[N - 1 - axis] *= direction.step(axis);
          to_angles_(row, a) = harmonic.l == 0 ? 1 : harmonic(cosines);
          to_moments_(row, a) = to_angles_(row, a) * weight(a);
        }
        ++row;
      }
    }
    data_.to_angles = place_.field(to_angles_);
    data_.to_moments = place_.field(to_moments_);
  }

  void set_axis(int axis) {
    AxisArrays& arrays = axes_[axis];
    const bool is_uniform = problem_.is_uniform(N - 1 - axis);
    for (long k = 0; k < share_.extent[axis]; ++k) arrays.widths.push_back(is_uniform ? 0 : width(axis, k));
    arrays.streaming = {faces, share_.extent[axis]};
    arrays.current_weights = {faces, 1};
    // Lanes beyond the last angle stream too, so that they hold finite values even in a void.
    for (long a = 0; a < packing.padded_angles; ++a) {
      const double cosine = is_uniform ? 0 : problem_.angles[std::min(a, faces.angles - 1)].cosines[N - 1 - axis];
      if (a < faces.angles) arrays.current_weights(0, a) = cosine * weight(a);
      for (long k = 0; k < share_.extent[axis]; ++k) arrays.streaming(k, a) = data_.gain * cosine / width(axis, k);
    }
    arrays.leakage = {faces, 2 * data_.side_cells(axis)};
    arrays.incident = {faces, 2};
    for (int side = 0; side < 2; ++side) {
      if (!touches(axis, side)) continue;
      for (long g = 0; const double flux : sides(axis)[side].incident) arrays.incident(side, g++) = flux;
    }
    const auto& [low, high] = sides(axis);
    if ((low.reflects || high.reflects) && touches(axis, low.reflects ? 0 : 1) && !is_uniform)
      arrays.reflected = {faces, kMirrorPairs * data_.side_cells(axis)};
    if (problem_.lags(N - 1 - axis) && touches(axis, 1)) {
      arrays.lagged_offset = state_size();
      add_stacks(kMirrorPairs, data_.side_cells(axis) * packing.padded_angles);
      lagged_size += packed_size<Per::kGroupAndAngle>(packing, kMirrorPairs * data_.side_cells(axis));
      long inner = 1;
      for (int later = axis + 1; later < N; ++later) inner *= share_.extent[later];
      for (long k = 0; k < data_.side_cells(axis); ++k) {
        lagged_places.push_back(((k / inner + 1) * share_.extent[axis] - 1) * inner + k % inner);
      }
    }
    auto& line = data_.axes[axis];
    line.widths = place_(std::span(arrays.widths)) - share_.first[axis];
    line.streaming = place_.field(arrays.streaming).from(-share_.first[axis]);
    line.current_weights = place_.field(arrays.current_weights);
    line.first_step = grid_.directions[0].step(axis);
    line.reflected = place_.field(arrays.reflected);
    line.incident = place_.field(arrays.incident);
  }

  template <class T>
  [[nodiscard]] Field<T, Per::kGroupAndAngle> lagged_in(std::span<T> state, int axis) const {
    if (axes_[axis].lagged_offset < 0) return {};
    return packed<Per::kGroupAndAngle>(packing, kMirrorPairs * data_.side_cells(axis),
                                       &state[axes_[axis].lagged_offset]);
  }

  void for_each_lagged(auto state, long group, const auto& visit) const {
    long first = 0;
    for (int axis = N - 1; axis >= 0; --axis) {
      const auto lagged = lagged_in(state, axis);
      const long count = lagged.data ? data_.side_cells(axis) : 0;
      app::for_each_index(count, kMirrorPairs * faces.angles, [&](long cell) {
        for (long pair = 0; pair < kMirrorPairs; ++pair) {
          for (long a = 0; a < faces.angles; ++a) {
            visit(first + cell, axes_[axis].current_weights(0, a), lagged(pair * count + cell, group, a),
                  pair + a == 0);
          }
        }
      });
      first += count;
    }
  }

  [[nodiscard]] Currents tally() {
    ReproducibleSum in, out;
    for (int axis = 0; axis < N; ++axis) {
      place_.fetch(axes_[axis].leakage.elements());
      double inward = 0;
      for (long a = 0; a < faces.angles; ++a) inward += kMirrorPairs * axes_[axis].current_weights(0, a);
      const std::vector<double> areas = measures(axis);
      for (long side = 0, count = std::ssize(areas); side < 2; ++side) {
        for (long g = 0; g < faces.groups; ++g) {
          out.add(0, count, [&](long k) { return areas[k] * axes_[axis].leakage(side * count + k, g); });
          in.add(0, count, [&](long k) { return areas[k] * inward * axes_[axis].incident(side, g); });
        }
      }
    }
    return {ranks.sum(in), ranks.sum(out)};
  }

  const Problem& problem_;
  app::Placement place_;
  Share<N> share_;
  Grid<N> grid_;
  GridSweep<N> data_{};
  Array<double> total_, diffusive_width_;
  Array<double, Per::kAngle> to_angles_, to_moments_;
  std::array<AxisArrays, N> axes_;
  std::optional<GridDiffusion> diffusion_;
};

}  // namespace

std::unique_ptr<Discretisation> discretise_grid(const Problem& problem, const std::optional<Cuda>& cuda) {
  if (problem.dimensions() == 2) return std::make_unique<GridDiscretisation<2>>(problem, cuda);
  return std::make_unique<GridDiscretisation<3>>(problem, cuda);
}

}  // namespace swell::transport
