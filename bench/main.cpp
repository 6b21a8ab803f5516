// Times Swell beside its peers. The contenders take turns, so that all meet the same noise, and each keeps its best.
#include <fmt/format.h>
#include <omp.h>

#include <CLI/CLI.hpp>
#include <cmath>
#include <numeric>
#include <swell/plan/simulate.hpp>

#include "batches.h"
#include "problem.hpp"

namespace bench {
namespace {

struct Options {
  std::vector<std::string> sizes = {"16", "32", "64", "128", "256", "500", "1000", "2048", "4000", "8000"};
  std::vector<std::string> kernels;
  double seconds = 1.5;
  bool swell_only = false;
};

struct Times {
  double serial = INFINITY, tiled = INFINITY, ordered = INFINITY, directive = INFINITY, library = INFINITY;
  double crowded = INFINITY, stream = INFINITY;
};

constexpr int kCrowd = 16;

// "500" or "500x20".
std::pair<int, int> size_of(const std::string& text) {
  const std::size_t cross = text.find('x');
  const int rows = std::stoi(text), columns = cross == std::string::npos ? rows : std::stoi(text.substr(cross + 1));
  if (rows < 3 || columns < 3 || (rows + 1L) * (columns + 1L) > 1L << 30) throw std::out_of_range("size " + text);
  return {rows, columns};
}

void choose_tile(Problem& problem, long cells) {
  TiledShape best{};
  double least = INFINITY;
  for (const int threaded : {1, 0}) {
    for (const int height : {8, 32, 128}) {
      for (const int width : {4, 8, 16, 64, 256, 1024}) {
        if (!threaded && cells > 100'000) continue;
        tiled_shape = {height, width, threaded};
        double time = INFINITY;
        for (long done = 0; done < 1'000'000; done += std::max(cells, 20'000L)) {
          problem.vary();
          time = std::min(time, problem.time(tiled_kernels));
        }
        if (time < std::exchange(least, std::min(least, time))) best = tiled_shape;
      }
    }
  }
  tiled_shape = best;
}

Times measure(Kernel kernel, int rows, int columns, const Options& options) {
  Problem problem(kernel, rows, columns);
  if (!options.swell_only) choose_tile(problem, static_cast<long>(rows) * columns);
  Times best;
  std::size_t expected = 0;
  const int threads = omp_get_max_threads();
  const double start = omp_get_wtime();
  for (int round = 0; round < 4 || omp_get_wtime() < start + options.seconds; ++round) {
    const auto run = [&](double& least, const Kernels& kernels) {
      least = std::min(least, problem.time(kernels));
      if (round > 0) return;
      if (&kernels == &serial_kernels) expected = problem.hash();
      if (problem.hash() != expected)
        throw std::runtime_error(fmt::format("{} differs from the serial result", name_of(kernel)));
    };
    problem.vary();
    run(best.serial, serial_kernels);
    if (!options.swell_only) run(best.tiled, tiled_kernels);
    if (!options.swell_only && round == 0) run(best.ordered, ordered_kernels);
    best.stream = std::min(best.stream, problem.time_stream());
    run(best.directive, directive_kernels);
    run(best.library, library_kernels);
    omp_set_num_threads(kCrowd);
    run(best.crowded, directive_kernels);
    omp_set_num_threads(threads);
  }
  return best;
}

void print_table(const Options& options) {
  fmt::print(
      "ns per cell on {} threads; 'stream' moves the same bytes with no recurrence; 'crowd' asks for {} threads\n\n",
      omp_get_max_threads(), kCrowd);
  fmt::print("{:>10} {:<12}{:>8}{:>8}{:>8}{:>10}{:>8}{:>8}{:>8} |{:>9}{:>9}{:>12}\n", "size", "kernel", "serial",
             "ordered", "tiled", "directive", "library", "crowd", "stream", "x serial", "x tiled", "library/dir");
  for (const std::string& size : options.sizes) {
    const auto [rows, columns] = size_of(size);
    std::array<double, 3> product = {1, 1, 1};
    int count = 0;
    for (const Kernel kernel : kKernels) {
      if (!options.kernels.empty() && std::ranges::count(options.kernels, name_of(kernel)) == 0) continue;
      const Times t = measure(kernel, rows, columns, options);
      const std::array ratios = {t.serial / t.directive, t.tiled / t.directive, t.library / t.directive};
      fmt::print("{:>10} {:<12}{:8.2f}{:>8.1f}{:>8.2f}{:10.3f}{:8.3f}{:8.3f}{:8.3f} |{:9.2f}{:>9.2f}{:12.2f}\n", size,
                 name_of(kernel), t.serial, t.ordered, t.tiled, t.directive, t.library, t.crowded, t.stream, ratios[0],
                 ratios[1], ratios[2]);
      std::fflush(stdout);
      for (std::size_t k = 0; k < ratios.size(); ++k) product[k] *= ratios[k];
      ++count;
    }
    for (double& ratio : product) ratio = std::pow(ratio, 1.0 / count);
    fmt::print("{:>10} {:<70} |{:9.2f}{:>9.2f}{:12.2f}\n\n", size, "geometric mean", product[0], product[1],
               product[2]);
  }
}

double gain_from_async(int count, int side, long distance, const Options& options) {
  std::vector<double> in_turn(distance * count + static_cast<long>(side) * side);
  std::iota(in_turn.begin(), in_turn.end(), 1.0);
  for (double& value : in_turn) value = std::fmod(value, 7);
  std::vector<double> together = in_turn;
  const auto time = [&](const auto& sweep, std::vector<double>& grids) {
    const double start = omp_get_wtime();
    sweep(count, side, distance, grids.data());
    return omp_get_wtime() - start;
  };
  double least_in_turn = INFINITY, least_together = INFINITY;
  for (const double start = omp_get_wtime(); omp_get_wtime() < start + options.seconds;) {
    least_in_turn = std::min(least_in_turn, time(sweep_in_turn, in_turn));
    least_together = std::min(least_together, time(sweep_together, together));
  }
  if (together != in_turn) throw std::runtime_error("a batch differs from its sweeps in turn");
  return least_in_turn / least_together;
}

void print_batches(const Options& options) {
  constexpr int kCount = 32;
  fmt::print("speed-up of {} sweeps from 'async'\n{:>10}{:>16}{:>12}\n", kCount, "size", "separate grids", "one grid");
  for (const int side : {50, 200, 400, 1000}) {
    fmt::print("{:10}{:16.2f}{:12.2f}\n", side, gain_from_async(kCount, side, static_cast<long>(side) * side, options),
               gain_from_async(kCount, side, 0, options));
  }
  fmt::print("\n");
}

void print_simulation() {
  constexpr long kSide = 8000;
  constexpr double kHandOver = 1000;  // Cells that a worker computes while a tile passes between cores.
  fmt::print("simulated efficiency at {0} x {0}\n{1:<34}{2:>8}{3:>8}{4:>8}\n", kSide, "workers", 4, 16, 32);
  struct Case {
    const char* name;
    int skew, bytes;
  };
  for (const Case& nest : {Case{"doubles, skew 1 (sor, eikonal)", 1, 8}, Case{"doubles, skew 2 (seidel)", 2, 8},
                           Case{"ints, skew 1 (local_align)", 1, 4}}) {
    const swell::Shape shape{.extent = {kSide, kSide},
                             .tile_skew = nest.skew,
                             .row_skew = nest.skew,
                             .cost = 12,
                             .latency = 2L * nest.bytes,
                             .lane_rows = SWELL_STRIP_ROWS(nest.bytes),
                             .step_bytes = SWELL_LINE_LENGTH(nest.bytes) * nest.bytes};
    fmt::print("{:<34}", nest.name);
    for (const int workers : {4, 16, 32})
      fmt::print("{:7.0f}%", 100 * simulate_efficiency(make_plan(shape, swell::this_machine()), workers, kHandOver));
    fmt::print("\n");
  }
}

}  // namespace
}  // namespace bench

int main(int argc, char** argv) {
  bench::Options options;
  CLI::App app("Times Swell beside serial code, hand-tiled OpenMP and OpenMP's ordered loops.");
  app.add_option("sizes", options.sizes, "Such as 1000 or 100x5000");
  app.add_option("--kernel", options.kernels)
      ->check(CLI::IsMember({"sor_five", "seidel_nine", "eikonal", "local_align"}));
  app.add_option("--seconds", options.seconds, "The least time to spend on each line")->capture_default_str();
  app.add_flag("--swell-only", options.swell_only, "Skip the parallel peers");
  CLI11_PARSE(app, argc, argv);
  try {
    bench::print_table(options);
    if (options.kernels.empty()) bench::print_batches(options);
    bench::print_simulation();
  } catch (const std::exception& error) {
    fmt::print(stderr, "swell-bench: {}\n", error.what());
    return 1;
  }
}
