#include "transport/grid_diffusion.hpp"

#include <atomic>
#include <cmath>

namespace swell::transport {
namespace {

std::vector<std::vector<double>> node_widths(const Problem& problem) {
  const bool at_vertices = problem.settings.scheme == Scheme::kDiamond;
  std::vector<std::vector<double>> widths;
  for (int axis = 0; axis < problem.dimensions(); ++axis) {
    std::vector<double>& nodes = widths.emplace_back(problem.cells_along(axis) + at_vertices);
    for (long k = 0; k < problem.cells_along(axis); ++k) {
      nodes[k] += problem.width(axis, k) / 2;
      nodes[k + at_vertices] += problem.width(axis, k) / 2;
    }
  }
  return widths;
}

Cells common(const Cells& a, const Cells& b) { return {overlap(a[0], b[0]), overlap(a[1], b[1]), overlap(a[2], b[2])}; }

// Between the values at a cell's corners and the sums of its modes: bit k of a mode says that it changes sign along
// axis k. Done twice, it multiplies by the number of corners.
template <int kCorners>
void hadamard(double (&values)[kCorners]) {
#pragma GCC unroll 3
  for (int bit = 1; bit < kCorners; bit *= 2) {
#pragma GCC unroll 8
    for (int k = 0; k < kCorners; ++k) {
      if (k & bit) continue;
      const double low = values[k], high = values[k + bit];
      values[k] = low + high, values[k + bit] = low - high;
    }
  }
}

}  // namespace

GridDiffusion::GridDiffusion(const Problem& problem)
    : problem_(problem),
      own_(problem.own_cells()),
      near_(own_),
      routes_(Routes::of_halo(problem.decomposition, 1, 0)),
      dimensions_(problem.dimensions()),
      at_vertices_(problem.settings.scheme == Scheme::kDiamond),
      cells_{problem.cells_along(0), problem.cells_along(1), problem.cells_along(2)},
      multigrid_(problem.decomposition, node_widths(problem)) {
  for (Span& side : near_) side.begin = std::max(side.begin - 1, 0L);
  materials_ = problem.regions_in(near_);
  for (int& region : materials_) region = problem.regions[region].material;
  for (int axis = 0; axis < 3; ++axis) {
    for (long k = 0; k < cells_[axis]; ++k) widths_[axis].push_back(problem.width(axis, k));
  }
  for (Vector* vector : {&solution_, &residual_, &search_, &scratch_}) *vector = Vector(multigrid_.lattice().size);
}

void GridDiffusion::for_each_node(const Index& cell, int axis, const auto& visit) const {
  const Lattice& lattice = multigrid_.lattice();
  const long first = lattice.at(cell);
  if (!at_vertices_) return visit(first, 1.0);
  const double share = (axis < 0 ? 1.0 : 2.0) / (1 << dimensions_);
#pragma GCC unroll 8
  for (int corner = 0; corner < 8; ++corner) {
    if (corner >> dimensions_ != 0 || (axis >= 0 && (corner >> axis & 1) == 0)) continue;
    visit(first + (corner & 1) + (corner >> 1 & 1) * lattice.stride[1] + (corner >> 2) * lattice.stride[2], share);
  }
}

void GridDiffusion::for_each_cell(const Cells& box, const auto& visit) const {
  const long length = box[0].size(), slabs = box[dimensions_ - 1].size(), rows = dimensions_ == 3 ? box[1].size() : 1;
  if (length <= 0 || rows <= 0) return;
  for (int parity = 0; parity < 2; ++parity) {
    app::for_each_index((slabs + 1 - parity) / 2, 4 * rows * length, [&](long half) {
      for (long row = (2 * half + parity) * rows, end = row + rows; row < end; ++row) {
        const long y = box[1].begin + row % box[1].size(), z = box[2].begin + row / box[1].size();
        for (long x = 0; x < length; ++x) visit(Index{box[0].begin + x, y, z}, row * length + x);
      }
    });
  }
}

void GridDiffusion::for_each_part(const auto& visit) const {
  long first = 0;
  for (int axis = -1; axis < dimensions_; ++axis) {
    if (axis >= 0 && !problem_.lags(axis)) continue;
    Cells part{{{0, cells_[0]}, {0, cells_[1]}, {0, cells_[2]}}};
    if (axis >= 0) part[axis].begin = cells_[axis] - 1;
    visit(axis, part, first);
    first += cell_count(in_sweep_axes(common(part, own_), dimensions_));
  }
}

Values GridDiffusion::near_values(Values own, const Cells& part) {
  if (problem_.ranks().size() == 1) return own;
  near_values_.resize(materials_.size());
  routes_.copy(Storage::of(own.data(), in_sweep_axes(common(part, own_), dimensions_)),
               Storage::of(near_values_.data(), in_sweep_axes(common(part, near_), dimensions_)),
               in_sweep_axes(part, dimensions_));
  return near_values_;
}

long GridDiffusion::near_index(const Index& cell) const {
  return ((cell[2] - near_[2].begin) * near_[1].size() + cell[1] - near_[1].begin) * near_[0].size() + cell[0] -
         near_[0].begin;
}

double GridDiffusion::volume(const Index& cell) const {
  return widths_[0][cell[0]] * widths_[1][cell[1]] * widths_[2][cell[2]];
}

bool GridDiffusion::leaks(const Index& cell, int axis, int side) const {
  return cell[axis] == (side == 0 ? 0 : cells_[axis] - 1) && !problem_.sides[axis][side].reflects;
}

// Conjugate gradients, preconditioned by multigrid on the seven-point form of the equation.
class GridDiffusion::Equation : public Diffusion {
 public:
  Equation(GridDiffusion& grid, Values total, Values removal)
      : grid_(grid), media_(media_of(grid.problem_, total, removal)) {
    Network network(grid.multigrid_.lattice());
    std::atomic<bool> has_thick = false;  // Orders nothing.
    grid.for_each_cell(grid.at_vertices_ ? grid.near_ : grid.own_, [&](const Index& cell, long index) {
      if (!grid.at_vertices_) return link_centre(network, cell, grid.near_index(cell));
      link_vertices(network, cell, index);
      if (!has_thick.load(std::memory_order_relaxed) && lumping(cell, index) < 1) has_thick = true;
    });
    levels_ = grid.multigrid_.coarsen(std::move(network));
    is_thick_ = grid.problem_.ranks().any(has_thick);
  }

  void solve(Values source, std::span<double> flux) override {
    GridDiffusion& grid = grid_;
    app::assign(grid.residual_, [](long) { return 0.0; });
    grid.for_each_part([&](int axis, const Cells& part, long first) {
      const Values values = grid.near_values(source.subspan(first), part);
      grid.for_each_cell(common(part, grid.near_), [&](const Index& cell, long index) {
        const double amount = values[index] * grid.volume(cell) / (axis < 0 ? 1 : grid.widths_[axis][cell[axis]]);
        grid.for_each_node(cell, axis, [&](long node, double share) { grid.residual_[node] += share * amount; });
      });
    });
    grid.multigrid_.lattice().clear_layer(grid.residual_);
    iterate();
    grid.for_each_part([&](int axis, const Cells& part, long first) {
      grid.for_each_cell(common(part, grid.own_), [&](const Index& cell, long index) {
        double mean = 0;
        grid.for_each_node(cell, axis, [&](long node, double share) { mean += share * grid.solution_[node]; });
        flux[first + index] = mean;
      });
    });
  }

 private:
  [[nodiscard]] const Medium& medium(long index) const { return media_[grid_.materials_[index]]; }

  void link_centre(Network& network, const Index& cell, long index) const {
    constexpr double kUpwinding = 0.25;
    const Lattice& lattice = grid_.multigrid_.lattice();
    const long node = lattice.at(cell);
    network.ground[node] = medium(index).removal * grid_.volume(cell);
    for (long axis = 0, stride = 1; axis < grid_.dimensions_; stride *= grid_.near_[axis++].size()) {
      const double* const width = &grid_.widths_[axis][cell[axis]];
      const double area = grid_.volume(cell) / *width, resistance = *width / 2 / medium(index).diffusion;
      double* const link = &network.links[axis][node];
      if (cell[axis] > 0)
        *link = area * (kUpwinding + 1 / (resistance + width[-1] / 2 / medium(index - stride).diffusion));
      for (int side = 0; side < 2; ++side) {
        if (grid_.leaks(cell, axis, side))
          link[side * lattice.stride[axis]] = area * (kUpwinding + 1 / (4 + 4 * resistance));
      }
    }
  }

  void link_vertices(Network& network, const Index& cell, long index) const {
    const double volume = grid_.volume(cell);
    grid_.for_each_node(
        cell, -1, [&](long node, double share) { network.ground[node] += share * volume * medium(index).removal; });
    for (int axis = 0; axis < grid_.dimensions_; ++axis) {
      const double width = grid_.widths_[axis][cell[axis]];
      const long stride = grid_.multigrid_.lattice().stride[axis];
      grid_.for_each_node(cell, axis, [&](long node, double share) {
        const double area = share * volume / width;
        network.links[axis][node] += area * medium(index).diffusion / width;
        if (grid_.leaks(cell, axis, 0)) network.links[axis][node - stride] += area * kMarshak;
        if (grid_.leaks(cell, axis, 1)) network.links[axis][node + stride] += area * kMarshak;
      });
    }
  }

  // How much of the seven-point form is kept beyond the consistent one. It makes the equation easier to solve, and
  // spoils only modes that a sweep of so thin a cell damps anyway.
  [[nodiscard]] double lumping(const Index& cell, long index) const {
    double widest = 0;
    for (int axis = 0; axis < grid_.dimensions_; ++axis)
      widest = std::max(widest, grid_.problem_.is_uniform(axis) ? 0 : grid_.widths_[axis][cell[axis]]);
    const double thinness = 6 * medium(index).diffusion / widest;
    return std::min(thinness * thinness * thinness * thinness, 1.0);
  }

  // Both forms are diagonal in a cell's modes. The consistent one sees only the mean and the slopes.
  template <int kDimensions>
  void multiply_consistently(Values x, std::span<double> product) const {
    constexpr int kCorners = 1 << kDimensions;
    app::assign(product, [](long) { return 0.0; });
    const Lattice& lattice = grid_.multigrid_.lattice();
    grid_.for_each_cell(grid_.near_, [&](const Index& cell, long index) {
      const auto node = [&, first = lattice.at(cell)](int k) {
        return first + (k & 1) + (k >> 1 & 1) * lattice.stride[1] + (k >> 2) * lattice.stride[2];
      };
      double modes[kCorners], forces[kCorners], stiffness[kDimensions];
      for (int k = 0; k < kCorners; ++k) modes[k] = x[node(k)];
      hadamard(modes);
      const double lumped = lumping(cell, index), scale = grid_.volume(cell) / (kCorners * kCorners);
      for (int axis = 0; axis < kDimensions; ++axis)
        stiffness[axis] = 4 * medium(index).diffusion / std::pow(grid_.widths_[axis][cell[axis]], 2);
#pragma GCC unroll 8
      for (int k = 0; k < kCorners; ++k) {
        double slopes = 0;
        for (int axis = 0; axis < kDimensions; ++axis) slopes += k >> axis & 1 ? stiffness[axis] : 0;
        forces[k] =
            modes[k] * ((k == 0 ? 1 : lumped) * medium(index).removal + ((k & (k - 1)) == 0 ? 1 : lumped) * slopes);
      }
#pragma GCC unroll 6
      for (int side = 0; side < 2 * kDimensions; ++side) {
        const int axis = side / 2, bit = 1 << axis, sign = side % 2 == 0 ? 1 : -1;
        if (!grid_.leaks(cell, axis, side % 2)) continue;
#pragma GCC unroll 8
        for (int k = 0; k < kCorners; ++k) {
          if (k & bit) continue;
          const double out =
              (k == 0 ? 1 : lumped) * kMarshak / grid_.widths_[axis][cell[axis]] * (modes[k] + sign * modes[k + bit]);
          forces[k] += out, forces[k + bit] += sign * out;
        }
      }
      hadamard(forces);
      for (int k = 0; k < kCorners; ++k) product[node(k)] += scale * forces[k];
    });
  }

  void multiply(Values x, std::span<double> product) const {
    if (is_thick_) {
      grid_.dimensions_ == 2 ? multiply_consistently<2>(x, product) : multiply_consistently<3>(x, product);
    } else {
      grid_.multigrid_.multiply(levels_, x, product);
    }
    grid_.multigrid_.lattice().clear_layer(product);
  }

  void iterate() {
    // The outer iteration corrects what is left. In thick cells the first steps see only part of the error.
    constexpr double kReduction = 0.1, kThickReduction = 0.004;
    constexpr int kMostSteps = 200;
    auto &x = grid_.solution_, &r = grid_.residual_, &p = grid_.search_, &z = grid_.scratch_;
    // The layers of x and p stay filled because that of z is, and that of r stays clear.
    app::assign(x, [](long) { return 0.0; });
    double enough = 0, before = 0;
    for (int step = 0; step < kMostSteps; ++step) {
      grid_.multigrid_.cycle(levels_, r, z);
      const double energy = grid_.multigrid_.lattice().dot(r, z);
      if (step == 0) enough = energy * std::pow(is_thick_ ? kThickReduction : kReduction, 2);
      if (!(energy > enough)) return;
      app::assign(p, [&, turn = step == 0 ? 0 : energy / before](long k) { return z[k] + turn * p[k]; });
      multiply(p, z);
      const double length = energy / grid_.multigrid_.lattice().dot(p, z);
      app::for_each_index(std::ssize(x), 1, [&](long k) { x[k] += length * p[k], r[k] -= length * z[k]; });
      before = energy;
    }
  }

  GridDiffusion& grid_;
  std::vector<Medium> media_;
  Multigrid::Levels levels_;
  bool is_thick_ = false;
};

std::unique_ptr<Diffusion> GridDiffusion::equation(Values total, Values removal) {
  return std::make_unique<Equation>(*this, total, removal);
}

}  // namespace swell::transport
