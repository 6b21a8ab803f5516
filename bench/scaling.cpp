// Checks the cost model of sweeps across ranks against Minisweep, and then predicts many more ranks. Run it on two
// ranks or more. The lines that do not begin with # are the data of scaling.gnuplot.
#include <fmt/core.h>

#include <cmath>

#include "common/stopwatch.hpp"
#include "minisweep/sweep.hpp"

namespace {

using namespace swell;

double best_seconds(const Communicator& ranks, const auto& work) {
  return ranks.maximum(app::best_seconds(7, work, [&] { ranks.together([] {}); }));
}

// One way, between the first rank and the last.
double message_seconds(const Communicator& ranks, long bytes) {
  constexpr int kTrips = 100;
  const std::span message(ranks.scratch(bytes), bytes);
  const int last = ranks.size() - 1, other = last - ranks.rank();
  return best_seconds(ranks,
                      [&] {
                        for (int trip = 0; trip < kTrips && other % last == 0; ++trip) {
                          Messages messages;
                          trip % 2 == other / last ? messages.send(ranks, other, message)
                                                   : messages.receive(ranks, other, message);
                          messages.wait();
                        }
                      }) /
         kTrips;
}

double sweep_seconds(const Communicator& ranks, const minisweep::Problem& problem) {
  const Array<double> in = problem.initial_state(minisweep::Start::kStandard);
  Array<double> out = problem.empty_state();
  app::Placement place;
  return best_seconds(ranks, [&] { sweep_state(place, problem, place_fields(place, problem, in, out)); });
}

void check(const Communicator& ranks, const KbaCosts& costs, const minisweep::Sizes& sizes,
           const app::RankOptions& options) {
  const minisweep::Problem problem(sizes, minisweep::Sharing(sizes, ranks, options));
  const KbaPlan plan = make_plan(KbaShape(problem.grid, problem.faces), problem.partition.ranks(),
                                 detail::with_threads(problem.kba, ranks));
  const double measured = sweep_seconds(ranks, problem), predicted = predict(plan, costs).seconds;
  if (ranks.rank() > 0) return;
  fmt::print("# {:>12}{:>4}{:>11}{:>6}{:>10.2f}{:>10.2f}{:>+7.0f}%\n", to_string(plan.shape.extent, 3), sizes.energies,
             to_string(plan.ranks, 3), plan.slabs, 1e3 * measured, 1e3 * predicted, 100 * (predicted / measured - 1));
}

void extrapolate(KbaCosts costs) {
  costs.latency = KbaCosts{}.latency, costs.bandwidth = KbaCosts{}.bandwidth, costs.threads = 1;
  fmt::print("# Predicted efficiency with 64 energy groups, at {:g} s and {:g} B/s.\n", costs.latency, costs.bandwidth);
  fmt::print("# ranks; 16 x 16 x 128 cells on each; 1000 x 1000 x 1000 in all; 400 x 400 x 400 in all\n");
  for (const long side : {1, 2, 4, 8, 16, 32, 64, 100, 200, 316}) {
    const auto efficiency = [&](const Place<3>& extent) {
      const KbaShape shape(Grid<3>{extent, all_directions(3)},
                           Faces<double>{.groups = 64 * minisweep::kUnknowns, .angles = 32});
      const KbaPlan plan = make_plan(shape, side * side, {0, 0, 0, 1}, {.costs = costs});
      return predict(plan, costs).efficiency * static_cast<double>(product_of(plan.ranks)) /
             static_cast<double>(side * side);
    };
    fmt::print("{:6} {:.3f} {:.3f} {:.3f}\n", side * side, efficiency({128, 16 * side, 16 * side}),
               efficiency({1000, 1000, 1000}), efficiency({400, 400, 400}));
  }
}

}  // namespace

int main() {
  const World world;
  const Communicator& ranks = world.ranks();
  if (ranks.size() == 1) return fmt::print(stderr, "Run this with mpirun -n 2 or more.\n"), 2;

  constexpr long kLarge = 1 << 20;
  const minisweep::Sizes alone{32, 32, 32, 8, 32, 16};
  const KbaCosts costs{.latency = message_seconds(ranks, 8),
                       .bandwidth = kLarge / message_seconds(ranks, kLarge),
                       .point_seconds = sweep_seconds(ranks, minisweep::Problem(alone)) * ranks.least_threads() *
                                        (4 * alone.moments + 12) / flops_of_sweep(alone),
                       .threads = ranks.least_threads()};
  if (ranks.rank() == 0) {
    fmt::print("# Measured: latency {:.2g} s, bandwidth {:.2g} B/s, {:.3g} s a point.\n", costs.latency,
               costs.bandwidth, costs.point_seconds);
    fmt::print("#        cells  ne      ranks slabs  measured predicted (ms)\n");
  }
  const auto all = static_cast<unsigned>(ranks.size());
  for (const minisweep::Sizes& sizes :
       {minisweep::Sizes{32, 32, 32, 2, 32, 16}, {12, 12, 48, 2, 32, 16}, {24, 24, 24, 16, 32, 16}}) {
    for (const app::RankOptions options : {app::RankOptions{}, {1, all, 1}, {1, all, 24}, {all, 1, 1}})
      check(ranks, costs, sizes, options);
  }
  if (ranks.rank() == 0) extrapolate(costs);
}
