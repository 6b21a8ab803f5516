/* Counts the paths through a lattice, modulo a prime, with the C interface and any C compiler. */
#include <stdio.h>
#include <swell/swell.h>

enum { SIDE = 1000, PRIME = 1000003 };
static int paths[SIDE][SIDE];

static void count(void* context, const long* first, const long* step, long cells) {
  int(*const table)[SIDE] = context;
  for (long k = 0, i = first[0], j = first[1]; k < cells; k++, i += step[0], j += step[1])
    table[i][j] = i == 0 || j == 0 ? 1 : (table[i - 1][j] + table[i][j - 1]) % PRIME;
}

int main(void) {
  const struct swell_axis axes[] = {{0, SIDE, 1}, {0, SIDE, 1}};
  if (swell_sweep_cells(2, axes, 0, NULL, 0, count, paths) != SWELL_OK) {
    fprintf(stderr, "%s\n", swell_error());
    return 1;
  }
  printf("%d\n", paths[SIDE - 1][SIDE - 1]);
  return 0;
}
