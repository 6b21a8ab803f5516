// The five programs of Yanhaona's thesis. Each returns a number that sums up its result.
#pragma once

#include <swell/spaces.hpp>

#include "problems.hpp"

Outcome matrix_product(const swell::Communicator& ranks, long n);
Outcome block_lu(const swell::Communicator& ranks, long n);
Outcome conjugate_gradient(const swell::Communicator& ranks, long n);
Outcome stencil(const swell::Communicator& ranks, long n);
Outcome monte_carlo(const swell::Communicator& ranks, long n);

struct Fill {
  long seed;
  SWELL_ANYWHERE void operator()(long i, long j, auto a) const { a(i, j) = noise(seed, i, j) - 0.5; }
};

struct AddWeighted {
  SWELL_ANYWHERE void operator()(long i, long j, auto a, auto total) const { total.add(weighted(a(i, j), i, j)); }
};

// It waits for a device, as every reduction does.
inline double checksum(const swell::spaces::Space& space, const swell::spaces::Array<double, 2>& a) {
  double total = 0;
  run(swell::spaces::stage<"ij">(space, AddWeighted{}, reads(a, "ij"), swell::sum(total)));
  return total;
}
