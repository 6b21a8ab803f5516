// In place of runtime.cpp, where Swell is built without CUDA.
#include "swell/cuda/cuda.hpp"

namespace swell {
namespace {

[[noreturn]] void refuse() {
  throw std::runtime_error("there is no CUDA device: this build of Swell has no CUDA back end");
}

}  // namespace

int device_count() { return 0; }
DeviceProperties properties_of(const Cuda& /*cuda*/) { refuse(); }
void Cuda::wait() const { refuse(); }
DeviceBuffer::DeviceBuffer(const Cuda& /*cuda*/, long /*size*/) { refuse(); }
DeviceBuffer::~DeviceBuffer() = default;  // NOLINT(performance-trivially-destructible)
void DeviceBuffer::zero() const { refuse(); }
void DeviceBuffer::upload(const void* /*host*/, Span /*part*/) const { refuse(); }
void DeviceBuffer::download(void* /*host*/, Span /*part*/) const { refuse(); }

}  // namespace swell
