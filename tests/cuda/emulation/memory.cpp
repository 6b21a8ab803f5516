// Each allocation starts as rubbish and ends at a page that faults. Outside kernels and copies, all of it faults.
#include "memory.hpp"

#include <cuda_runtime.h>
#include <sys/mman.h>

#include <map>

namespace {

constexpr std::size_t kPage = 4096, kDeviceBytes = 1UL << 30;

struct Allocation {
  char* pages;
  std::size_t page_bytes, size;
  int device;
};
std::map<const void*, Allocation> allocations;
std::size_t used = 0;
int current_device = 0;

void protect(int access) {
  for (const auto& [first, allocation] : allocations) {
    if (allocation.device == current_device) mprotect(allocation.pages, allocation.page_bytes, access);
  }
}

bool is_allocated(const void* first, std::size_t size) {
  const auto next = allocations.upper_bound(first);
  if (next == allocations.begin()) return false;
  const auto& [start, allocation] = *std::prev(next);
  return static_cast<const char*>(first) + size <= static_cast<const char*>(start) + allocation.size;
}

}  // namespace

emulation::DeviceAccess::DeviceAccess() { protect(PROT_READ | PROT_WRITE); }
emulation::DeviceAccess::~DeviceAccess() { protect(PROT_NONE); }

cudaError_t cudaGetDeviceProperties(cudaDeviceProp* properties, int /*device*/) {
  *properties = {"emulation", 1, 2048, kDeviceBytes, emulation::kSharedBytes};
  return cudaSuccess;
}

cudaError_t cudaSetDevice(int device) { return current_device = device, cudaSuccess; }

cudaError_t cudaMemGetInfo(std::size_t* free, std::size_t* total) {
  *free = kDeviceBytes - used, *total = kDeviceBytes;
  return cudaSuccess;
}

cudaError_t cudaMallocAsync(void** bytes, std::size_t size, cudaStream_t /*stream*/) {
  if (size > kDeviceBytes - used) return cudaErrorMemoryAllocation;
  const std::size_t page_bytes = (size + kPage - 1) / kPage * kPage;
  char* const pages =
      static_cast<char*>(mmap(nullptr, page_bytes + kPage, PROT_NONE, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0));
  *bytes = pages + (page_bytes - size) / 64 * 64;
  allocations[*bytes] = {pages, page_bytes, size, current_device};
  used += size;
  return cudaMemsetAsync(*bytes, 0xFB, size, nullptr);
}

cudaError_t cudaFreeAsync(void* bytes, cudaStream_t /*stream*/) {
  const Allocation allocation = allocations.at(bytes);
  munmap(allocation.pages, allocation.page_bytes + kPage);
  used -= allocation.size;
  allocations.erase(bytes);
  return cudaSuccess;
}

cudaError_t cudaMemsetAsync(void* bytes, int value, std::size_t size, cudaStream_t /*stream*/) {
  if (!is_allocated(bytes, size)) return cudaErrorInvalidValue;
  const emulation::DeviceAccess access;
  std::memset(bytes, value, size);
  return cudaSuccess;
}

cudaError_t cudaMemcpyAsync(void* to, const void* from, std::size_t size, cudaMemcpyKind kind,
                            cudaStream_t /*stream*/) {
  if (!is_allocated(kind == cudaMemcpyHostToDevice ? to : from, size)) return cudaErrorInvalidValue;
  const emulation::DeviceAccess access;
  std::memcpy(to, from, size);
  return cudaSuccess;
}
