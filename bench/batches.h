#ifndef SWELL_BENCH_BATCHES_H
#define SWELL_BENCH_BATCHES_H

#ifdef __cplusplus
extern "C" {
#endif

/* One sweep of each of `count` grids of n x n, which begin `distance` elements apart. */
void sweep_in_turn(int count, int n, long distance, double* grids);
void sweep_together(int count, int n, long distance, double* grids);

#ifdef __cplusplus
}
#endif

#endif
