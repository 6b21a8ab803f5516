#pragma once

#include "swell/plan/plan.hpp"
#include "swell/trace/trace.hpp"

namespace swell::cpu {

/// A worker's tiles in the timeline. An event for each would slow a light sweep, so those that follow each other in a
/// strip share one.
class TileLog {
 public:
  void begin_tile(long strip, Span positions) {
    if (count_++ == 0) strip_ = strip, positions_ = positions, waited_ = trace::waited(), begin_ = trace::now();
    positions_.end = positions.end;
  }

  /// `chain` tells apart the independent pipelines of a sweep.
  void end_tile(const trace::Sweep& sweep, long chain, bool ends_strip) {
    constexpr long kEventNanoseconds = 40'000;
    if (count_ == 0 || (count_ < wanted_ && !ends_strip)) return;
    const long end = trace::now();
    trace::record("tiles", sweep.name, begin_, end,
                  {{"sweep", sweep.id},
                   {chain > 0 ? "chain" : nullptr, chain},
                   {"strip", strip_},
                   {"from", positions_.begin},
                   {"to", positions_.end},
                   {"waited", trace::waited() - waited_}});
    wanted_ = std::clamp(count_ * kEventNanoseconds / (end - begin_ + 1), 1L, 8 * wanted_);
    count_ = 0;
  }

 private:
  long strip_ = 0;
  Span positions_;
  long begin_ = 0, waited_ = 0, count_ = 0, wanted_ = 4;
};

}  // namespace swell::cpu
