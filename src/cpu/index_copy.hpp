#pragma once

#include <vector>

#include "swell/plan/plan.hpp"

namespace swell::cpu {

/// An exact record of the indices that some iterations load. Comparing them costs a good part of a sweep, so where they
/// repeat with a shift, as a stencil's do, only the rule is kept.
class IndexCopy {
 public:
  void add(int site, Span bytes);
  void take_copy();
  [[nodiscard]] long pieces() const { return pieces_; }
  /// Runs are compared in the order in which they began. So one is read only if those that led to it are unchanged,
  /// and it is still there.
  [[nodiscard]] bool is_current() const;

 private:
  /// With a period, each word is the one so many before it, plus the shift. Otherwise the bytes are in `bytes_`.
  struct Stretch {
    Span bytes;
    int period = 0;
    unsigned shift = 0;
  };

  void find_repeats(Span run);

  std::vector<Span> runs_;
  std::vector<std::array<long, 2>> latest_;  ///< By site: its last two runs, or -1.
  long pieces_ = 0;
  std::vector<Stretch> stretches_;
  std::vector<std::byte> bytes_;
};

}  // namespace swell::cpu
