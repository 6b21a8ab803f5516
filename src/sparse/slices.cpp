// Loads that fill pairs of lanes are as fast as any processor's gather, and the sweep is bound by memory, so this file
// needs only the narrowest vectors.
#include "sparse/slices.hpp"

#include <cstdint>
#include <cstring>

#include "swell/core/anywhere.hpp"

namespace swell::sparse {
namespace {

using Pair [[gnu::vector_size(16)]] = double;
using PairBits [[gnu::vector_size(16)]] = std::uint64_t;

Pair pair_at(const double* values) { return *reinterpret_cast<const Pair*>(values); }
Pair gathered(const double* values, const int* places) {
  return Pair{values[static_cast<unsigned>(places[0])], values[static_cast<unsigned>(places[1])]};
}

// The lanes from `kWidest - count` on are the mask of the first `count`.
constexpr std::uint64_t kAll = ~0UL, kMasks[2 * kWidest] = {kAll, kAll, kAll, kAll, kAll, kAll, kAll, kAll};

template <bool kIsPlain>
auto start_of(auto b, auto diagonal, const RowSweep::Variant& variant) {
  return !kIsPlain && variant.scales ? diagonal * b : b;
}

template <bool kIsPlain>
auto result_of(auto sum, auto diagonal, const auto& old, const RowSweep::Variant& variant) {
  return !kIsPlain && variant.blends ? (1 - variant.omega) * old() + variant.omega * (sum / diagonal) : sum / diagonal;
}

template <int kWidth, bool kIsPlain>
[[gnu::always_inline]] inline void run_slice(const int*& indices, const double*& values, const double* b, double* x,
                                             const RowSweep::Variant& variant) {
  constexpr long kAhead = 1024;  // Bytes.
  const int ragged = indices[0] >> kWidthBits, common = indices[1];
  const int* const rows = indices + kHeader;
  const double* const diagonal = values + static_cast<long>(common + ragged) * kWidth;
  const auto each = [](const auto& visit) { detail::unrolled<kWidth / 2>(visit); };
  Pair sums[kWidth / 2];
  each([&](int k) { sums[k] = start_of<kIsPlain>(gathered(b, rows + 2 * k), pair_at(diagonal + 2 * k), variant); });
  indices = rows + kWidth;
  const auto fetch = [&] {
    __builtin_prefetch(values + 2 * kAhead / sizeof(double)), __builtin_prefetch(indices + kAhead / sizeof(int));
  };
  for (int entry = 0; entry < common; ++entry, indices += kWidth, values += kWidth) {
    fetch();
    each([&](int k) { sums[k] -= pair_at(values + 2 * k) * gathered(x, indices + 2 * k); });
  }
  for (int entry = 0; entry < ragged; ++entry, indices += kWidth, values += kWidth) {
    fetch();
    const std::uint64_t* const mask = kMasks + kWidest - *indices++;
    // Subtracting +0 changes no number, not even -0.
    each([&](int k) {
      PairBits kept;
      std::memcpy(&kept, mask + 2 * k, sizeof kept);
      sums[k] -= reinterpret_cast<Pair>(
          reinterpret_cast<PairBits>(pair_at(values + 2 * k) * gathered(x, indices + 2 * k)) & kept);
    });
  }
  fetch();
  each([&](int k) {
    sums[k] =
        result_of<kIsPlain>(sums[k], pair_at(diagonal + 2 * k), [&] { return gathered(x, rows + 2 * k); }, variant);
  });
  each([&](int k) {
    x[static_cast<unsigned>(rows[2 * k])] = sums[k][0], x[static_cast<unsigned>(rows[2 * k + 1])] = sums[k][1];
  });
  values += kWidth;
}

template <bool kIsPlain>
[[gnu::flatten]] void run_slices_as(const Slices& slices, const double* b, double* x, const RowSweep::Variant variant) {
  const int *indices = slices.indices,
            *line = slices.next_lines.data(), *const last_line = line + slices.next_lines.size();
  const double* values = slices.values;
  while (indices != slices.end) {
    for (long k = 0; k < slices.rate && line != last_line; ++k, ++line)
      __builtin_prefetch(b + *line, 0, 2), __builtin_prefetch(x + *line, 0, 2);
    if (*indices & 8) {
      run_slice<8, kIsPlain>(indices, values, b, x, variant);
    } else if (*indices & 4) {
      run_slice<4, kIsPlain>(indices, values, b, x, variant);
    } else {
      run_slice<2, kIsPlain>(indices, values, b, x, variant);
    }
  }
}

template <bool kIsPlain>
void run_rows_as(std::span<const int> order, const int* indices, const double* values, const double* b, double* x,
                 const RowSweep::Variant variant) {
  for (const int row : order) {
    const int length = *indices++;
    double sum = start_of<kIsPlain>(b[row], values[length], variant);
    for (int k = 0; k < length; ++k) sum -= values[k] * x[indices[k]];
    x[row] = result_of<kIsPlain>(sum, values[length], [&] { return x[row]; }, variant);
    indices += length, values += length + 1;
  }
}

}  // namespace

void run_slices(const Slices& slices, const double* b, double* x, const RowSweep::Variant& variant) {
  (variant.blends || variant.scales ? run_slices_as<false> : run_slices_as<true>)(slices, b, x, variant);
}

void run_rows(std::span<const int> order, const int* indices, const double* values, const double* b, double* x,
              const RowSweep::Variant& variant) {
  (variant.blends || variant.scales ? run_rows_as<false> : run_rows_as<true>)(order, indices, values, b, x, variant);
}

}  // namespace swell::sparse
