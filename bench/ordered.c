/* The four kernels with OpenMP's own construct for such loops: a wait and a signal for each cell. */
#include "cells.h"
#include "kernels.h"

static void sor_five(int m, int n, double omega, double* a) {
#pragma omp parallel for ordered(2) schedule(static, 1)
  for (int i = 1; i < m - 1; i++) {
    for (int j = 1; j < n - 1; j++) {
#pragma omp ordered depend(sink : i - 1, j)
      sor_cell(n, omega, a, i, j);
#pragma omp ordered depend(source)
    }
  }
}

static void seidel_nine(int m, int n, double* a) {
  /* One column more, because a wait for a cell outside the loops is ignored. */
#pragma omp parallel for ordered(2) schedule(static, 1)
  for (int i = 1; i < m - 1; i++) {
    for (int j = 1; j < n; j++) {
#pragma omp ordered depend(sink : i - 1, j + 1)
      if (j < n - 1) seidel_cell(n, a, i, j);
#pragma omp ordered depend(source)
    }
  }
}

static void eikonal(int m, int n, double h, const double* slowness, double* t) {
#pragma omp parallel for ordered(2) schedule(static, 1)
  for (int i = 1; i < m - 1; i++) {
    for (int j = 1; j < n - 1; j++) {
#pragma omp ordered depend(sink : i - 1, j)
      eikonal_cell(n, h, slowness, t, i, j);
#pragma omp ordered depend(source)
    }
  }
}

static int local_align(int m, int n, const char* a, const char* b, int* h) {
  int best = 0;
#pragma omp parallel for ordered(2) schedule(static, 1) reduction(max : best)
  for (int i = 1; i <= m; i++) {
    for (int j = 1; j <= n; j++) {
#pragma omp ordered depend(sink : i - 1, j)
      const int score = align_cell(n + 1, a, b, h, i, j);
      if (score > best) best = score;
#pragma omp ordered depend(source)
    }
  }
  return best;
}

const struct Kernels ordered_kernels = {sor_five, seidel_nine, eikonal, local_align};
