// Times a sweep of `swell transport` on the Gmsh mesh of the argument against plain serial loops: for each direction,
// the cells in a sorted order, and for each the groups. They solve a cell by elimination, or in Swell's closed form.
#include <fmt/core.h>

#include <cmath>

#include "common/stopwatch.hpp"
#include "transport/mesh_space.hpp"

namespace {

using namespace swell;
using namespace swell::transport;

struct System {
  double flow[4];  // A twelfth of what leaves through the face opposite each vertex.
  double mass;     // The volume over 20, times the total cross section.
  double right[4];
};

void eliminate(System system, double* psi) {
  double a[4][4];
  for (int i = 0; i < 4; ++i) {
    for (int j = 0; j < 4; ++j) {
      a[i][j] = system.mass * (i == j ? 2 : 1) - system.flow[j];
      for (int face = 0; face < 4; ++face)
        a[i][j] += face == i || face == j ? 0 : std::max(-system.flow[face], 0.0) * (i == j ? 2 : 1);
    }
  }
  for (int k = 0; k < 4; ++k) {
    a[k][k] = 1 / a[k][k];
    for (int i = k + 1; i < 4; ++i) {
      for (int j = k + 1; j < 4; ++j) a[i][j] -= a[i][k] * a[k][k] * a[k][j];
      system.right[i] -= a[i][k] * a[k][k] * system.right[k];
    }
  }
  for (int i = 3; i >= 0; --i) {
    for (int j = i + 1; j < 4; ++j) system.right[i] -= a[i][j] * psi[j];
    psi[i] = system.right[i] * a[i][i];
  }
}

void in_closed_form(System system, double* psi) {
  double through = 0, plain = 0, weighted = 0;
  for (int k = 0; k < 4; ++k)
    through += std::max(system.flow[k], 0.0), plain += system.right[k],
        weighted += std::max(system.flow[k], 0.0) * system.right[k];
  const double d = system.mass + through, determinant = (5 * d - 2 * through) * d + through * through,
               inverse = 1 / (d * determinant);
  const double s = ((d - through) * plain + 4 * weighted) * inverse * d,
               t = ((5 * d - through) * weighted - d * through * plain) * inverse * d;
  for (int k = 0; k < 4; ++k)
    psi[k] = (system.right[k] - (d + std::min(system.flow[k], 0.0)) * s + t) * inverse * determinant;
}

class PlainSweep {
 public:
  explicit PlainSweep(const Problem& problem) : problem_(problem), mesh_(*problem.mesh), groups_(problem.groups()) {
    for (const Direction octant : all_directions(3)) {
      const std::vector<int> visits =
          mesh_.order_towards({1.0 * octant.step(0), 1.0 * octant.step(1), 1.0 * octant.step(2)});
      for (const auto& [cosines, weight] : problem.angles) {
        Way& way = ways_.emplace_back(Way{
            {octant.step(0) * cosines[0], octant.step(1) * cosines[1], octant.step(2) * cosines[2]}, weight / 8, {}});
        const Graph graph(mesh_.faces(), {&way.direction, 1}, Cycles::kLag, visits);
        for (int k = 0; k < graph.names(); ++k) way.order.push_back(graph.at(k));
      }
    }
  }

  // All arrays are by cell, group and vertex.
  template <auto kSolve>
  void run(const double* source, double* angular, double* flux) const {
    std::fill_n(flux, 4 * groups_ * mesh_.size(), 0.0);
    for (const auto& [direction, weight, order] : ways_) {
      for (const int cell : order) {
        System system;
        for (int k = 0; k < 4; ++k) system.flow[k] = dot(direction, mesh_.normals[4 * cell + k]) * (1.0 / 12);
        const double mass = mesh_.volumes[cell] * 0.05;
        for (long g = 0, at = 4 * groups_ * cell; g < groups_; ++g, at += 4) {
          system.mass = mass * problem_.materials[0].total[g];
          for (int k = 0; k < 4; ++k)
            system.right[k] = mass * (source[at + k] + (source[at] + source[at + 1] + source[at + 2] + source[at + 3]));
#pragma GCC unroll 4
          for (int face = 0; face < 4; ++face) {
            const int twin = mesh_.twins[4 * cell + face];
            if (system.flow[face] >= 0 || twin < 0) continue;
            const double* const upwind = angular + 4 * (groups_ * (twin >> 2) + g);
            const double sum =
                upwind[vertex_of(twin & 3, 0)] + upwind[vertex_of(twin & 3, 1)] + upwind[vertex_of(twin & 3, 2)];
            for (int k = 0; k < 3; ++k)
              system.right[vertex_of(face, k)] -= system.flow[face] * (upwind[vertex_of(twin & 3, k)] + sum);
          }
          kSolve(system, angular + at);
          for (int k = 0; k < 4; ++k) flux[at + k] += weight * angular[at + k];
        }
      }
    }
  }

 private:
  struct Way {
    Vector3 direction;
    double weight;
    std::vector<int> order;
  };

  const Problem& problem_;
  const TetMesh& mesh_;
  long groups_;
  std::vector<Way> ways_;
};

void compare(Problem problem, long groups) {
  problem.materials.emplace_back().total.assign(groups, 3);
  const app::Stopwatch planning;
  const std::unique_ptr<Discretisation> space = discretise_mesh(problem, {});
  const double plan_seconds = planning.seconds();
  const PlainSweep plain(problem);
  const long size = space->points() * groups;
  const Vector source(space->state_size()), flux(space->state_size()), ones(size), angular(size), expected(size);
  std::fill_n(source.begin(), space->flux_size(), 1.0), std::ranges::fill(ones, 1.0);
  const std::function<void()> sweeps[] = {
      [&] { plain.run<eliminate>(ones.data(), angular.data(), expected.data()); },
      [&] { plain.run<in_closed_form>(ones.data(), angular.data(), expected.data()); },
      [&] { space->sweep(source, flux, nullptr); }};
  double seconds[3] = {HUGE_VAL, HUGE_VAL, HUGE_VAL};
  for (const int k : {2, 0, 2, 1, 2, 0, 2, 1}) {
    const app::Stopwatch stopwatch;
    sweeps[k]();
    seconds[k] = std::min(seconds[k], stopwatch.seconds());
    // Where cycles are cut, the sweeps start from other values.
    long different = 0;
    for (long point = 0; point < space->points() && k < 2; ++point)
      different += !(std::abs(space->flux_in<double>(flux)(point, groups - 1) /
                                  expected[4 * (point / 4 * groups + groups - 1) + point % 4] -
                              1) < 1e-9);
    if (different > 0 && space->lagged_places.empty()) throw std::runtime_error("the sweeps disagree");
  }
  const double unknowns = 8e-9 * static_cast<double>(problem.cells() * groups * std::ssize(problem.angles));
  fmt::print("{:6}{:13.2f}{:13.2f}{:8.2f}{:13.1f}{:13.1f}{:12.1f}{:8}\n", groups, seconds[0] / unknowns,
             seconds[1] / unknowns, seconds[2] / unknowns, seconds[0] / seconds[2], seconds[1] / seconds[2],
             plan_seconds / seconds[2], space->lagged_places.size() / 3);
}

}  // namespace

int main(int argc, char** argv) {
  if (argc != 2) return fmt::print(stderr, "usage: swell-mesh-sweep mesh.msh\n"), 2;
  Problem problem;
  problem.mesh = std::make_shared<TetMesh>(io::read_gmsh(argv[1]), argv[1]);
  problem.planes.assign(3, {0, 1});
  problem.angles = level_symmetric(8);
  problem.regions.emplace_back();
  problem.cell_regions.resize(problem.cells());
  fmt::print("{} cells, S8: ns for a cell, direction and group; the speed-ups; the plans' time in sweeps.\n",
             problem.cells());
  fmt::print("groups  elimination  closed form   Swell  elimination  closed form    planning  lagged\n");
  for (const long groups : {1, 2, 4, 8, 16}) compare(problem, groups);
}
