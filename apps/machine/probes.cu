#include "machine/probes.hpp"
#include "swell/cuda/launch.hpp"

namespace swell::survey {
namespace {

constexpr int kProbeThreads = 256, kDeviceChains = 8, kSharedValues = 1024;

struct Probe {
  double* values;
  const unsigned* links;
  long count, rounds;
};

// No sum is negative, but the compiler cannot know that.
__device__ void keep(const Probe& probe, double value) {
  if (value < 0) *probe.values = value;
}

__global__ void multiply_add(const Probe probe) {
  const double factor = *probe.values;
  double sums[kDeviceChains];
  detail::unrolled<kDeviceChains>([&](int k) { sums[k] = k; });
  for (long round = 0; round < probe.rounds; ++round)
    detail::unrolled<kDeviceChains>([&](int k) { sums[k] = sums[k] * factor + factor; });
  detail::unrolled<kDeviceChains>([&](int k) { keep(probe, sums[k]); });
}

__global__ void read_global(const Probe probe) {
  double sum = 0;
  for (long round = 0; round < probe.rounds; ++round) {
#pragma unroll 8
    for (long k = blockIdx.x * blockDim.x + threadIdx.x; k < probe.count; k += gridDim.x * blockDim.x)
      sum += probe.values[k];
  }
  keep(probe, sum);
}

__global__ void follow_global(const Probe probe) {
  unsigned place = probe.links[probe.count];
  for (long round = 0; round < probe.rounds; ++round) place = probe.links[place];
  const_cast<unsigned*>(probe.links)[probe.count] = place;  // The next call goes on to lines that no cache holds.
}

// Each load needs the one before. One thread so shows the latency, and a full multiprocessor the bandwidth.
__global__ void follow_shared(const Probe probe) {
  auto* const links = reinterpret_cast<unsigned*>(swell_shared);
  for (unsigned k = threadIdx.x; k < kSharedValues; k += blockDim.x) links[k] = (k + 32) % kSharedValues;
  __syncthreads();
  unsigned place = threadIdx.x;
  for (long round = 0; round < probe.rounds; ++round) place = links[place];
  keep(probe, static_cast<double>(place) + *probe.values);
}

}  // namespace

void measure_device(const Cuda& cuda, Machine& machine) {
  constexpr long kBlocksEach = 8, kLinksPerLine = 32;
  Units &device = machine[Level::kDevice], &sm = machine[Level::kSm], &warp = machine[Level::kWarp];
  const long bytes = sm.count << 21, blocks = sm.count * kBlocksEach;
  const DeviceBuffer values(cuda, bytes);
  values.zero();
  const std::vector<unsigned> cycle = random_cycle(bytes / sizeof(unsigned) / kLinksPerLine);
  std::vector<unsigned> spread(cycle.size() * kLinksPerLine + 1);
  for (std::size_t k = 0; k < cycle.size(); ++k) spread[k * kLinksPerLine] = cycle[k] * kLinksPerLine;
  const Resident<unsigned> links(cuda, spread);
  const auto time = [&](void (*kernel)(Probe), long count, long block_count, int threads) {
    return seconds_per_round([&](long rounds) {
      detail::launch(cuda, kernel, {reinterpret_cast<double*>(values.data()), links.data(), count, rounds}, block_count,
                     threads, kSharedValues * sizeof(unsigned));
      cuda.wait();
    });
  };
  device.flops = 2.0 * kDeviceChains * kProbeThreads * blocks / time(multiply_add, 0, blocks, kProbeThreads);
  sm.flops = device.flops / sm.count;
  warp.flops = 2.0 * kDeviceChains * 32 / time(multiply_add, 0, 1, 32);
  device.bandwidth = bytes / time(read_global, bytes / sizeof(double), blocks, kProbeThreads);
  device.latency = time(follow_global, std::ssize(spread) - 1, 1, 1);
  sm.latency = time(follow_shared, 0, 1, 1);
  sm.bandwidth = 1.0 * sizeof(unsigned) * kProbeThreads * kBlocksEach / time(follow_shared, 0, blocks, kProbeThreads);
}

}  // namespace swell::survey
