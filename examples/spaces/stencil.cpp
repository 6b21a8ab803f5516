// Jacobi's iteration on a plate. Each epoch reads the version before, one row beyond its own.
#include "programs.hpp"

using namespace swell::spaces;

struct Relax {
  SWELL_ANYWHERE void operator()(long i, long j, auto now, auto old) const {
    now(i, j) = 0.25 * (old(i - 1, j) + old(i + 1, j) + old(i, j - 1) + old(i, j + 1));
  }
};

Outcome stencil(const swell::Communicator& ranks, long n) {
  const Array<double, 2> plate({n, n}, 2);
  const Space strips = Task("stencil", ranks).space("strips");
  strips.cut(plate, block_size(16).padded(1), replicated);

  run(repeat(2, steps(advance(plate), stage<"ij">(strips, Fill{1}, writes(plate, "ij")))));
  const Timer timer;
  const swell::Span inner{1, n - 1};
  run(repeat(kStencilSteps,
             steps(advance(plate), stage<"ij">(strips, Relax{}, writes(plate, "ij").within(0, inner).within(1, inner),
                                               reads(plate).earlier()))));
  return {checksum(strips, plate), timer.seconds()};
}
