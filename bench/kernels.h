#ifndef SWELL_BENCH_KERNELS_H
#define SWELL_BENCH_KERNELS_H

#ifdef __cplusplus
extern "C" {
#endif

/* One way of running the four kernels. The grids have m rows of n elements; the score table is one larger each way. */
struct Kernels {
  void (*sor_five)(int m, int n, double omega, double* a);
  void (*seidel_nine)(int m, int n, double* a);
  void (*eikonal)(int m, int n, double h, const double* slowness, double* t);
  int (*local_align)(int m, int n, const char* a, const char* b, int* h);
};

extern const struct Kernels serial_kernels, directive_kernels, library_kernels, tiled_kernels, ordered_kernels;

/* What tiled_kernels runs with. */
extern struct TiledShape {
  int height, width, threaded;
} tiled_shape;

#ifdef __cplusplus
}
#endif

#endif
