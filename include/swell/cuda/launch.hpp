/// What the kernels share. A sweep is one launch. Its blocks take tickets in dependence order, so all that a block
/// waits for is running or done, however few blocks are resident and in whatever order they start.
#pragma once

#include <cuda_runtime.h>

#include <cuda/atomic>

#include "swell/cuda/cuda.hpp"
#include "swell/trace/trace.hpp"

extern __shared__ __align__(16) unsigned char swell_shared[];
#ifdef __NVCC__
static __shared__ long swell_ticket;
#endif

namespace swell::detail {

using Counter = ::cuda::atomic_ref<long, ::cuda::thread_scope_device>;

/// For the whole block. It orders nothing between blocks.
__device__ inline long take_ticket(long* next) {
  long& ticket = swell_ticket;
  if (threadIdx.x == 0) ticket = Counter(*next).fetch_add(1, ::cuda::memory_order_relaxed);
  __syncthreads();
  const long taken = ticket;
  __syncthreads();
  return taken;
}

/// One thread publishes, after a barrier with the others. The barrier puts their accesses before this release, which is
/// cumulative; so they also come before whatever follows an acquire that sees it, and a barrier after that.
__device__ inline void publish(long* progress, long value) {
  Counter(*progress).store(value, ::cuda::memory_order_release);
}

/// `seen` is the last value that this thread read there.
__device__ inline void await(long* progress, long needed, long& seen) {
  while (seen < needed) seen = Counter(*progress).load(::cuda::memory_order_acquire);
}

template <class Argument>
void launch(const Cuda& cuda, void (*kernel)(Argument), const Argument& argument, long tickets, int threads,
            long shared_bytes) {
  constexpr long kMostResident = 32;
  check_cuda(cudaFuncSetAttribute(kernel, cudaFuncAttributeMaxDynamicSharedMemorySize, static_cast<int>(shared_bytes)));
  cudaLaunchConfig_t config{};
  config.gridDim = dim3(std::min(tickets, kMostResident * select_device(cuda).multiprocessors));
  config.blockDim = dim3(threads);
  config.dynamicSmemBytes = shared_bytes;
  config.stream = cuda.stream;
  const auto start = [&] { check_cuda(cudaLaunchKernelEx(&config, kernel, argument)); };
  trace::is_on ? time_kernel(cuda, config.gridDim.x, start) : start();
}

/// Within what the device has, less a little for a kernel's own use.
inline GpuTuning tuning_for(const Cuda& cuda) {
  GpuTuning tuning = cuda.tuning;
  tuning.shared_bytes = std::min(tuning.shared_bytes, select_device(cuda).shared_bytes - 64);
  tuning.threads = std::clamp(tuning.threads, 1, 256);
  return tuning;
}

}  // namespace swell::detail
