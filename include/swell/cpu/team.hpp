#pragma once

namespace swell {

/// The executor for threads and vector lanes.
struct Cpu {
  int threads = 0;  ///< 0 follows OpenMP's setting, up to the number of processors.
  long cost = 0;    ///< Operations in a cell, roughly, which decides what is too small to gain; 0 estimates it.
  const char* name = nullptr;  ///< For mappings and timelines. Otherwise that of the form: sweep, faces or graph.
};

namespace detail {

/// The parallel region opens here, in code that the user's compiler builds.
inline void on_team(int size, const auto& work) {
  if (size == 1) return work();
#ifdef _OPENMP
#pragma omp parallel num_threads(size)
#endif
  work();
}

}  // namespace detail
}  // namespace swell
