// Pi, from samples in each cell of a grid. Rows go to ranks in rotation, and their runs of cells to threads.
#include "programs.hpp"

using namespace swell::spaces;

struct Sample {
  long n;
  SWELL_ANYWHERE void operator()(long i, long j, auto hits, auto total) const {
    long inside = 0;
    for (long sample = 0; sample < kSamples; ++sample) inside += is_inside(n, i, j, sample);
    hits(i, j) = static_cast<int>(inside);
    total.add(inside);
  }
};

Outcome monte_carlo(const swell::Communicator& ranks, long n) {
  const Array<int, 2> hits({n, n});
  const Space rows = Task("area", ranks).space("rows"), runs = rows.divide("runs");
  rows.cut(hits, stride(), replicated);
  runs.cut(hits, replicated, block_count(2));

  const Timer timer;
  long total = 0;
  run(stage<"ij">(runs, Sample{n}, writes(hits, "ij"), swell::sum(total)));
  return {4 * static_cast<double>(total) / static_cast<double>(n * n * kSamples), timer.seconds()};
}
