// Highway compiles this file once for each instruction set.
#include "cpu/transpose.hpp"

#include <algorithm>
#include <cstdint>
#include <cstring>

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "cpu/transpose.cpp"
#include <hwy/foreach_target.h>  // Must come before highway.h.
#include <hwy/highway.h>

HWY_BEFORE_NAMESPACE();
namespace swell::cpu::HWY_NAMESPACE {
namespace {
namespace hn = hwy::HWY_NAMESPACE;  // NOLINT(misc-unused-alias-decls): only the scalar target has no use for it.

enum class Way { kLoad, kStore };

template <class T>
T* as(char* address) {
  return reinterpret_cast<T*>(address);
}

// Rows are taken from the two ends in turn. A hardware prefetcher that found a steady stride across them would follow
// it into the next strip, and each line that it took would stall the core that writes there.
HWY_INLINE long inwards(long turn, long count) { return turn & 1 ? turn >> 1 : count - 1 - (turn >> 1); }

// One element at a time, for any strides.
template <class T, Way way>
void copy_singly(const Patch patch) {
  for (long turn = 0; turn < patch.row_count; ++turn) {
    const long r = inwards(turn, patch.row_count);
    const long first = std::max(0L, patch.first + patch.skew * r);
    const long end = std::min(patch.step_count, patch.end + patch.skew * r);
    char* element = patch.rows + r * patch.row_stride + first * patch.step_stride + (patch.bases ? patch.bases[r] : 0);
    char* staged = patch.lines + first * patch.pitch + r * sizeof(T);
    for (long s = first; s < end; ++s, element += patch.step_stride, staged += patch.pitch) {
      std::memcpy(way == Way::kLoad ? staged : element, way == Way::kLoad ? element : staged, sizeof(T));
    }
  }
}

#if HWY_TARGET == HWY_SCALAR || HWY_TARGET == HWY_EMU128 || HWY_HAVE_SCALABLE

template <class T, Way way>
void copy(const Patch& patch) {
  copy_singly<T, way>(patch);
}

#else

template <class T>
using Tag = hn::CappedTag<T, kTransposeGrain>;
template <class T>
constexpr int kSide = hn::MaxLanes(Tag<T>());
template <class T>
using Square = hn::Vec<Tag<T> >[kSide<T>];

// Rounds of perfect shuffles: within 16-byte blocks first, where they are cheapest, then of whole blocks.
template <class T>
HWY_INLINE void transpose(Square<T>& v) {
  const Tag<T> d;
  constexpr int side = kSide<T>, in_block = 16 / sizeof(T);
  Square<T> w;
#pragma GCC unroll 4
  for (int round = 1; round < in_block; round *= 2) {
#pragma GCC unroll 8
    for (int pair = 0; pair < side / 2; ++pair) {
      const int group = pair / (in_block / 2) * in_block, k = pair % (in_block / 2);
      w[group + 2 * k] = hn::InterleaveLower(d, v[group + k], v[group + k + in_block / 2]);
      w[group + 2 * k + 1] = hn::InterleaveUpper(d, v[group + k], v[group + k + in_block / 2]);
    }
#pragma GCC unroll 16
    for (int k = 0; k < side; ++k) v[k] = w[k];
  }
  if constexpr (side == 2 * in_block) {
#pragma GCC unroll 8
    for (int k = 0; k < in_block; ++k) {
      v[k] = hn::ConcatLowerLower(d, w[k + in_block], w[k]);
      v[k + in_block] = hn::ConcatUpperUpper(d, w[k + in_block], w[k]);
    }
  }
#if HWY_TARGET <= HWY_AVX3
  if constexpr (side == 4 * in_block) {
    // Highway 1.0.3 has no shuffle of blocks from two vectors.
#pragma GCC unroll 2
    for (int round = 0; round < 2; ++round) {
#pragma GCC unroll 8
      for (int pair = 0; pair < side / 2; ++pair) {
        const int low = pair / in_block * 2 * in_block + pair % in_block;
        w[pair].raw = _mm512_maskz_shuffle_i64x2(0xff, v[low].raw, v[low + in_block].raw, 0x88);
        w[pair + side / 2].raw = _mm512_maskz_shuffle_i64x2(0xff, v[low].raw, v[low + in_block].raw, 0xdd);
      }
#pragma GCC unroll 16
      for (int k = 0; k < side; ++k) v[k] = w[k];
    }
  }
#endif
}

// A square of the patch. Its vectors run up through memory, so for a descending row they hold the steps in reverse.
template <bool kBased>
struct Place {
  char *rows, *lines;
  long row_stride, pitch;
  const long* bases;

  [[nodiscard]] HWY_INLINE long base(int row) const { return kBased ? bases[row] : 0; }
};

template <class T, bool kBased>
HWY_INLINE Place<kBased> place_of(const Patch& patch, long row, long step) {
  const bool descending = patch.step_stride < 0;
  const long lowest = descending ? step + kSide<T> - 1 : step;
  return {patch.rows + row * patch.row_stride + lowest * patch.step_stride,
          patch.lines + lowest * patch.pitch + row * sizeof(T), patch.row_stride,
          descending ? -patch.pitch : patch.pitch, kBased ? patch.bases + row : nullptr};
}

// `move(k, vector, address)` loads or stores row k.
template <class T, Way way, bool kBased, class Move>
HWY_INLINE void copy_square(const Place<kBased> place, const Move& move) {
  const Tag<T> d;
  Square<T> v;
  char* row = place.rows;
  char* line = place.lines;
  if constexpr (way == Way::kStore) {
#pragma GCC unroll 16
    for (int k = 0; k < kSide<T>; ++k, line += place.pitch) v[k] = hn::LoadU(d, as<T>(line));
    transpose<T>(v);
  }
#pragma GCC unroll 16
  for (int k = 0; k < kSide<T>; ++k, row += place.row_stride) move(k, v[k], as<T>(row + place.base(k)));
  if constexpr (way == Way::kLoad) {
    transpose<T>(v);
#pragma GCC unroll 16
    for (int k = 0; k < kSide<T>; ++k, line += place.pitch) hn::StoreU(v[k], d, as<T>(line));
  }
}

template <class T, Way way>
struct MoveWhole {
  HWY_INLINE void operator()(int /*row*/, hn::Vec<Tag<T> >& v, T* address) const {
    if constexpr (way == Way::kLoad) {
      v = hn::LoadU(Tag<T>(), address);
    } else {
      hn::StoreU(v, Tag<T>(), address);
    }
  }
};

// Moves the lanes of a square that have an element.
template <class T, Way way>
struct MovePart {
  std::uint32_t lanes[kSide<T>];  // For each row, a run of set bits.

  // Row k has the steps, counted from the square's first, from first + skew * k up to end + skew * k.
  HWY_INLINE MovePart(const Patch& patch, long first, long end, int steps, int rows) {
    constexpr int side = kSide<T>;
    constexpr long kFar = 1 << 20;
    const int near_first = static_cast<int>(std::clamp(first, -kFar, kFar));
    const int near_end = static_cast<int>(std::clamp(end, -kFar, kFar));
    const int skew = static_cast<int>(patch.skew);
    const bool descending = patch.step_stride < 0;
#pragma GCC unroll 1  // Leaves the loop to the vectoriser.
    for (int k = 0; k < side; ++k) {
      const int from = std::min(std::max(near_first + skew * k, 0), steps);
      const int to = std::min(std::max(near_end + skew * k, from), k < rows ? steps : from);
      lanes[k] = (1U << (descending ? side - from : to)) - (1U << (descending ? side - to : from));
    }
  }

  HWY_INLINE void operator()(int k, hn::Vec<Tag<T> >& v, T* address) const {
    const Tag<T> d;
    // Even with an empty mask, an access to a page that is not there is slow.
    if (lanes[k] == 0) {
      if (way == Way::kLoad) v = hn::Zero(d);
    } else if constexpr (HWY_MEM_OPS_MIGHT_FAULT) {
      if (lanes[k] == (1U << kSide<T>)-1) return MoveWhole<T, way>()(k, v, address);
      HWY_ALIGN T part[kSide<T>] = {};
      if (way == Way::kStore) hn::Store(v, d, part);
      for (std::uint32_t left = lanes[k]; left != 0; left &= left - 1) {
        const int lane = __builtin_ctz(left);
        std::memcpy(way == Way::kLoad ? part + lane : address + lane, way == Way::kLoad ? address + lane : part + lane,
                    sizeof(T));
      }
      if (way == Way::kLoad) v = hn::Load(d, part);
    } else {
      const std::uint64_t bits = lanes[k];
      const auto wanted = hn::LoadMaskBits(d, reinterpret_cast<const std::uint8_t*>(&bits));
      if constexpr (way == Way::kLoad) {
        v = hn::MaskedLoad(wanted, d, address);
      } else {
        hn::BlendedStore(v, wanted, d, address);
      }
    }
  }
};

template <class T, Way way, bool kBased>
HWY_NOINLINE void copy_ragged(const Patch patch) {
  constexpr long side = kSide<T>;
  for (long turn = 0, groups = (patch.row_count + side - 1) / side; turn < groups; ++turn) {
    const long row = side * inwards(turn, groups);
    const long rows = std::min(side, patch.row_count - row), spread = patch.skew * (rows - 1);
    const long first = patch.first + patch.skew * row, end = patch.end + patch.skew * row;
    for (long step = std::max(first, 0L); step < std::min(end + spread, patch.step_count); step += side) {
      const auto place = place_of<T, kBased>(patch, row, step);
      if (rows == side && step >= first + spread && step + side <= std::min(end, patch.step_count)) {
        copy_square<T, way>(place, MoveWhole<T, way>());
      } else {
        const int steps = static_cast<int>(std::min(side, patch.step_count - step));
        copy_square<T, way>(place, MovePart<T, way>(patch, first - step, end - step, steps, static_cast<int>(rows)));
      }
    }
  }
}

template <class T, Way way, bool kBased>
HWY_INLINE void copy_squares(const Patch& patch) {
  constexpr long side = kSide<T>;
  const long rows = patch.row_count, steps = patch.step_count;
  if ((rows | steps) % side != 0 || patch.first + patch.skew * (rows - 1) > 0 || patch.end < steps) {
    return copy_ragged<T, way, kBased>(patch);
  }
  const long distance = patch.prefetch_distance;
  const unsigned prefetched = patch.prefetched_rows;
  const long along_row = side * patch.step_stride, along_lines = side * patch.pitch;
  const auto first = place_of<T, kBased>(patch, 0, 0);
  for (long turn = 0, groups = rows / side; turn < groups; ++turn) {
    const long row = side * inwards(turn, groups);
    auto place = first;
    place.rows += row * place.row_stride;
    place.lines += row * sizeof(T);
    if (kBased) place.bases += row;
    for (long step = 0; step < steps; step += side, place.rows += along_row, place.lines += along_lines) {
      copy_square<T, way>(place, MoveWhole<T, way>());
#pragma GCC unroll 16
      for (int k = 0; k < side; ++k) {
        if (prefetched >> k % 4 & 1)
          __builtin_prefetch(place.rows + k * place.row_stride + place.base(k) + distance, 0, 2);
      }
    }
  }
}

template <class T, Way way>
void copy(const Patch& patch) {
  if (std::abs(patch.step_stride) != sizeof(T)) return copy_singly<T, way>(patch);
  patch.bases ? copy_squares<T, way, true>(patch) : copy_squares<T, way, false>(patch);
}

#endif

template <class T>
Transposes transposes_of() {
  return {copy<T, Way::kLoad>, copy<T, Way::kStore>};
}

}  // namespace

Transposes choose(int element_size) {
  switch (element_size) {
    case 1: return transposes_of<std::uint8_t>();
    case 2: return transposes_of<std::uint16_t>();
    case 4: return transposes_of<std::uint32_t>();
    default: return transposes_of<std::uint64_t>();
  }
}

}  // namespace swell::cpu::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace swell::cpu {

// The machine's width picks the target, so that it agrees with the lane function's, and so that users' programs do
// not depend on Highway's shared library.
Transposes transposes_for(int element_size, [[maybe_unused]] int vector_bytes) {
#if HWY_TARGETS & HWY_AVX3
  if (vector_bytes >= 64) return N_AVX3::choose(element_size);
#endif
#if HWY_TARGETS & HWY_AVX2
  if (vector_bytes >= 32) return N_AVX2::choose(element_size);
#endif
#if HWY_TARGETS & HWY_SSSE3
  if (__builtin_cpu_supports("ssse3")) return N_SSSE3::choose(element_size);
#endif
  return HWY_STATIC_DISPATCH(choose)(element_size);
}

}  // namespace swell::cpu
#endif
