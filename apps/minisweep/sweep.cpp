#include "minisweep/sweep.hpp"

#include "minisweep/kernel.hpp"

namespace swell::minisweep {

template <int kBytes>
void sweep_variant(const Problem& problem, const Fields& fields) {
  sweep_on(Cpu{.cost = cost_of(problem.moments)}, problem, fields);
}

template void sweep_variant<kVectorBytes>(const Problem&, const Fields&);

}  // namespace swell::minisweep
