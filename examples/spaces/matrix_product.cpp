// A unit has a block of c, and takes the blocks of a's rows and b's columns in turn.
#include "programs.hpp"

using namespace swell::spaces;

struct AddProduct {
  SWELL_ANYWHERE void operator()(long i, long k, long j, auto c, auto a, auto b) const { c(i, j) += a(i, k) * b(k, j); }
};

Outcome matrix_product(const swell::Communicator& ranks, long n) {
  const Array<double, 2> a({n, n}), b({n, n}), c({n, n});
  const Task task("product", ranks);
  const Space rows = task.space("rows"), blocks = task.space("blocks");
  rows.cut(a, block_size(kBlock), replicated).cut(b, block_size(kBlock), replicated);
  blocks.cut(c, block_size(kBlock), block_size(kWideBlock));
  blocks.cut(a, block_size(kBlock), in_turn(kBlock)).cut(b, in_turn(kBlock), block_size(kWideBlock));

  run(stage<"ij">(rows, Fill{1}, writes(a, "ij")), stage<"ij">(rows, Fill{2}, writes(b, "ij")));
  const Timer timer;
  run(stage<"iKj">(blocks, AddProduct{}, writes(c, "ij"), reads(a, "iK"), reads(b, "Kj")));
  return {checksum(blocks, c), timer.seconds()};
}
