/* The four kernels as a user writes them. The host compiler builds this file as the serial baseline, and swellcc builds
 * it again; KERNELS names the result. */
#include <math.h>

#include "kernels.h"

static void sor_five(int m, int n, double omega, double* a) {
#pragma acc wavefront(2)
  for (int i = 1; i < m - 1; i++)
    for (int j = 1; j < n - 1; j++)
      a[i * n + j] = (1.0 - omega) * a[i * n + j] +
                     omega * 0.25 * (a[(i - 1) * n + j] + a[i * n + j - 1] + a[(i + 1) * n + j] + a[i * n + j + 1]);
}

static void seidel_nine(int m, int n, double* grid) {
  double(*a)[n] = (double(*)[n])grid;
#pragma acc wavefront(2)
  for (int i = 1; i < m - 1; i++)
    for (int j = 1; j < n - 1; j++)
      a[i][j] = (a[i - 1][j - 1] + a[i - 1][j] + a[i - 1][j + 1] + a[i][j - 1] + a[i][j] + a[i][j + 1] +
                 a[i + 1][j - 1] + a[i + 1][j] + a[i + 1][j + 1]) /
                9.0;
}

static void eikonal(int m, int n, double h, const double* slowness, double* t) {
#pragma acc wavefront(2)
  for (int i = 1; i < m - 1; i++) {
    for (int j = 1; j < n - 1; j++) {
      const int at = i * n + j;
      const double a = t[at - n] < t[at + n] ? t[at - n] : t[at + n];
      const double b = t[at - 1] < t[at + 1] ? t[at - 1] : t[at + 1];
      const double f = slowness[at] * h;
      const double arrival =
          fabs(a - b) >= f ? (a < b ? a : b) + f : 0.5 * (a + b + sqrt(2.0 * f * f - (a - b) * (a - b)));
      if (arrival < t[at]) t[at] = arrival;
    }
  }
}

static int local_align(int m, int n, const char* a, const char* b, int* h) {
  const int w = n + 1;
  int best = 0;
#pragma acc wavefront(2)
  for (int i = 1; i <= m; i++) {
    for (int j = 1; j <= n; j++) {
      int score = h[(i - 1) * w + j - 1] + (a[i - 1] == b[j - 1] ? 2 : -1);
      const int up = h[(i - 1) * w + j] - 2, left = h[i * w + j - 1] - 2;
      if (up > score) score = up;
      if (left > score) score = left;
      if (score < 0) score = 0;
      h[i * w + j] = score;
      if (score > best) best = score;
    }
  }
  return best;
}

const struct Kernels KERNELS = {sor_five, seidel_nine, eikonal, local_align};
