/// A short query fills few lanes. Its best path spans only so many letters of the target, so a long one is cut into
/// overlapping windows, which take a lane each:
///
///     |-- step --|- reach -|
///                |-- step --|- reach -|
#pragma once

#include "swell/align/engine.hpp"

namespace swell::align::detail {

class Windows {
 public:
  Windows(const Engine& engine, const Pair& pair, const Options& options, int workers);

  /// In the units of BoxSweeper::cost. Infinite if the target cannot be cut.
  [[nodiscard]] double cost() const;
  [[nodiscard]] Alignment align() const;

 private:
  [[nodiscard]] long count() const;

  const Engine& engine_;
  Pair pair_;
  const Options& options_;
  Cpu cpu_;
  long reach_ = 0, step_ = 0;
};

}  // namespace swell::align::detail
