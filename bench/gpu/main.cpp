#include <fmt/core.h>
#include <omp.h>

#include <CLI/CLI.hpp>

#include "tables.hpp"

std::vector<int> bench::thread_counts() {
  std::vector<int> counts;
  for (int count = 1; count < omp_get_num_procs(); count *= 2) counts.push_back(count);
  counts.push_back(omp_get_num_procs());
  return counts;
}

int main(int argc, char** argv) {
  int side = 8192, cube = 64, pairs = 32, targets = 500'000, rounds = 3;
  CLI::App app("Times Swell on a GPU beside CUDA with a launch for each hyperplane, and on more and more cores.");
  app.option_defaults()->always_capture_default();
  app.add_option("--side", side, "Of the four kernels' grids")->check(CLI::Range(3, 30000));
  app.add_option("--cube", cube, "Minisweep's cells along each axis")->check(CLI::Range(1, 1000));
  app.add_option("--pairs", pairs, "Half of its energy groups")->check(CLI::Range(1, 1000));
  app.add_option("--targets", targets, "The proteins of a database")->check(CLI::Range(1, 10'000'000));
  app.add_option("--rounds", rounds, "The best counts; the first includes transfers")->check(CLI::Range(1, 1000));
  CLI11_PARSE(app, argc, argv);
  std::setvbuf(stdout, nullptr, _IOLBF, 0);
  try {
    fmt::print("On {}, with {} processors\n", swell::properties_of({}).name, omp_get_num_procs());
    bench::print_cells(side, rounds);
    bench::print_minisweep(cube, 2L * pairs, rounds);
    bench::print_search(targets, rounds);
  } catch (const std::exception& error) {
    fmt::print(stderr, "swell-gpu-bench: {}\n", error.what());
    return 1;
  }
}
