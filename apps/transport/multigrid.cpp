#include "transport/multigrid.hpp"

#include <cmath>
#include <utility>

namespace swell::transport {
namespace {

// The current into a node from its neighbours, were the node itself at zero.
class Inflow {
 public:
  Inflow(const Lattice& lattice, const Network& network, const double* x)
      : links_{network.links[0].data(), network.links[1].data(), network.links[2].data()},
        y_(lattice.stride[1]),
        z_(lattice.stride[2]),
        x_(x) {}

  double operator()(long k) const {
    return (links_[0][k] * x_[k - 1] + links_[0][k + 1] * x_[k + 1]) +
           (links_[1][k] * x_[k - y_] + links_[1][k + y_] * x_[k + y_]) +
           (links_[2][k] * x_[k - z_] + links_[2][k + z_] * x_[k + z_]);
  }

 private:
  const double* links_[3];
  long y_, z_;
  const double* x_;
};

// Gauss-Seidel on the nodes of one colour of the chessboard.
void relax(const Lattice& lattice, const Network& network, app::Values source, std::span<double> x, int colour) {
  const Inflow inflow(lattice, network, x.data());
  for_each_row(lattice.count, [&](long y, long z) {
    const long first = lattice.at(0, y, z), end = first + lattice.count[0];
    for (long k = first + lattice.first_of(colour, y, z); k < end; k += 2)
      x[k] = (source[k] + inflow(k)) / network.ground[k];
  });
  lattice.exchange(x);
}

double in_series(double a, double b) { return a > 0 && b > 0 ? a * b / (a + b) : 0; }

}  // namespace

Network::Network(const Lattice& lattice)
    : links{app::Vector(lattice.size), app::Vector(lattice.size), app::Vector(lattice.size)}, ground(lattice.size) {}

Multigrid::Multigrid(const Decomposition& decomposition, std::vector<std::vector<double>> widths) {
  widths.resize(3, {1});
  Cuts cuts;
  for (int axis = 0; axis < 3; ++axis) {
    const int swept = axis < decomposition.axes() ? decomposition.axes() - 1 - axis : axis;
    for (long place = 0; place < decomposition.ranks()[swept]; ++place)
      cuts[axis].push_back(decomposition.cells_at(swept, place).begin);
    cuts[axis].push_back(std::ssize(widths[axis]));
  }
  Cuts users = cuts;
  // The lower quartile, since a few thin layers are not worth levels of their own.
  double limit = HUGE_VAL;
  for (std::vector<double> axis : widths) {
    std::ranges::sort(axis);
    if (axis.size() > 1) limit = std::min(limit, axis[axis.size() / 4]);
  }
  for (limit *= 3;; limit *= 2) {
    Level level{
        .lattice = {decomposition, cuts, users}, .parents = {}, .children = {}, .source = {}, .x = {}, .residual = {}};
    long coarse_nodes = 1, nodes = 1;
    for (int axis = 0; axis < 3; ++axis) {
      const std::vector<double> fine = std::exchange(widths[axis], {});
      for (long k = 0; k < std::ssize(fine); ++k) {
        level.children[axis].push_back(k);
        widths[axis].push_back(fine[k]);
        if (k + 1 < std::ssize(fine) && fine[k] + fine[k + 1] <= limit) widths[axis].back() += fine[++k];
        level.parents[axis].resize(k + 1, std::ssize(widths[axis]) - 1);
      }
      level.children[axis].push_back(std::ssize(fine));
      coarse_nodes *= std::ssize(widths[axis]);
      nodes *= std::ssize(fine);
    }
    if (coarse_nodes == nodes && nodes > 1) continue;
    if (!levels_.empty()) level.source = app::Vector(level.lattice.size), level.x = app::Vector(level.lattice.size);
    level.residual = app::Vector(level.lattice.size);
    users = cuts;
    for (int axis = 0; axis < 3; ++axis) {
      for (long& cut : cuts[axis])
        cut = cut == users[axis].back() ? std::ssize(widths[axis]) : level.parents[axis][cut];
    }
    levels_.push_back(std::move(level));
    if (nodes == 1) return;
  }
}

// A coarse link is the fine links across its face, in series with half of those within the nodes at its ends.
Network Multigrid::restricted(const Network& fine, std::size_t level) const {
  const Level& from = levels_[level];
  const Lattice& lattice = levels_[level + 1].lattice;
  Network coarse(lattice);
  const auto sum_of = [&](app::Values values, Index first, Index end) {
    double sum = 0;
    for (long z = first[2]; z < end[2]; ++z) {
      for (long y = first[1]; y < end[1]; ++y) {
        for (long x = first[0]; x < end[0]; ++x) sum += values[from.lattice.at({x, y, z})];
      }
    }
    return sum;
  };
  const auto for_each_node = [&](const auto& visit) {
    for_each_row(lattice.count, [&](long y, long z) {
      for (long x = 0; x < lattice.count[0]; ++x) {
        const Index node{lattice.first[0] + x, lattice.first[1] + y, lattice.first[2] + z};
        Index first{}, end{};
        for (int axis = 0; axis < 3; ++axis)
          first[axis] = from.children[axis][node[axis]], end[axis] = from.children[axis][node[axis] + 1];
        visit(node, first, end);
      }
    });
  };
  for_each_node([&](const Index& node, const Index& first, const Index& end) {
    coarse.ground[lattice.at(node)] = sum_of(fine.ground, first, end);
  });
  const app::Vector within(lattice.size);
  for (int axis = 0; axis < 3 && lattice.stride[axis] > 0; ++axis) {
    const auto across = [&](long plane, Index low, Index high) {
      low[axis] = plane, high[axis] = plane + 1;
      return sum_of(fine.links[axis], low, high);
    };
    const auto is_pair = [&](long k) { return k >= 0 && from.children[axis][k + 1] - from.children[axis][k] == 2; };
    for_each_node([&](const Index& node, const Index& first, const Index& end) {
      if (is_pair(node[axis])) within[lattice.at(node)] = across(first[axis] + 1, first, end);
    });
    lattice.exchange(within);
    for_each_node([&](const Index& node, const Index& first, const Index& end) {
      const auto through = [&](double link, long back) {
        return is_pair(node[axis] - back) ? in_series(link, 2 * within[lattice.at(node) - back * lattice.stride[axis]])
                                          : link;
      };
      double* const link = &coarse.links[axis][lattice.at(node)];
      *link = through(through(across(first[axis], first, end), 0), 1);
      if (node[axis] + 1 == lattice.whole[axis]) link[lattice.stride[axis]] = through(across(end[axis], first, end), 0);
    });
  }
  return coarse;
}

Multigrid::Levels Multigrid::coarsen(Network finest) const {
  Levels networks;
  networks.push_back(std::move(finest));
  for (std::size_t level = 0; level < levels_.size(); ++level) {
    const Lattice& lattice = levels_[level].lattice;
    lattice.exchange(networks[level].ground);
    for (const app::Vector& links : networks[level].links) lattice.exchange(links);
    if (level + 1 < levels_.size()) networks.push_back(restricted(networks[level], level));
    Network& network = networks[level];
    for_each_row(lattice.count, [&](long y, long z) {
      for (long k = lattice.at(0, y, z); k < lattice.at(lattice.count[0], y, z); ++k) {
        double links = 0;
        for (int axis = 0; axis < 3; ++axis)
          links += network.links[axis][k] + network.links[axis][k + lattice.stride[axis]];
        // A coarse node wider than the diffusion length would only smear errors far beyond where the flux reaches.
        const bool is_screened = level > 0 && links > 0 && network.ground[k] > links;
        network.ground[k] = is_screened ? HUGE_VAL : network.ground[k] + links;
      }
    });
  }
  return networks;
}

void Multigrid::multiply(const Levels& networks, app::Values x, std::span<double> product) const {
  const Inflow inflow(lattice(), networks[0], x.data());
  for_each_row(lattice().count, [&](long y, long z) {
    const long first = lattice().at(0, y, z), end = first + lattice().count[0];
#pragma omp simd
    for (long k = first; k < end; ++k) product[k] = networks[0].ground[k] * x[k] - inflow(k);
  });
}

void Multigrid::cycle(const Levels& networks, app::Values source, std::span<double> x, std::size_t level) {
  const Level& fine = levels_[level];
  const Lattice& lattice = fine.lattice;
  const Network& network = networks[level];
  const auto on_colour_0 = [&](std::span<double> target, const auto& value) {
    for_each_row(lattice.count, [&](long y, long z) {
      const long first = lattice.at(0, y, z), end = first + lattice.count[0];
      for (long k = first + lattice.first_of(0, y, z); k < end; k += 2) target[k] = value(k);
    });
    lattice.exchange(target);
  };
  on_colour_0(x, [&](long k) { return source[k] / network.ground[k]; });
  if (level + 1 == levels_.size()) return;
  relax(lattice, network, source, x, 1);

  // Colour 1 now has no residual, and that of colour 0 is what flows in.
  on_colour_0(fine.residual, Inflow(lattice, network, x.data()));
  Level& coarse = levels_[level + 1];
  const Index &first = coarse.lattice.first, &count = coarse.lattice.count;
  for_each_row(count, [&](long coarse_y, long coarse_z) {
    double* const row = &coarse.source[coarse.lattice.at(0, coarse_y, coarse_z)];
    std::fill_n(row, count[0], 0.0);
    const long *const ys = &fine.children[1][first[1] + coarse_y], *const zs = &fine.children[2][first[2] + coarse_z];
    const long begin = fine.children[0][first[0]], end = fine.children[0][first[0] + count[0]];
    for (long z = zs[0]; z < zs[1]; ++z) {
      for (long y = ys[0]; y < ys[1]; ++y) {
        for (long k = begin + (begin + y + z) % 2; k < end; k += 2)
          row[fine.parents[0][k] - first[0]] += fine.residual[lattice.at({k, y, z})];
      }
    }
  });
  cycle(networks, coarse.source, coarse.x, level + 1);
  for_each_row(lattice.count, [&](long y, long z) {
    const long row =
        coarse.lattice.at({0, fine.parents[1][lattice.first[1] + y], fine.parents[2][lattice.first[2] + z]});
    const long* const parents = &fine.parents[0][lattice.first[0]];
    for (long k = lattice.first_of(0, y, z); k < lattice.count[0]; k += 2)
      x[lattice.at(k, y, z)] += coarse.x[row + parents[k]];
  });
  lattice.exchange(x);
  relax(lattice, network, source, x, 1);
  relax(lattice, network, source, x, 0);
}

}  // namespace swell::transport
