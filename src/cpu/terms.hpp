#pragma once

#include <memory>
#include <vector>

#include "swell/abi.h"
#include "swell/plan/plan.hpp"

namespace swell::cpu {

/// One worker's terms of a nest's ordered sums. They are kept for a strip, and added when the strips before it have
/// been.
class Terms {
 public:
  Terms(const swell_nest& nest, const Plan& plan);

  /// Where the term of the nest's first cell would lie, if the strip's terms are to fall in this worker's buffer.
  [[nodiscard]] long origin(int sum, long strip) const;
  void add(long strip) const;

 private:
  [[nodiscard]] Span rows_of(long strip) const;

  const swell_nest& nest_;
  const Plan& plan_;
  long pitch_;
  std::vector<std::unique_ptr<char[]>> buffers_;
};

}  // namespace swell::cpu
