/// As much of CUDA as Swell's kernels use, on the host. Every thread is a fiber. A few blocks are resident at once, and
/// threads are resumed in a seeded random order at each barrier, shuffle and atomic load.
///
/// It shows faults of logic and of waiting, and a host or a device that touches another device's memory. It cannot show
/// faults of memory ordering, a kernel that touches the host's memory, or speed.
#pragma once

#include <chrono>
#include <cstddef>
#include <cstring>
#include <functional>

// NOLINTBEGIN(bugprone-reserved-identifier): these are CUDA's names.
#define __CUDACC__ 1
#define __host__
#define __device__
#define __global__
#define __forceinline__ inline
#define __shared__
#define __grid_constant__
#define __align__(bytes)
#define __launch_bounds__(threads)
#define swell_shared (*emulated_shared)
#define swell_ticket emulation::block_variable()

struct dim3 {
  unsigned x, y = 1, z = 1;
  dim3(unsigned count = 1) : x(count) {}  // NOLINT(google-explicit-constructor)
};
extern dim3 threadIdx, blockIdx, blockDim, gridDim;

using cudaStream_t = struct CUstream_st*;
using cudaEvent_t = std::chrono::steady_clock::time_point*;
using cudaMemPool_t = void*;
enum cudaError_t { cudaSuccess, cudaErrorInvalidValue, cudaErrorMemoryAllocation };
enum cudaMemcpyKind { cudaMemcpyHostToDevice, cudaMemcpyDeviceToHost };
enum { cudaMemPoolAttrReleaseThreshold, cudaFuncAttributeMaxDynamicSharedMemorySize };

struct cudaDeviceProp {
  char name[32];
  int multiProcessorCount, maxThreadsPerMultiProcessor;
  std::size_t totalGlobalMem, sharedMemPerBlockOptin;
};

struct cudaLaunchConfig_t {
  dim3 gridDim, blockDim;
  std::size_t dynamicSmemBytes;
  cudaStream_t stream;
};

namespace emulation {

cudaError_t launch(const cudaLaunchConfig_t& config, const std::function<void()>& kernel);
/// One for each block.
long& block_variable();
/// Lets other threads run.
void yield();
/// Until every thread of the mask, in this thread's warp, has come.
void meet(unsigned mask);
/// Each thread of the mask gives some bits, and gets those of a lane.
unsigned long long trade(unsigned mask, unsigned long long bits, unsigned lane);

}  // namespace emulation

void __syncthreads();
int __syncthreads_or(int holds);

template <class T>
T __shfl_sync(unsigned mask, T value, unsigned lane) {
  unsigned long long bits = 0;
  std::memcpy(&bits, &value, sizeof value);
  bits = emulation::trade(mask, bits, lane);
  std::memcpy(&value, &bits, sizeof value);
  return value;
}

template <class T>
T __shfl_xor_sync(unsigned mask, T value, int away) {
  return __shfl_sync(mask, value, threadIdx.x % 32 ^ away);
}
// NOLINTEND(bugprone-reserved-identifier)

cudaError_t cudaGetDeviceProperties(cudaDeviceProp* properties, int device);
cudaError_t cudaMemGetInfo(std::size_t* free, std::size_t* total);
cudaError_t cudaMallocAsync(void** bytes, std::size_t size, cudaStream_t stream);
cudaError_t cudaFreeAsync(void* bytes, cudaStream_t stream);
cudaError_t cudaMemsetAsync(void* bytes, int value, std::size_t size, cudaStream_t stream);
cudaError_t cudaMemcpyAsync(void* to, const void* from, std::size_t size, cudaMemcpyKind kind, cudaStream_t stream);

cudaError_t cudaSetDevice(int device);

inline cudaError_t cudaGetDeviceCount(int* count) { return *count = 3, cudaSuccess; }
inline cudaError_t cudaGetLastError() { return cudaSuccess; }
inline const char* cudaGetErrorString(cudaError_t error) {
  return error == cudaErrorMemoryAllocation ? "out of memory" : "invalid argument";
}
inline cudaError_t cudaStreamSynchronize(cudaStream_t /*stream*/) { return cudaSuccess; }
inline cudaError_t cudaEventCreate(cudaEvent_t* event) {
  return *event = new std::chrono::steady_clock::time_point, cudaSuccess;
}
inline cudaError_t cudaEventDestroy(cudaEvent_t event) { return delete event, cudaSuccess; }
inline cudaError_t cudaEventRecord(cudaEvent_t event, cudaStream_t /*stream*/) {
  return *event = std::chrono::steady_clock::now(), cudaSuccess;
}
inline cudaError_t cudaEventSynchronize(cudaEvent_t /*event*/) { return cudaSuccess; }
inline cudaError_t cudaEventElapsedTime(float* milliseconds, cudaEvent_t from, cudaEvent_t to) {
  return *milliseconds = std::chrono::duration<float, std::milli>(*to - *from).count(), cudaSuccess;
}
inline cudaError_t cudaDeviceGetDefaultMemPool(cudaMemPool_t* /*pool*/, int /*device*/) { return cudaSuccess; }
inline cudaError_t cudaMemPoolSetAttribute(cudaMemPool_t /*pool*/, int /*attribute*/, void* /*value*/) {
  return cudaSuccess;
}
cudaError_t cudaFuncSetAttribute(auto /*kernel*/, int /*attribute*/, int /*value*/) { return cudaSuccess; }

template <class... Parameter, class... Argument>
cudaError_t cudaLaunchKernelEx(const cudaLaunchConfig_t* config, void (*kernel)(Parameter...),
                               const Argument&... arguments) {
  return emulation::launch(*config, [&] { kernel(arguments...); });
}
