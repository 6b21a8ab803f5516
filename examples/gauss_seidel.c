/* Twenty symmetric Gauss-Seidel sweeps of a sparse matrix: that of a 7-point or a 27-point stencil on a cube.

       gauss_seidel [side] [7 or 27] */
#include <stdio.h>
#include <stdlib.h>
#include <time.h>

struct matrix {
  int rows, *start, *column;
  double *value, *diagonal;
};

static void relax(const struct matrix* a, const double* b, double* x, int i) {
  double sum = b[i];
  for (int k = a->start[i]; k < a->start[i + 1]; k++) sum -= a->value[k] * x[a->column[k]];
  x[i] = (sum + x[i] * a->diagonal[i]) / a->diagonal[i];
}

static void sweep_both_ways(const struct matrix* a, const double* b, double* x) {
#pragma acc wavefront(1)
  for (int i = 0; i < a->rows; i++) relax(a, b, x, i);
#pragma acc wavefront(1)
  for (int i = a->rows - 1; i >= 0; i--) relax(a, b, x, i);
}

static double now(void) {
  struct timespec time;
  timespec_get(&time, TIME_UTC);
  return (double)time.tv_sec + 1e-9 * (double)time.tv_nsec;
}

int main(int argc, char** argv) {
  const int side = argc > 1 ? atoi(argv[1]) : 104, points = argc > 2 && atoi(argv[2]) == 7 ? 7 : 27;
  if (side < 1 || side > 400) return 2;
  const int n = side * side * side;
  struct matrix a = {n, calloc(n + 1, sizeof(int)), calloc(n, points * sizeof(int)), calloc(n, points * sizeof(double)),
                     calloc(n, sizeof(double))};
  double *b = calloc(n, sizeof(double)), *x = calloc(n, sizeof(double));
  if (!a.start || !a.column || !a.value || !a.diagonal || !b || !x) exit(1);
  for (int i = 0, k = 0; i < n; a.start[++i] = k) {
    for (int way = 0; way < 27; way++) {
      const int dz = way / 9 - 1, dy = way / 3 % 3 - 1, dx = way % 3 - 1;
      const unsigned z = i / side / side + dz, y = i / side % side + dy, along = i % side + dx, end = side;
      if (z >= end || y >= end || along >= end || (points == 7 && dz * dz + dy * dy + dx * dx > 1)) continue;
      a.column[k] = i + (dz * side + dy) * side + dx;
      a.value[k++] = way == 13 ? points - 1 : -1;
    }
    a.diagonal[i] = points - 1, b[i] = 1, x[i] = 0;
  }

  const double start = now();
  for (int sweep = 0; sweep < 20; sweep++) sweep_both_ways(&a, b, x);
  fprintf(stderr, "%.3f s\n", now() - start);
  double sum = 0;
  for (int i = 0; i < n; i++) sum += x[i];
  printf("sum %a\n", sum);
  free(a.start), free(a.column), free(a.value), free(a.diagonal), free(b), free(x);
}
