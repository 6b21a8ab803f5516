/// The CUDA executor and its memory. This header needs no CUDA compiler; a sweep on the executor does.
#pragma once

#include <functional>
#include <span>
#include <string>
#include <utility>

#include "swell/core/field.hpp"
#include "swell/plan/column_plan.hpp"

struct CUstream_st;

namespace swell {

/// The executor for NVIDIA GPUs. A body is a function object whose call operator is SWELL_ANYWHERE, and its views are
/// of the device's memory. A sweep is queued on the stream, and has not ended when the call returns unless it has a
/// reduction. Errors throw std::runtime_error.
struct Cuda {
  int device = 0;
  CUstream_st* stream = nullptr;  ///< A cudaStream_t.
  GpuTuning tuning{};
  /// For several devices: a sweep of the face form runs only this part of its groups. Groups are independent, so no
  /// device waits for another.
  int part = 0, parts = 1;

  /// Its part of so many blocks of groups.
  [[nodiscard]] Span part_of(long blocks) const {
    if (part < 0 || part >= parts) throw std::invalid_argument("swell: there is no such part");
    return {blocks * part / parts, blocks * (part + 1) / parts};
  }

  /// The elements of an Array that its sweeps can touch.
  [[nodiscard]] auto elements_of(auto& array) const {
    const long stride = array.field().block_stride;
    if (stride == 0) return array.elements();
    const Span blocks = part_of(std::ssize(array.elements()) / stride);
    return array.elements().subspan(blocks.begin * stride, blocks.size() * stride);
  }

  /// Until all that is queued has ended.
  void wait() const;
};

struct DeviceProperties {
  std::string name;
  int multiprocessors = 0;
  long shared_bytes = 0;  ///< For one block.
  long total_bytes = 0;
  int resident_warps = 0;  ///< Of a multiprocessor.
  long free_bytes = 0;
};

/// The devices that this process sees.
int device_count();
/// Throws if there is no such device, or if Swell was built without CUDA.
DeviceProperties properties_of(const Cuda& cuda);

/// Bytes on a device. They are made, copied and freed in the order of the executor's stream.
class DeviceBuffer {
 public:
  DeviceBuffer() = default;
  DeviceBuffer(const Cuda& cuda, long size);
  DeviceBuffer(DeviceBuffer&& other) noexcept { *this = std::move(other); }
  DeviceBuffer& operator=(DeviceBuffer&& other) noexcept {
    std::swap(cuda_, other.cuda_), std::swap(data_, other.data_), std::swap(size_, other.size_);
    return *this;
  }
  ~DeviceBuffer();  // NOLINT(performance-trivially-destructible): only without CUDA

  [[nodiscard]] std::byte* data() const { return data_; }
  void zero() const;
  /// All bytes, or a part. Both wait for the stream.
  void upload(const void* host) const { upload(host, {0, size_}); }
  void download(void* host) const { download(host, {0, size_}); }
  void upload(const void* host, Span part) const;
  void download(void* host, Span part) const;

 private:
  Cuda cuda_;
  std::byte* data_ = nullptr;
  long size_ = 0;
};

/// A copy on the device of some of the host's elements, which must outlive it. It stays there between sweeps.
template <class T>
class Resident {
 public:
  Resident() = default;
  Resident(const Cuda& cuda, std::span<T> host) : host_(host), buffer_(cuda, static_cast<long>(host.size_bytes())) {
    upload();
  }

  [[nodiscard]] T* data() const { return reinterpret_cast<T*>(buffer_.data()); }
  void upload() const { buffer_.upload(host_.data()); }
  void download() const { buffer_.download(host_.data()); }

  /// The same field of the copy.
  template <class U, Per kPer, class Layout>
  [[nodiscard]] Field<U, kPer, Layout> operator()(Field<U, kPer, Layout> field) const {
    if (field.data) field.data = data() + (field.data - host_.data());
    return field;
  }

 private:
  std::span<T> host_;
  DeviceBuffer buffer_;
};

namespace detail {

/// Throws unless a call of CUDA's runtime has succeeded.
void check_cuda(int status);
/// Makes the device current. Only `free_bytes` is not set.
const DeviceProperties& select_device(const Cuda& cuda);

/// For the timeline: `launch` queues a kernel on the stream, between two of CUDA's events.
void time_kernel(const Cuda& cuda, long blocks, const std::function<void()>& launch);

}  // namespace detail
}  // namespace swell
