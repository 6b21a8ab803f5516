/// The tables of swell-gpu-bench. Each throws if a contender's result is wrong.
#pragma once

#include <algorithm>
#include <cmath>
#include <vector>

#include "common/placement.hpp"
#include "common/stopwatch.hpp"
#include "swell/gpu.h"

namespace bench {

extern swell::Cuda library_executor;

void print_cells(int side, int rounds);
void print_search(long targets, int rounds);
void print_minisweep(long side, long energies, int rounds);

/// The least time of some rounds, until the device is idle.
double least_seconds(int rounds, const auto& prepare, const auto& run) {
  return swell::app::best_seconds(
      rounds, [&] { run(), swell::Cuda{}.wait(); }, [&] { prepare(), swell::Cuda{}.wait(); });
}

/// What `#pragma acc data` makes, for a source that swellcc does not compile.
class DataRegion {
 public:
  DataRegion() = default;
  DataRegion(const DataRegion&) = delete;
  DataRegion& operator=(const DataRegion&) = delete;
  ~DataRegion() {
    for (void* const& section : sections_) swell_gpu_leave(&section);
  }

  void add(auto array, bool goes_out) {
    const auto first = reinterpret_cast<long>(array.data());
    sections_.push_back(swell_gpu_enter(first, first, static_cast<long>(array.size_bytes()), goes_out));
  }

  static void update_device(auto array) {
    const auto first = reinterpret_cast<long>(array.data());
    swell_gpu_update(first, first, static_cast<long>(array.size_bytes()), 0);
  }

 private:
  std::vector<void*> sections_;
};

/// 1, 2, 4 and so on, and then all.
std::vector<int> thread_counts();

}  // namespace bench
