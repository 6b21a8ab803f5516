/// A whole vector of small integers. Unlike Lanes, which follows C++, they are never promoted, and sums wrap around.
#pragma once

#include "swell/cpu/lanes.hpp"

#ifdef __AVX2__
#include <immintrin.h>
#endif

namespace swell {

template <std::signed_integral T>
struct Narrow {
  static constexpr int kLanes = kVectorBytes / sizeof(T);
  using Vector = typename detail::VectorOf<T, kLanes>::Type;
  using Unsigned = typename detail::VectorOf<std::make_unsigned_t<T>, kLanes>::Type;

  Vector v;

  static Narrow all(long value) { return {Vector{} + static_cast<T>(value)}; }
  friend Narrow operator+(Narrow a, Narrow b) { return {(Vector)((Unsigned)a.v + (Unsigned)b.v)}; }
  friend Narrow operator-(Narrow a, Narrow b) { return {(Vector)((Unsigned)a.v - (Unsigned)b.v)}; }
  friend Narrow max(Narrow a, Narrow b) { return {a.v > b.v ? a.v : b.v}; }
  friend Narrow min(Narrow a, Narrow b) { return {a.v < b.v ? a.v : b.v}; }

  /// Each lane takes the value of the one before.
  void shift_in(T first) {
    [&]<int... k>(std::integer_sequence<int, k...>) {
      v = __builtin_shufflevector(v, all(first).v, kLanes, k...);
    }(std::make_integer_sequence<int, kLanes - 1>());
  }
};

/// From a table of 32 bytes.
inline Narrow<std::int8_t> look_up(const std::int8_t* table, Narrow<std::int8_t> places) {
  using Vector = Narrow<std::int8_t>::Vector;
#ifdef __AVX2__
  const auto half = [&](int first) {
    const __m128i bytes = _mm_loadu_si128(reinterpret_cast<const __m128i*>(table + first));
#if defined(__AVX512VL__) && defined(__AVX512DQ__) && defined(__AVX512BW__)
    return (Vector)_mm512_shuffle_epi8(_mm512_maskz_broadcast_i32x4(0xFFFF, bytes), (__m512i)places.v);
#else
    return (Vector)_mm256_shuffle_epi8(_mm256_broadcastsi128_si256(bytes), (__m256i)places.v);
#endif
  };
  return {places.v < 16 ? half(0) : half(16)};
#else
  Vector found{};
  for (int lane = 0; lane < kVectorBytes; ++lane) found[lane] = table[places.v[lane]];
  return {found};
#endif
}

}  // namespace swell
