// Kernels in the timeline. A launch does not wait for its kernel, so the times are read later.
#include <cuda_runtime.h>

#include <deque>
#include <map>
#include <mutex>

#include "swell/cuda/cuda.hpp"
#include "swell/trace/trace.hpp"

namespace swell::detail {
namespace {

struct TimedKernel {
  int device;
  long blocks;
  cudaEvent_t begin, end;
};

// An event whose time on the host's clock is known.
struct Anchor {
  cudaEvent_t event;
  long time;
};

cudaEvent_t mark(const Cuda& cuda) {
  cudaEvent_t event{};
  check_cuda(cudaEventCreate(&event));
  check_cuda(cudaEventRecord(event, cuda.stream));
  return event;
}

long nanoseconds_between(cudaEvent_t from, cudaEvent_t to) {
  float milliseconds = 0;
  cudaEventSynchronize(to);
  cudaEventElapsedTime(&milliseconds, from, to);
  return static_cast<long>(1e6 * milliseconds);
}

// It is made after CUDA has started, and so is destroyed before CUDA stops and the file is written.
struct KernelLog {
  std::mutex lock;
  std::deque<TimedKernel> pending;
  std::map<int, Anchor> anchors;

  ~KernelLog() { keep(0); }

  // Each kernel becomes the anchor of the next, because a float loses the microseconds of a long interval.
  void keep(std::size_t most) {
    for (; pending.size() > most; pending.pop_front()) {
      const TimedKernel& kernel = pending.front();
      Anchor& anchor = anchors[kernel.device];
      const long begin = anchor.time + nanoseconds_between(anchor.event, kernel.begin);
      trace::record("kernel", trace::name_for("kernel"), begin, begin + nanoseconds_between(kernel.begin, kernel.end),
                    {{"blocks", kernel.blocks}}, kernel.device);
      cudaEventDestroy(anchor.event), cudaEventDestroy(kernel.end);
      anchor = {kernel.begin, begin};
    }
  }
};

}  // namespace

void time_kernel(const Cuda& cuda, long blocks, const std::function<void()>& launch) {
  constexpr std::size_t kMostPending = 1024;
  static KernelLog log;
  const std::lock_guard guard(log.lock);
  if (!log.anchors.contains(cuda.device)) {
    cudaEvent_t event = mark(cuda);
    check_cuda(cudaEventSynchronize(event));
    log.anchors[cuda.device] = {event, trace::now()};
  }
  cudaEvent_t begin = mark(cuda);
  launch();
  log.pending.push_back({cuda.device, blocks, begin, mark(cuda)});
  log.keep(kMostPending);
}

}  // namespace swell::detail
