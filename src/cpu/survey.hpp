#pragma once

#include <cstdint>
#include <map>
#include <span>
#include <vector>

#include "swell/plan/plan.hpp"

namespace swell::cpu {

/// What the sweeps of a batch will touch, and so which parts of them must keep their order. A plane is a sweep's cells
/// at one place on axis 0.
class Survey {
 public:
  /// A sweep is compared with so many before it. The earlier ones must have finished before it starts.
  static constexpr long kWindow = 32;
  static constexpr long kEveryPlane = 1L << 60;

  struct Sweep {
    std::vector<swell_footprint> footprints;
    double cycles, cycles_before;
    std::uint32_t follows = 0;  ///< Bit k is set if it conflicts with the sweep k + 1 places before it.
    bool is_followed = false;
  };

  /// Bytes that steer the batch. Each of these returns why the sweeps cannot run together, or null.
  const char* read(Span bytes);
  const char* add(std::span<const swell_footprint> footprints, double cycles);

  [[nodiscard]] const std::vector<Sweep>& sweeps() const { return sweeps_; }
  [[nodiscard]] double cycles() const {
    return sweeps_.empty() ? 0 : sweeps_.back().cycles_before + sweeps_.back().cycles;
  }
  /// How many of its first planes `earlier` must have finished before these planes of `later` start.
  [[nodiscard]] long planes_needed(long later, Span planes, long earlier) const;

 private:
  using Bytes = std::map<long, long>;  // The ends of separate stretches, by their beginnings.

  std::vector<Sweep> sweeps_;
  Bytes steering_, written_;
  long reads_ = 0;
};

}  // namespace swell::cpu
