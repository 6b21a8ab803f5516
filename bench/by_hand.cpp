// The five programs of examples/spaces, with the same algorithms and blocks, in plain OpenMP and MPI.
#include <mpi.h>

#include <numeric>
#include <swell/core/buffer.hpp>

#include "../examples/spaces/problems.hpp"

namespace {

using Ranks = swell::Communicator;

// On huge pages, as Swell's arrays are. The loops that fill it touch it first.
template <class T>
struct Memory {
  swell::Buffer buffer;
  T* data = reinterpret_cast<T*>(buffer.data());

  explicit Memory(long count, long offset = 0) : buffer((count + offset) * sizeof(T)) { data += offset; }
};

struct Rows {
  std::vector<int> firsts, counts;
  long first, end;

  Rows(const Ranks& ranks, long n, long block, long row_length = 1) {
    const auto bound = [&](long rank) {
      return std::min(swell::divide_up(swell::divide_up(n, block) * rank, ranks.size()) * block, n);
    };
    for (int rank = 0; rank < ranks.size(); ++rank)
      firsts.push_back(bound(rank) * row_length), counts.push_back((bound(rank + 1) - bound(rank)) * row_length);
    first = bound(ranks.rank()), end = bound(ranks.rank() + 1);
  }
  void share(double* all) const {
    if (firsts.size() > 1)
      MPI_Allgatherv(MPI_IN_PLACE, 0, MPI_DOUBLE, all, counts.data(), firsts.data(), MPI_DOUBLE, MPI_COMM_WORLD);
  }
};

double total_of(const Ranks& ranks, double own) {
  if (ranks.size() > 1) MPI_Allreduce(MPI_IN_PLACE, &own, 1, MPI_DOUBLE, MPI_SUM, MPI_COMM_WORLD);
  return own;
}

void fill(double* a, long seed, long first, long end, long n) {
#pragma omp parallel for
  for (long i = first; i < end; ++i) {
    for (long j = 0; j < n; ++j) a[i * n + j] = noise(seed, i, j) - 0.5;
  }
}

double checksum(const double* a, long first, long end, long n) {
  double total = 0;
#pragma omp parallel for reduction(+ : total)
  for (long i = first; i < end; ++i) {
    for (long j = 0; j < n; ++j) total += weighted(a[i * n + j], i, j);
  }
  return total;
}

// c += sign * a * b on some rows, terms and columns.
template <int kSign>
void add_product(double* c, const double* a, const double* b, long n, long first, long end, long k0, long k1, long j0,
                 long j1) {
  for (long i = first; i < end; ++i) {
    for (long k = k0; k < k1; ++k) {
      const double factor = kSign * a[i * n + k];
#pragma omp simd
      for (long j = j0; j < j1; ++j) c[i * n + j] += factor * b[k * n + j];
    }
  }
}

Outcome product(const Ranks& ranks, long n) {
  const Rows rows(ranks, n, kBlock, n);
  const Memory<double> a(n * n), b(n * n, 136), c(n * n, 272);
  fill(a.data, 1, rows.first, rows.end, n), fill(b.data, 2, rows.first, rows.end, n);
  const Timer timer;
  rows.share(b.data);
#pragma omp parallel for collapse(2)
  for (long i = rows.first; i < rows.end; i += kBlock) {
    for (long j = 0; j < n; j += kWideBlock) {
      const long end = std::min(i + kBlock, n), j1 = std::min(j + kWideBlock, n);
      for (long row = i; row < end; ++row) std::fill(c.data + row * n + j, c.data + row * n + j1, 0);
      for (long k = 0; k < n; k += kBlock)
        add_product<1>(c.data, a.data, b.data, n, i, end, k, std::min(k + kBlock, n), j, j1);
    }
  }
  return {total_of(ranks, checksum(c.data, rows.first, rows.end, n)), timer.seconds()};
}

void factor_panel(double* a, long n, long first, long end, long* pivots) {
  for (long k = first; k < end; ++k) {
    double* const row = a + k * n;
    const long pivot = pivots[k - first] =
        std::max_element(row + k, row + n, [](double x, double y) { return std::fabs(x) < std::fabs(y); }) - row;
    for (long i = first; i < end; ++i) std::swap(a[i * n + k], a[i * n + pivot]);
    const double divisor = row[k];
    for (long j = k + 1; j < n; ++j) row[j] /= divisor;
    add_product<-1>(a, a, a, n, k + 1, end, k, k + 1, k + 1, n);
  }
}

Outcome lu(const Ranks& ranks, long n) {
  const Memory<double> memory(n * n);
  double* const a = memory.data;
  const long own = ranks.rank() * kBlock, step = ranks.size() * kBlock;
  for (long top = own; top < n; top += step) fill(a, 1, top, std::min(top + kBlock, n), n);
  const Timer timer;
  for (long first = 0; first < n; first += kBlock) {
    const long end = std::min(first + kBlock, n);
    const auto owner = static_cast<int>(first / kBlock % ranks.size());
    long pivots[kBlock];
    if (owner == ranks.rank()) factor_panel(a, n, first, end, pivots);
    if (ranks.size() > 1) {
      MPI_Bcast(pivots, kBlock, MPI_LONG, owner, MPI_COMM_WORLD);
      MPI_Bcast(a + first * n + first, static_cast<int>((end - first) * n - first), MPI_DOUBLE, owner, MPI_COMM_WORLD);
    }
#pragma omp parallel
    {
#pragma omp for schedule(static, 1)
      for (long top = own; top < n; top += step) {
        for (long i = top; top != first && i < std::min(top + kBlock, n); ++i) {
          for (long k = first; k < end; ++k) std::swap(a[i * n + k], a[i * n + pivots[k - first]]);
          for (long k = first; i >= end && k < end; ++k) add_product<-1>(a, a, a, n, i, i + 1, k, k + 1, k + 1, end);
        }
      }
#pragma omp for schedule(static, 1) collapse(2)
      for (long top = own; top < n; top += step) {
        for (long j = 0; j < n; j += kWideBlock)
          add_product<-1>(a, a, a, n, std::max(top, end), std::min(top + kBlock, n), first, end, std::max(j, end),
                          std::min(j + kWideBlock, n));
      }
    }
  }
  double total = 0;
  for (long top = own; top < n; top += step) total += checksum(a, top, std::min(top + kBlock, n), n);
  return {total_of(ranks, total), timer.seconds()};
}

Outcome cg(const Ranks& ranks, long n) {
  const Rows rows(ranks, n, kVectorBlock);
  const Memory<double> entries(n * kRowEntries), vectors(4 * (n + 136));
  const Memory<int> places(n * kRowEntries);
  double *const values = entries.data, *const x = vectors.data, *const r = x + n + 136, *const p = r + n + 136,
                *const q = p + n + 136;
  int* const columns = places.data;
  const auto each = [&](const auto& work) {
#pragma omp parallel for
    for (long i = rows.first; i < rows.end; ++i) work(i);
  };
  const auto dot = [&](const double* u, const double* v) {
    double total = 0;
#pragma omp parallel for reduction(+ : total)
    for (long i = rows.first; i < rows.end; ++i) total += u[i] * v[i];
    return total_of(ranks, total);
  };
  each([=](long i) {
    for (long k = 0; k < kRowEntries; ++k)
      values[i * kRowEntries + k] = value_of(i, columns[i * kRowEntries + k] = column_of(n, i, k), k);
    p[i] = r[i] = noise(5, i, 0), x[i] = 0;
  });
  double norm = dot(r, r);
  const Timer timer;
  for (const double enough = 1e-28 * norm; norm > enough;) {
    rows.share(p);
    each([=](long i) {
      double total = 0;
      for (long k = 0; k < kRowEntries; ++k) total += values[i * kRowEntries + k] * p[columns[i * kRowEntries + k]];
      q[i] = total;
    });
    const double alpha = norm / dot(p, q), last = norm;
    each([=](long i) { x[i] += alpha * p[i]; }), each([=](long i) { r[i] -= alpha * q[i]; });
    norm = dot(r, r);
    each([=, beta = norm / last](long i) { p[i] = beta * p[i] + r[i]; });
  }
  return {dot(x, x), timer.seconds()};
}

Outcome plate(const Ranks& ranks, long n) {
  const Rows rows(ranks, n, 16);
  const Memory<double> a(n * n), b(n * n, 136);
  double *now = a.data, *old = b.data;
  fill(now, 1, rows.first, rows.end, n), fill(old, 1, rows.first, rows.end, n);
  const int up = rows.first > 0 ? ranks.rank() - 1 : MPI_PROC_NULL,
            down = rows.end < n ? ranks.rank() + 1 : MPI_PROC_NULL;
  const auto pass = [&](long sent, int to, long received, int from) {
    MPI_Sendrecv(old + sent * n, n, MPI_DOUBLE, to, 0, old + received * n, n, MPI_DOUBLE, from, 0, MPI_COMM_WORLD,
                 MPI_STATUS_IGNORE);
  };
  const Timer timer;
  for (long step = 0; step < kStencilSteps && rows.first < rows.end; ++step) {
    std::swap(now, old);
    if (ranks.size() > 1) pass(rows.first, up, rows.end, down), pass(rows.end - 1, down, rows.first - 1, up);
#pragma omp parallel for
    for (long i = std::max(rows.first, 1L); i < std::min(rows.end, n - 1); ++i) {
#pragma omp simd
      for (long k = i * n + 1; k < i * n + n - 1; ++k)
        now[k] = 0.25 * (old[k - n] + old[k + n] + old[k - 1] + old[k + 1]);
    }
  }
  return {total_of(ranks, checksum(now, rows.first, rows.end, n)), timer.seconds()};
}

Outcome area(const Ranks& ranks, long n) {
  const Memory<int> hits(n * n);
  const Timer timer;
  const long step = ranks.size();
  long total = 0;
#pragma omp parallel for reduction(+ : total)
  for (long i = ranks.rank(); i < n; i += step) {
    for (long j = 0; j < n; ++j) {
      long inside = 0;
      for (long sample = 0; sample < kSamples; ++sample) inside += is_inside(n, i, j, sample);
      total += hits.data[i * n + j] = static_cast<int>(inside);
    }
  }
  return {4 * total_of(ranks, static_cast<double>(total)) / static_cast<double>(n * n * kSamples), timer.seconds()};
}

}  // namespace

int main(int argc, char** argv) {
  return run_program(argc, argv, {{"product", product}, {"lu", lu}, {"cg", cg}, {"stencil", plate}, {"area", area}});
}
