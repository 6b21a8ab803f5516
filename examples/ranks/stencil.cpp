// Heat in several variables on a periodic cube, by a 27-point stencil, with each way to exchange halos. After
// miniGhost.
//
//     mpirun -n 4 stencil [side] [variables] [steps]
#include <chrono>
#include <cmath>
#include <cstdio>
#include <numbers>
#include <swell/mpi.hpp>

using swell::Exchange;
using Place = swell::Place<3>;

int main(int argc, char** argv) {
  const swell::World world;
  const swell::Communicator& ranks = world.ranks();
  const auto argument = [&](int k, int usual) { return argc > k ? std::stoi(argv[k]) : usual; };
  const int side = argument(1, 64), variables = argument(2, 20), steps = argument(3, 20);
  const swell::Partition<3> partition(ranks, {side, side, side});
  const double turn = 2 * std::numbers::pi / side;
  const auto wave = [&](int v, const Place& at) {
    return std::cos(turn * static_cast<double>(at[0] + at[1] + (v + 1) * at[2]));
  };

  for (const auto& [strategy, name] : {std::pair{Exchange::kAggregated, "aggregated"},
                                       {Exchange::kEachVariable, "each variable"},
                                       {Exchange::kOverlapped, "overlapped"}}) {
    constexpr unsigned kAllPeriodic = 0b111;
    swell::Distributed<double, 3> now(partition, 1, variables, kAllPeriodic),
        next(partition, 1, variables, kAllPeriodic);
    for (int v = 0; v < variables; ++v)
      for_each_cell(ranks, now.share(), [&, u = now[v]](const Place& at) { u(at) = wave(v, at); });

    const auto start = std::chrono::steady_clock::now();
    for (int step = 0; step < steps; ++step, std::swap(now, next)) {
      now.step(strategy, [&](int v, const swell::Share<3>& cells) {
        for_each_cell(ranks, cells, [u = now[v], out = next[v]](const Place& at) {
          const auto row = [&](long z, long y) { return u(z, y, at[2] - 1) + u(z, y, at[2]) + u(z, y, at[2] + 1); };
          const auto plane = [&](long z) { return row(z, at[1] - 1) + row(z, at[1]) + row(z, at[1] + 1); };
          out(at) = (plane(at[0] - 1) + plane(at[0]) + plane(at[0] + 1)) / 27;
        });
      });
    }
    const std::chrono::duration<double> time = std::chrono::steady_clock::now() - start;

    // Each step scales a wave by a known factor.
    double error = 0;
    for (int v = 0; v < variables; ++v) {
      const auto factor = [&](int waves) { return (1 + 2 * std::cos(turn * waves)) / 3; };
      const double left = std::pow(factor(1) * factor(1) * factor(v + 1), steps);
      for (long k = 0; k < now.share().cells(); ++k) {
        const Place at = now.share().place_of(k);
        error = std::max(error, std::abs(now[v](at) - left * wave(v, at)));
      }
    }
    error = ranks.maximum(error);
    if (ranks.rank() == 0) std::printf("%s: error %.1e, %.3f s\n", name, error, time.count());
    if (!(error < 1e-12)) return 1;
  }
}
