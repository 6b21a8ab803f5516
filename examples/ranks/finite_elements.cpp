// Poisson's equation on the unit cube, in trilinear elements, by conjugate gradients. After miniFE. The preconditioner
// is symmetric Gauss-Seidel, as two wavefronts across all ranks, so the ranks change neither it nor the iterations.
//
//     mpirun -n 4 finite_elements [elements on a side]
#include <cmath>
#include <cstdio>
#include <swell/mpi.hpp>

using Place = swell::Place<3>;

namespace {

// The assembled row of the stiffness matrix, over the element's width, without its diagonal: -1/6 across an edge and
// -1/12 across a corner. `u(i, j, k)` is a neighbour's value, and `side` picks those before or after the node.
constexpr double kDiagonal = 8.0 / 3;

auto neighbours(const auto& u, int side) {
  const int s = side;
  const auto edges = u(s, -1, 0) + u(s, 1, 0) + u(s, 0, -1) + u(s, 0, 1) + u(0, s, -1) + u(0, s, 1);
  const auto corners = u(s, -1, -1) + u(s, -1, 1) + u(s, 1, -1) + u(s, 1, 1);
  return edges * (-1.0 / 6) + corners * (-1.0 / 12);
}

}  // namespace

int main(int argc, char** argv) {
  const swell::World world;
  const swell::Communicator& ranks = world.ranks();
  const long n = argc > 1 ? std::stol(argv[1]) : 48;
  const double h = 1.0 / static_cast<double>(n);
  const swell::Partition<3> partition(ranks, {n + 1, n + 1, n + 1});
  const swell::Mpi mpi{partition};
  swell::Distributed<double, 3> vectors(partition, 1, 5);
  const auto x = vectors[0], r = vectors[1], p = vectors[2], z = vectors[3], q = vectors[4];
  const swell::Share<3> own = partition.share();
  const auto dot = [&](const auto& a, const auto& b) {
    swell::ReproducibleSum sum;
    for (long row = 0; row < own.cells(); row += own.extent[2]) {
      const double *u = &a(own.place_of(row)), *v = &b(own.place_of(row));
      sum.add(0, own.extent[2], [&](long k) { return u[k] * v[k]; });
    }
    return ranks.sum(sum);
  };

  // The nodes on the boundary stay zero. The load is that of the solution `exact`.
  const swell::Axis up{1, n}, down{n - 1, 0, -1};
  const swell::Space inner{up, up, up}, backwards{down, down, down};
  const auto bow = [h](auto k) { return k * h * (1 - k * h); };
  const auto exact = [&](const Place& at) { return bow(at[0]) * bow(at[1]) * bow(at[2]); };
  const auto load = [=](auto out, auto at) {
    out.set(2 * h * h * (bow(at[0]) * bow(at[1]) + bow(at[0]) * bow(at[2]) + bow(at[1]) * bow(at[2])));
  };
  sweep(mpi, inner, load, r, swell::indices);

  int iterations = 0;
  for (double first = 0, before = 0;; ++iterations) {
    sweep(mpi, inner, [](auto u, auto b) { u.set((b() - neighbours(u, -1)) / kDiagonal); }, z, r);
    sweep(mpi, backwards, [](auto u) { u.set(u() - neighbours(u, -1) / kDiagonal); }, z);
    const double energy = dot(r, z), turn = iterations == 0 ? 0 : energy / before;
    if (iterations == 0) first = energy;
    if (!(energy > 1e-20 * first)) break;
    for_each_cell(ranks, own, [&](const Place& at) { p(at) = z(at) + turn * p(at); });
    sweep(mpi, inner, [](auto out, auto u) { out.set(kDiagonal * u() + neighbours(u, -1) + neighbours(u, 1)); }, q, p);
    const double length = energy / dot(p, q);
    for_each_cell(ranks, own, [&](const Place& at) { x(at) += length * p(at), r(at) -= length * q(at); });
    before = energy;
  }

  double error = 0;
  for (long k = 0; k < own.cells(); ++k) error = std::max(error, std::abs(x(own.place_of(k)) - exact(own.place_of(k))));
  error = ranks.maximum(error);
  if (ranks.rank() == 0) std::printf("%d iterations, error %.6e\n", iterations, error);
  return error < 0.1 * h * h ? 0 : 1;
}
