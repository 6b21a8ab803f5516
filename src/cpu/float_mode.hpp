#pragma once

#include <fenv.h>  // The C header, for the GNU functions.

#include <bit>
#include <cstring>
#include <limits>

namespace swell::cpu {

/// Rounding direction and flush-to-zero. Each thread has its own, and a worker must compute in the caller's.
using FloatMode = femode_t;

inline FloatMode current_float_mode() {
  FloatMode mode{};
  fegetmode(&mode);
  return mode;
}

/// Sets this thread's mode and returns the one it had.
inline FloatMode exchange_float_mode(const FloatMode& mode) {
  const FloatMode old = current_float_mode();
  if (std::memcmp(&old, &mode, sizeof mode) != 0) fesetmode(&mode);  // NOLINT(bugprone-suspicious-memory-comparison)
  return old;
}

/// Lanes compute both sides of a branch, which could spring a trap that the serial loop avoids.
inline bool float_traps_enabled() { return fegetexcept() > 0; }

/// Whether -0.0 + x is always x: not when rounding downwards, nor when tiny results are flushed to zero.
inline bool adds_zero_exactly() {
  const volatile double zero = -0.0, tiny = std::numeric_limits<double>::denorm_min();
  return fegetround() != FE_DOWNWARD && std::bit_cast<long>(zero + tiny) != 0;
}

}  // namespace swell::cpu
