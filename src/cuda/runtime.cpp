#include <cuda_runtime.h>

#include <map>
#include <mutex>

#include "swell/cuda/cuda.hpp"
#include "swell/trace/trace.hpp"

namespace swell {

void detail::check_cuda(int status) {
  if (status == cudaSuccess) return;
  cudaGetLastError();  // Clears an error that leaves the device usable.
  throw std::runtime_error(std::string("CUDA: ").append(cudaGetErrorString(static_cast<cudaError_t>(status))));
}

using detail::check_cuda;

int device_count() {
  int count = 0;
  return cudaGetDeviceCount(&count) == cudaSuccess ? count : 0;
}

const DeviceProperties& detail::select_device(const Cuda& cuda) {
  if (cuda.device >= device_count() || cuda.device < 0) {
    const cudaError_t cause = cudaGetLastError();
    throw std::runtime_error(
        std::string("there is no CUDA device ")
            .append(std::to_string(cuda.device))
            .append(cause == cudaSuccess ? "" : std::string(": ").append(cudaGetErrorString(cause))));
  }
  check_cuda(cudaSetDevice(cuda.device));
  static std::mutex lock;
  static std::map<int, DeviceProperties> known;
  const std::lock_guard guard(lock);
  if (!known.contains(cuda.device)) {
    cudaDeviceProp found{};
    check_cuda(cudaGetDeviceProperties(&found, cuda.device));
    // Otherwise every wait would hand a sweep's work space back to the driver.
    cudaMemPool_t pool = nullptr;
    unsigned long long kept = found.totalGlobalMem / 16;
    check_cuda(cudaDeviceGetDefaultMemPool(&pool, cuda.device));
    check_cuda(cudaMemPoolSetAttribute(pool, cudaMemPoolAttrReleaseThreshold, &kept));
    known[cuda.device] = {found.name, found.multiProcessorCount, static_cast<long>(found.sharedMemPerBlockOptin),
                          static_cast<long>(found.totalGlobalMem), found.maxThreadsPerMultiProcessor / 32};
  }
  return known[cuda.device];
}

DeviceProperties properties_of(const Cuda& cuda) {
  DeviceProperties properties = detail::select_device(cuda);
  std::size_t free = 0, total = 0;
  check_cuda(cudaMemGetInfo(&free, &total));
  properties.free_bytes = static_cast<long>(free);
  return properties;
}

void Cuda::wait() const {
  detail::select_device(*this);
  check_cuda(cudaStreamSynchronize(stream));
}

DeviceBuffer::DeviceBuffer(const Cuda& cuda, long size) : cuda_(cuda), size_(size) {
  detail::select_device(cuda);
  void* bytes = nullptr;
  if (size > 0) check_cuda(cudaMallocAsync(&bytes, size, cuda.stream));
  data_ = static_cast<std::byte*>(bytes);
}

DeviceBuffer::~DeviceBuffer() {
  if (data_ && cudaSetDevice(cuda_.device) == cudaSuccess) cudaFreeAsync(data_, cuda_.stream);
}

void DeviceBuffer::zero() const {
  if (!data_) return;
  detail::select_device(cuda_);
  check_cuda(cudaMemsetAsync(data_, 0, size_, cuda_.stream));
}

// From pinned memory the copy would still be under way when its call returns.
void DeviceBuffer::upload(const void* host, Span part) const {
  if (!data_) return;
  detail::select_device(cuda_);
  const trace::Scope event("copy", "upload", {"bytes", part.size()});
  check_cuda(cudaMemcpyAsync(data_ + part.begin, host, part.size(), cudaMemcpyHostToDevice, cuda_.stream));
  cuda_.wait();
}

void DeviceBuffer::download(void* host, Span part) const {
  if (!data_) return;
  detail::select_device(cuda_);
  const trace::Scope event("copy", "download", {"bytes", part.size()});
  check_cuda(cudaMemcpyAsync(host, data_ + part.begin, part.size(), cudaMemcpyDeviceToHost, cuda_.stream));
  cuda_.wait();
}

}  // namespace swell
