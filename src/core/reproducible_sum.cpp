#include "swell/core/reproducible_sum.hpp"

#include <bit>
#include <cmath>
#include <cstdint>

namespace swell {
namespace {

constexpr int kBinBits = 40, kLastBin = 51, kFractionBits = 52;
constexpr std::size_t kMostTerms = 1 << 22;  // Whose counts fit 64 bits.

// The number whose last place is the bin's unit, 2^(40 bin - 1074). Adding it rounds a term to whole units.
double rounder_of(int bin) {
  return std::bit_cast<double>((2 * static_cast<std::uint64_t>(1 + kBinBits * bin) + 1) << (kFractionBits - 1));
}

// The lowest bin above which such a term rounds to 0.
int bin_of(double size) {
  return (static_cast<int>(std::bit_cast<std::uint64_t>(size) >> kFractionBits) + kFractionBits + 1) / kBinBits;
}

}  // namespace

void ReproducibleSum::raise(int top) {
  for (; top_ < top; ++top_) counts_ = {0, counts_[0], counts_[1]};
}

void ReproducibleSum::add(std::span<const double> terms) {
  for (; terms.size() > kMostTerms; terms = terms.subspan(kMostTerms)) add(terms.first(kMostTerms));
  // The upper halves of the bits order the sizes as well, NaN included, and integer lanes compare them.
  int greatest = 0;
  for (const double term : terms)
    greatest = std::max(greatest, static_cast<int>(std::bit_cast<std::uint64_t>(term) >> 32) & INT32_MAX);
  const int top = bin_of(std::bit_cast<double>(static_cast<std::uint64_t>(greatest) << 32));
  if (top > kLastBin) {
    for (const double term : terms) unbounded_ += bin_of(std::abs(term)) > kLastBin ? term * HUGE_VAL : 0;
    return;
  }
  raise(top);
  const double rounders[kBins] = {rounder_of(top_), rounder_of(top_ - 1), rounder_of(top_ - 2)};
  std::uint64_t bits[kBins] = {};
  for (double rest : terms) {
    for (int k = 0; k < kBins; ++k) {
      const double rounded = rest + rounders[k];
      bits[k] += std::bit_cast<std::uint64_t>(rounded);
      rest -= rounded - rounders[k];
    }
  }
  for (int k = 0; k < kBins; ++k)
    counts_[k] += static_cast<std::int64_t>(bits[k] - terms.size() * std::bit_cast<std::uint64_t>(rounders[k]));
}

ReproducibleSum operator+(ReproducibleSum a, ReproducibleSum b) {
  a.raise(b.top_), b.raise(a.top_);
  for (int k = 0; k < ReproducibleSum::kBins; ++k) a.counts_[k] += b.counts_[k];
  a.unbounded_ += b.unbounded_;
  return a;
}

double ReproducibleSum::value() const {
  if (unbounded_ != 0) return unbounded_;
  long double total = 0;
  for (int k = 0; k < kBins; ++k)
    total += std::ldexp(static_cast<long double>(counts_[k]), kBinBits * (top_ - k) - 1074);
  return static_cast<double>(total);
}

}  // namespace swell
