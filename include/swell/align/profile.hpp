/// The scores of a strip's letters against each letter that may pass it.
#pragma once

#include <bit>
#include <cstring>

#include "swell/align/recurrence.hpp"
#include "swell/cpu/narrow.hpp"

namespace swell::align::detail {

unsigned codes_in(std::string_view letters, const auto& code) {
  unsigned codes = 0;
  for (const char letter : letters) codes |= 1U << code(letter);
  return codes;
}

template <class T>
class Profile {
 public:
  using V = Narrow<T>;

  /// `codes` has a bit for each code that may pass. `scores_of(code)` gives its scores by the held code.
  void make(const V* held, unsigned codes, const auto& scores_of) {
    constexpr int kCount = kHeld * V::kLanes;
    using Bytes = Narrow<std::int8_t>;
    typename swell::detail::VectorOf<T, kCount>::Type wide;
    Bytes places[kCount / kVectorBytes], scores[kCount / kVectorBytes];
    std::memcpy(&wide, held, sizeof wide);
    const auto bytes = __builtin_convertvector(wide, typename swell::detail::VectorOf<std::int8_t, kCount>::Type);
    std::memcpy(places, &bytes, sizeof bytes);
    for (codes_ = codes; codes != 0; codes &= codes - 1) {
      const int code = std::countr_zero(codes);
      for (int k = 0; k < kCount / kVectorBytes; ++k) scores[k] = look_up(scores_of(code), places[k]);
      for (int k = 0; k < kHeld; ++k) {
        typename swell::detail::VectorOf<std::int8_t, V::kLanes>::Type part;
        std::memcpy(&part, reinterpret_cast<const char*>(scores) + k * V::kLanes, sizeof part);
        rows_[code][k].v = __builtin_convertvector(part, typename V::Vector);
      }
    }
  }

  /// For one letter that passes on all lanes.
  [[nodiscard]] auto of_one(const std::uint8_t* passing) const {
    return [rows = +rows_, passing](int k, long at) { return rows[passing[at]][k]; };
  }

  /// For a letter on each lane. One that was not foreseen scores 0.
  [[nodiscard]] auto of_each(const V* passing) const {
    return [this, passing, scores = std::array<V, kHeld>{}](int k, long at) mutable {
      if (k > 0) return scores[k];
      scores = {};
      for (unsigned left = codes_; left != 0; left &= left - 1) {
        const int code = std::countr_zero(left);
        const typename V::Vector wanted = V::all(code).v, letters = passing[at].v;
        SWELL_UNROLL
        for (int held = 0; held < kHeld; ++held)
          scores[held].v = letters == wanted ? rows_[code][held].v : scores[held].v;
      }
      return scores[0];
    };
  }

 private:
  V rows_[Letters::kCodes][kHeld];
  unsigned codes_ = 0;
};

}  // namespace swell::align::detail
