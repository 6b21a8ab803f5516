#include "tune/diagnosis.hpp"

#include <algorithm>
#include <cmath>
#include <numeric>

namespace swell::tune {
namespace {

double sum_of(const std::vector<double>& values) { return std::accumulate(values.begin(), values.end(), 0.0); }

double imbalance_of(const std::vector<double>& work) {
  return sum_of(work) > 0 ? 1 - sum_of(work) / static_cast<double>(work.size()) / std::ranges::max(work) : 0;
}

// Of all units of the level that holds a sweep's bytes.
double bandwidth_for(double bytes, const Machine& machine) {
  for (const Level level : {Level::kCore, Level::kCache}) {
    const double units = machine.threads_at(level);
    if (bytes <= units * static_cast<double>(machine[level].capacity) / 2) return units * machine[level].bandwidth;
  }
  return machine[Level::kNode].bandwidth;
}

// Work that takes longer in all when more workers share it is waiting for something that they share.
double inflation_of(const timeline::Summary& sweeps, const Result& result) {
  double inflation = 1;
  for (const Run& other : result.layouts) {
    const timeline::Summary* const same = other.find(sweeps.name);
    if (same && same->workers < sweeps.workers && same->busy_seconds > 0)
      inflation = std::max(inflation, sweeps.busy_seconds / same->busy_seconds);
  }
  return inflation;
}

Diagnosis diagnosis_of(const timeline::Summary& sweeps, const Result& result, const Machine& machine) {
  constexpr double kMuchIdle = 0.2, kMuchTraffic = 0.5, kMuchInflation = 1.4;
  const Run& run = result.tuned;
  double traffic = sweeps.bytes / std::max(sweeps.seconds, 1e-12),
         bandwidth = bandwidth_for(static_cast<double>(sweeps.typical->bytes), machine);
  if (run.counts && traffic == 0) {
    traffic = run.counts->cache_misses * static_cast<double>(machine[Level::kCache].width) / run.seconds;
    bandwidth = machine[Level::kNode].bandwidth;
  }
  const double load = bandwidth > 0 ? traffic / bandwidth : 0, inflation = inflation_of(sweeps, result);
  const auto threads = static_cast<int>(std::min(sweeps.typical->threads, 1L << 16));
  // The planner leaves a sweep to one thread if ramps would take all that a second gains.
  const double idle =
      threads < run.setting.threads && run.setting.mapping.sweep(sweeps.name).threads == 0 ? 1 : 1 - sweeps.utilisation;
  const bool is_starved = load > kMuchTraffic || inflation > kMuchInflation;
  const char* const limit = idle > kMuchIdle ? (sweeps.imbalance > idle / 2 ? "imbalance" : "ramps")
                            : is_starved     ? "memory"
                                             : "compute";
  double gain =
      idle == 1 ? 1 : replay(*sweeps.typical, threads) / std::max(replay(*sweeps.typical, 2 * threads), 1e-12);
  gain = std::min({gain / inflation, load > 0 ? 1 / load : HUGE_VAL});
  return {&sweeps, limit, traffic, std::max(gain, 1.0)};
}

}  // namespace

std::vector<Diagnosis> diagnose(const Result& result, const Machine& machine) {
  std::vector<Diagnosis> all;
  all.reserve(result.tuned.sweeps.size());
  for (const timeline::Summary& sweeps : result.tuned.sweeps) all.push_back(diagnosis_of(sweeps, result, machine));
  return all;
}

double imbalance_of_ranks(const Run& run) {
  std::vector<double> totals(run.work.size());
  std::ranges::transform(run.work, totals.begin(), sum_of);
  return imbalance_of(totals);
}

double imbalance_of_threads(const Run& run) {
  double greatest = 0;
  for (std::vector<double> threads : run.work) {
    threads.resize(run.setting.threads);
    std::erase(threads, 0.0);
    greatest = std::max(greatest, imbalance_of(threads));
  }
  return greatest;
}

}  // namespace swell::tune
