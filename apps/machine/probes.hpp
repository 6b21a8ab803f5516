/// The loops whose times give a machine's rates.
#pragma once

#include <cmath>
#include <functional>
#include <numeric>
#include <random>
#include <span>

#include "common/stopwatch.hpp"
#include "swell/cuda/cuda.hpp"

namespace swell::survey {

/// The least seconds for one round, of several calls `run(rounds)` that are long enough to time.
inline double seconds_per_round(const std::function<void(long)>& run) {
  constexpr double kLongEnough = 0.02;
  constexpr int kTries = 5;
  long rounds = 1;
  const auto work = [&] { run(rounds); };
  while (app::best_seconds(2, work) < kLongEnough / 2) rounds *= 2;
  rounds *= 2;
  return app::best_seconds(kTries, work) / static_cast<double>(rounds);
}

/// The links of one cycle through so many places, in a random order.
inline std::vector<unsigned> random_cycle(long places) {
  std::vector<unsigned> order(places), links(places);
  std::iota(order.begin(), order.end(), 0);
  std::ranges::shuffle(order, std::mt19937_64());
  for (long k = 0; k < places; ++k) links[order[k]] = order[(k + 1) % places];
  return links;
}

/// Returns the operations of one round.
template <int kBytes>
long multiply_add_variant(long rounds);
/// The bytes are a multiple of 2 KiB.
template <int kBytes>
void read_variant(std::span<const std::byte> bytes, long rounds);

/// Fills the rates of a device, its multiprocessors and their warps, whose other figures are known.
void measure_device(const Cuda& cuda, Machine& machine);

}  // namespace swell::survey
