/* One octant of a transport sweep. A cell turns moments into angles, solves by diamond difference, and turns them back.
   The components are energy groups. */
#include "wavebench/kernel.h"

enum { ANGLES = 8, MOMENTS = 4 };

static const struct sizes paper_sizes[] = {{64, 64, 64, 64}, {0, 0, 0, 0}};

static double bytes(struct sizes n) {
  const double x = n.x, y = n.y, z = n.z;
  return sizeof(double) * (2 * MOMENTS * x * y * z + ANGLES * (x * y + x * z + y * z)) * n.components;
}

static void fill(struct sizes n, void* state) {
  double* const source = state;
  for (long k = 0; k < n.x * n.y * n.z * MOMENTS * n.components; k++) source[k] = 1 + k % 13;
}

static inline void solve_cell(long groups, const double* restrict source, double* restrict flux, double* restrict yz,
                              double* restrict xz, double* restrict xy) {
  for (int a = 0; a < ANGLES; a++) {
    const double mu = 0.1 + 0.1 * a, eta = 0.8 - 0.1 * a, xi = 0.3 + 0.05 * (a % 4), over = 1 / (1 + mu + eta + xi);
    for (long g = 0; g < groups; g++) {
      const long k = a * groups + g;
      const double q = source[g] + mu * source[groups + g] + eta * source[2 * groups + g] + xi * source[3 * groups + g];
      const double psi = (q + mu * yz[k] + eta * xz[k] + xi * xy[k]) * over, share = psi / ANGLES;
      yz[k] = 2 * psi - yz[k], xz[k] = 2 * psi - xz[k], xy[k] = 2 * psi - xy[k];
      flux[g] += share, flux[groups + g] += mu * share, flux[2 * groups + g] += eta * share,
          flux[3 * groups + g] += xi * share;
    }
  }
}

static void sweep(struct sizes n, void* state) {
  const long nx = n.x, ny = n.y, nz = n.z, groups = n.components, cell = MOMENTS * groups, face = ANGLES * groups;
  const double* const source = state;
  double *const flux = (double*)state + nx * ny * nz * cell, *const yz = flux + nx * ny * nz * cell,
                *const xz = yz + ny * nz * face, *const xy = xz + nx * nz * face;
#pragma acc wavefront(3)
  for (long z = 0; z < nz; z++)
    for (long y = 0; y < ny; y++)
      for (long x = 0; x < nx; x++)
        solve_cell(groups, source + ((z * ny + y) * nx + x) * cell, flux + ((z * ny + y) * nx + x) * cell,
                   yz + (z * ny + y) * face, xz + (z * nx + x) * face, xy + (y * nx + x) * face);
}
