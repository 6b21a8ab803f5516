#include "swell/machine/machine.hpp"

#include <unistd.h>

#include <algorithm>
#include <cstdlib>

namespace swell {
namespace {

// Each width needs every feature that Highway, or generated code, enables for it.
int widest_vector() {
#ifdef __x86_64__
  __builtin_cpu_init();
  const bool avx2 = __builtin_cpu_supports("avx2") && __builtin_cpu_supports("fma") && __builtin_cpu_supports("bmi2");
  const bool avx512 = __builtin_cpu_supports("avx512f") && __builtin_cpu_supports("avx512vl") &&
                      __builtin_cpu_supports("avx512dq") && __builtin_cpu_supports("avx512bw");
  if (avx2) return avx512 ? 64 : 32;
#endif
  return 16;
}

Machine detect() {
  Machine machine;
  if (const long bytes = sysconf(_SC_LEVEL1_DCACHE_SIZE); bytes > 0) machine.l1_bytes = bytes;
  machine.processors = static_cast<int>(std::max(sysconf(_SC_NPROCESSORS_ONLN), 1L));
  machine.vector_bytes = widest_vector();
  if (const char* limit = std::getenv("SWELL_VECTOR_BYTES")) {
    while (machine.vector_bytes > std::max(16, std::atoi(limit))) machine.vector_bytes /= 2;
  }
  return machine;
}

}  // namespace

const Machine& this_machine() {
  static const Machine machine = detect();
  return machine;
}

}  // namespace swell
