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
namespace hn = hwy::HWY_NAMESPACE;

enum class Way { kLoad, kStore };

template <class T>
T* as(char* address) {
  return reinterpret_cast<T*>(address);
}

// One element at a time, for any strides.
template <class T, Way way>
void copy_singly(const Patch& patch, int row_begin, int row_end, int step_begin, int step_end) {
  for (int r = row_begin; r < row_end; ++r) {
    const int first = patch.first ? std::max(step_begin, patch.first[r]) : step_begin;
    const int end = patch.first ? std::min(step_end, patch.end[r]) : step_end;
    const long step_stride = patch.step_stride, pitch = patch.pitch;
    char* element = patch.rows + r * patch.row_stride + first * step_stride;
    char* staged = patch.lines + first * pitch + r * sizeof(T);
    for (int s = first; s < end; ++s, element += step_stride, staged += pitch) {
      std::memcpy(way == Way::kLoad ? staged : element, way == Way::kLoad ? element : staged, sizeof(T));
    }
  }
}

#if HWY_TARGET == HWY_SCALAR || HWY_TARGET == HWY_EMU128 || HWY_HAVE_SCALABLE

template <class T, Way way>
void copy(const Patch& patch) {
  copy_singly<T, way>(patch, 0, patch.row_count, 0, patch.step_count);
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
struct Place {
  char *rows, *lines;
  long row_stride, pitch;
};

template <class T>
HWY_INLINE Place place_of(const Patch& patch, int row, int step) {
  const bool descending = patch.step_stride < 0;
  const int lowest = descending ? step + kSide<T> - 1 : step;
  return {patch.rows + row * patch.row_stride + lowest * patch.step_stride,
          patch.lines + lowest * patch.pitch + row * sizeof(T), patch.row_stride,
          descending ? -patch.pitch : patch.pitch};
}

// `move(k, vector, address)` loads or stores row k.
template <class T, Way way, class Move>
HWY_INLINE void copy_square(const Place place, const Move& move) {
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
  for (int k = 0; k < kSide<T>; ++k, row += place.row_stride) move(k, v[k], as<T>(row));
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

// Moves lanes from first[k] up to end[k] of row k.
template <class T, Way way>
struct MovePart {
  int first[kSide<T>], end[kSide<T>];

  HWY_INLINE void operator()(int k, hn::Vec<Tag<T> >& v, T* address) const {
    const Tag<T> d;
    if constexpr (HWY_MEM_OPS_MIGHT_FAULT) {
      if (end[k] - first[k] == kSide<T>) return MoveWhole<T, way>()(k, v, address);
      HWY_ALIGN T part[kSide<T>] = {};
      if (way == Way::kStore) hn::Store(v, d, part);
      for (int lane = first[k]; lane < end[k]; ++lane) {
        std::memcpy(way == Way::kLoad ? part + lane : address + lane, way == Way::kLoad ? address + lane : part + lane,
                    sizeof(T));
      }
      if (way == Way::kLoad) v = hn::Load(d, part);
    } else {
      const auto wanted = hn::AndNot(hn::FirstN(d, first[k]), hn::FirstN(d, end[k]));
      if constexpr (way == Way::kLoad) {
        v = hn::MaskedLoad(wanted, d, address);
      } else {
        hn::BlendedStore(v, wanted, d, address);
      }
    }
  }
};

template <class T, Way way>
HWY_NOINLINE void copy_ragged_square(const Patch& patch, int row, int step) {
  constexpr int side = kSide<T>;
  MovePart<T, way> move{};
  const int rows = std::min(side, patch.row_count - row), steps = std::min(side, patch.step_count - step);
  for (int k = 0; k < rows; ++k) {
    const int first = patch.first ? std::clamp(patch.first[row + k] - step, 0, steps) : 0;
    const int end = patch.first ? std::clamp(patch.end[row + k] - step, first, steps) : steps;
    move.first[k] = patch.step_stride < 0 ? side - end : first;
    move.end[k] = patch.step_stride < 0 ? side - first : end;
  }
  copy_square<T, way>(place_of<T>(patch, row, step), move);
}

template <class T, Way way>
void copy(const Patch& shared) {
  const Patch patch = shared;  // A copy that the stores below cannot alias.
  constexpr int side = kSide<T>;
  if (std::abs(patch.step_stride) != sizeof(T)) {
    return copy_singly<T, way>(shared, 0, patch.row_count, 0, patch.step_count);
  }
  for (int row = 0; row < patch.row_count; row += side) {
    const int row_end = std::min(row + side, patch.row_count);
    int some_first = 0, some_end = patch.step_count;
    int all_first = 0, all_end = row_end - row == side ? patch.step_count : 0;
    if (patch.first) {
      const auto [least_first, most_first] = std::minmax_element(patch.first + row, patch.first + row_end);
      const auto [least_end, most_end] = std::minmax_element(patch.end + row, patch.end + row_end);
      some_first = std::max(*least_first, 0) / side * side;
      some_end = std::min(*most_end, some_end);
      all_first = *most_first;
      all_end = std::min(*least_end, all_end);
    }
    for (int step = some_first; step < some_end; step += side) {
      if (step >= all_first && step + side <= all_end) {
        copy_square<T, way>(place_of<T>(patch, row, step), MoveWhole<T, way>());
      } else {
        copy_ragged_square<T, way>(shared, row, step);
      }
    }
  }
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
