/* The whole matrix of a local alignment with linear gaps. */
#include "wavebench/kernel.h"

static const struct sizes paper_sizes[] = {{500, 500, 0, 0}, {750, 750, 0, 0}, {0, 0, 0, 0}};

static double bytes(struct sizes n) { return sizeof(int) * (n.x + 2.0) * (n.y + 2.0); }

static void fill(struct sizes n, void* state) {
  int* const letters = (int*)state + (n.x + 1) * (n.y + 1);
  unsigned seed = 1;
  for (long k = 0; k < n.x + n.y; k++) seed = seed * 1664525 + 1013904223, letters[k] = seed >> 30;
}

static inline int larger(int a, int b) { return a > b ? a : b; }

static void sweep(struct sizes n, void* state) {
  const long rows = n.y + 1, columns = n.x + 1;
  int* const score = state;
  const int *const query = score + rows * columns, *const target = query + n.y;
#pragma acc wavefront(2)
  for (long i = 1; i < rows; i++)
    for (long j = 1; j < columns; j++) {
      const int paired = score[(i - 1) * columns + j - 1] + (query[i - 1] == target[j - 1] ? 2 : -1);
      score[i * columns + j] =
          larger(larger(0, paired), larger(score[(i - 1) * columns + j], score[i * columns + j - 1]) - 1);
    }
}
