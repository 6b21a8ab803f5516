/* A Gauss-Seidel pass for Poisson's equation, with a block of independent components in each cell. */
#include "wavebench/kernel.h"

static const struct sizes paper_sizes[] = {{500, 500, 0, 32}, {750, 750, 0, 32}, {0, 0, 0, 0}};

static double bytes(struct sizes n) { return 2 * sizeof(double) * (n.x + 2.0) * (n.y + 2.0) * n.components; }

static void fill(struct sizes n, void* state) {
  double* const source = state;
  for (long k = 0; k < (n.x + 2) * (n.y + 2) * n.components; k++) source[k] = k % 7 - 2;
}

static void sweep(struct sizes n, void* state) {
  const long nx = n.x + 2, ny = n.y + 2, count = n.components;
  const double* const source = state;
  double* const u = (double*)state + nx * ny * count;
#pragma acc wavefront(2)
  for (long y = 1; y < ny - 1; y++)
    for (long x = 1; x < nx - 1; x++)
      for (long c = 0; c < count; c++)
        u[(y * nx + x) * count + c] = 0.25 * (source[(y * nx + x) * count + c] + u[((y - 1) * nx + x) * count + c] +
                                              u[((y + 1) * nx + x) * count + c] + u[(y * nx + x + 1) * count + c] +
                                              u[(y * nx + x - 1) * count + c]);
}
