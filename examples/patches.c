/* Smooths many small grids, one after another. docs/slow-sweep.md finds out why that is slow, and mends it. */
#include <stdio.h>
#include <stdlib.h>

enum { PATCHES = 24, SIDE = 300 };
static double patches[PATCHES][SIDE][SIDE];

static void smooth(void) {
  for (int p = 0; p < PATCHES; p++) {
#pragma acc wavefront(2)
    for (int i = 1; i < SIDE - 1; i++)
      for (int j = 1; j < SIDE - 1; j++)
        patches[p][i][j] =
            0.25 * (patches[p][i - 1][j] + patches[p][i][j - 1] + patches[p][i + 1][j] + patches[p][i][j + 1]);
  }
}

int main(int argc, char** argv) {
  for (int k = 0; k < PATCHES * SIDE * SIDE; k++) patches[k / SIDE / SIDE][k / SIDE % SIDE][k % SIDE] = k % 101;
  for (int steps = argc > 1 ? atoi(argv[1]) : 400; steps > 0; steps--) smooth();
  printf("%.17g\n", patches[PATCHES - 1][SIDE / 2][SIDE / 2]);
  return 0;
}
