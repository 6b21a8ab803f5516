#include "tune/counters.hpp"

#include <linux/perf_event.h>
#include <sys/syscall.h>
#include <unistd.h>

namespace swell::tune {

Counters::Counters() {
  constexpr perf_hw_id kEvents[] = {PERF_COUNT_HW_CPU_CYCLES, PERF_COUNT_HW_INSTRUCTIONS, PERF_COUNT_HW_CACHE_MISSES};
  for (std::size_t k = 0; k < descriptors_.size(); ++k) {
    perf_event_attr event{};
    event.size = sizeof event, event.type = PERF_TYPE_HARDWARE, event.config = kEvents[k];
    event.disabled = event.inherit = event.enable_on_exec = event.exclude_kernel = event.exclude_hv = 1;
    descriptors_[k] = static_cast<int>(syscall(SYS_perf_event_open, &event, 0, -1, -1, PERF_FLAG_FD_CLOEXEC));
  }
}

Counters::~Counters() {
  for (const int descriptor : descriptors_) close(descriptor);
}

std::optional<Counts> Counters::read() const {
  std::array<unsigned long, 3> counts{};
  for (std::size_t k = 0; k < counts.size(); ++k) {
    if (::read(descriptors_[k], &counts[k], sizeof counts[k]) != sizeof counts[k] || counts[0] == 0)
      return std::nullopt;
  }
  return Counts{static_cast<double>(counts[0]), static_cast<double>(counts[1]), static_cast<double>(counts[2])};
}

}  // namespace swell::tune
