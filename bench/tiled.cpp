// The four kernels as one tiles them by hand: bands of rows dealt out to OpenMP threads, each trailing the band above.
// Narrow tiles let the processor overlap the rows' recurrences. The benchmark searches for the best tile.
#include <algorithm>
#include <atomic>
#include <climits>
#include <vector>

#include "cells.h"
#include "kernels.h"

TiledShape tiled_shape;

namespace {

struct alignas(64) Progress {
  std::atomic<int> column{0};  // Released after the cells before it, and acquired by the band below.
};

// Runs rows [1, rows) and columns [1, columns). `cell` returns a score, and the best is returned.
template <int kSkew, class Cell>
int run_bands(int rows, int columns, const Cell cell) {
  const int height = tiled_shape.height, width = tiled_shape.width, bands = (rows - 1 + height - 1) / height;
  std::vector<Progress> progress(bands);
  const auto run_band = [&progress, rows, columns, height, width, cell](int band) {
    const int top = 1 + band * height, bottom = std::min(top + height, rows);
    int best = 0;
    int known = band == 0 ? INT_MAX : 0;
    for (int left = 1 + kSkew * top; left < columns + kSkew * bottom; left += width) {
      while (known < left + width) known = progress[band - 1].column.load(std::memory_order_acquire);
      for (int i = top; i < bottom; ++i) {
        const int end = std::min(left + width - kSkew * i, columns);
        for (int j = std::max(left - kSkew * i, 1); j < end; ++j) best = std::max(best, cell(i, j));
      }
      progress[band].column.store(left + width, std::memory_order_release);
    }
    progress[band].column.store(INT_MAX, std::memory_order_release);
    return best;
  };
  int best = 0;
  if (!tiled_shape.threaded) {
    for (int band = 0; band < bands; ++band) best = std::max(best, run_band(band));
    return best;
  }
#pragma omp parallel for schedule(static, 1) reduction(max : best) firstprivate(run_band)
  for (int band = 0; band < bands; ++band) best = std::max(best, run_band(band));
  return best;
}

void tiled_sor_five(int m, int n, double omega, double* a) {
  run_bands<0>(m - 1, n - 1, [=](int i, int j) { return sor_cell(n, omega, a, i, j), 0; });
}

void tiled_seidel_nine(int m, int n, double* a) {
  run_bands<1>(m - 1, n - 1, [=](int i, int j) { return seidel_cell(n, a, i, j), 0; });
}

void tiled_eikonal(int m, int n, double h, const double* slowness, double* t) {
  run_bands<0>(m - 1, n - 1, [=](int i, int j) { return eikonal_cell(n, h, slowness, t, i, j), 0; });
}

int tiled_local_align(int m, int n, const char* a, const char* b, int* h) {
  return run_bands<0>(m + 1, n + 1, [=](int i, int j) { return align_cell(n + 1, a, b, h, i, j); });
}

}  // namespace

const Kernels tiled_kernels = {tiled_sor_five, tiled_seidel_nine, tiled_eikonal, tiled_local_align};
