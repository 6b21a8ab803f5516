/// What limits each sweep.
#pragma once

#include "tune/search.hpp"

namespace swell::tune {

struct Diagnosis {
  const timeline::Summary* sweeps;
  const char* limit;  ///< compute, memory, ramps or imbalance.
  double traffic;     ///< In bytes a second, or 0 if that is not known.
  double with_twice;  ///< The speed-up from twice the threads, on the same memory.
};

/// For the sweeps of the tuned run.
std::vector<Diagnosis> diagnose(const Result& result, const Machine& machine);

/// The share of the busiest one's work that the mean one does not have.
double imbalance_of_ranks(const Run& run);
/// The same, among the threads that had any work, in the rank where it is greatest.
double imbalance_of_threads(const Run& run);

}  // namespace swell::tune
