#include "swell/machine/machine.hpp"

#include <omp.h>
#include <unistd.h>

#include <algorithm>

#include "machine/environment.hpp"
#include "machine/limits.hpp"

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
  const GroupLimits limits = read_group_limits();
  // Under OMP_PROC_BIND this thread is already bound, so only OpenMP knows the mask that the process began with.
  machine.processors = static_cast<int>(std::min<double>(omp_get_num_procs(), std::ceil(limits.processors)));
  machine[Level::kCore].count = machine.processors;
  const double memory = static_cast<double>(sysconf(_SC_PHYS_PAGES)) * static_cast<double>(sysconf(_SC_PAGESIZE));
  machine[Level::kNode].capacity = machine[Level::kNuma].capacity = static_cast<long>(std::min(memory, limits.bytes));
  if (const long bytes = sysconf(_SC_LEVEL1_DCACHE_SIZE); bytes > 0) machine[Level::kLanes].capacity = bytes;
  machine[Level::kCore].capacity = std::max(sysconf(_SC_LEVEL2_CACHE_SIZE), 0L);
  machine[Level::kCache].capacity = std::max(sysconf(_SC_LEVEL3_CACHE_SIZE), 0L);
  int bytes = widest_vector();
  if (const char* limit = value_of("SWELL_VECTOR_BYTES")) {
    while (bytes > std::max(16, std::atoi(limit))) bytes /= 2;
  }
  machine.set_vector_bytes(bytes);
  return machine;
}

}  // namespace

void Machine::set_vector_bytes(int bytes) {
  (*this)[Level::kLanes].width = bytes;
  (*this)[Level::kLanes].count = bytes / sizeof(double);
}

int Machine::threads_at(Level level) const {
  if (level >= Level::kCore) return processors;
  const long count = (level >= Level::kNuma ? (*this)[Level::kNuma].count : 1) *
                     (level >= Level::kCache ? (*this)[Level::kCache].count : 1);
  return static_cast<int>(std::min<long>(count, processors));
}

// Neither is destroyed, since a destructor of the program may still sweep.
const Machine& detected_machine() {
  static const Machine* const machine = new Machine(detect());
  return *machine;
}

const Machine& this_machine() {
  static const Machine* const machine = or_exit("SWELL_MACHINE", [](const char* path) -> const Machine* {
    if (!path) return &detected_machine();
    Machine loaded = load_machine(path);
    loaded.set_vector_bytes(detected_machine().vector_bytes());
    return new Machine(loaded);
  });
  return *machine;
}

}  // namespace swell
