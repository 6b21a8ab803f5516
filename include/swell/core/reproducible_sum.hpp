#pragma once

#include <algorithm>
#include <array>
#include <span>

namespace swell {

/// A sum of reals that is the same, bit for bit, in whatever order and groups its terms are added. It is the binned sum
/// of Demmel and Nguyen: each term is cut at fixed binary places, and the parts are added as integers. At least 78 bits
/// below the greatest term count. A term beyond 1e302 counts as infinite.
class ReproducibleSum {
 public:
  void add(std::span<const double> terms);
  void add(double term) { add({&term, 1}); }
  /// Adds `term(k)` for k from `first` up to `end`.
  void add(long first, long end, const auto& term) {
    constexpr long kRun = 256;
    for (double terms[kRun]; first < end; first += kRun) {
      const long count = std::min(kRun, end - first);
      for (long k = 0; k < count; ++k) terms[k] = term(first + k);
      add({terms, static_cast<std::size_t>(count)});
    }
  }
  friend ReproducibleSum operator+(ReproducibleSum a, ReproducibleSum b);

  [[nodiscard]] double value() const;

 private:
  static constexpr int kBins = 3;

  void raise(int top);

  __extension__ std::array<__int128, kBins> counts_{};  ///< In the units of bin `top_`, and of those below it.
  double unbounded_ = 0;                                ///< The sum of the terms that are not finite.
  int top_ = kBins - 1;
};

}  // namespace swell
