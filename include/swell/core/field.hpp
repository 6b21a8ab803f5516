/// The arrays of the face form. Each has rows, and in a row a value for every group, for every angle, or for both.
#pragma once

#include <bit>
#include <cstring>
#include <span>

#include "swell/core/anywhere.hpp"
#include "swell/core/buffer.hpp"
#include "swell/core/grid.hpp"
#include "swell/core/math.hpp"
#include "swell/core/view.hpp"

namespace swell {

enum class Per { kGroup, kAngle, kGroupAndAngle };

/// The layout that suits the lanes. Groups come in blocks, each of which is a separate array of rows.
struct Packed {};

/// How the work within a cell lies on the lanes. It depends on the faces alone, not on the machine.
struct Packing {
  /// Lanes across angles work on this many groups at once, or on one.
  static constexpr int kSideBySide = 4;
  /// A cache line, and the widest vector.
  static constexpr int kLineBytes = 64;

  Across lanes = Across::kNone;
  int block = 1;  ///< Groups in a block: a power of two.
  long groups = 1, padded_angles = 1;

  template <class T, int kDepth>
  explicit constexpr Packing(const Faces<T, kDepth>& faces) : groups(faces.groups), padded_angles(faces.angles) {
    if constexpr (Element<T>) choose(faces.lanes, sizeof(T));
  }

  static constexpr int code(Across across, int block_groups) { return 4 * block_groups + static_cast<int>(across); }
  [[nodiscard]] constexpr long blocks() const { return divide_up(groups, block); }

 private:
  constexpr void choose(Across wanted, int size) {
    const auto fill = [](long count, long grain) {
      return static_cast<double>(count) / round_up(count + !count, grain);
    };
    // Lanes across angles pay for sums across the lanes.
    const double by_groups = fill(groups, kLineBytes / size), by_angles = 0.8 * fill(padded_angles, kLineBytes / size);
    lanes = wanted != Across::kBest       ? wanted
            : groups * padded_angles <= 1 ? Across::kNone
            : by_groups >= by_angles      ? Across::kGroups
                                          : Across::kAngles;
    if (lanes == Across::kGroups) block = kLineBytes / size;
    if (lanes != Across::kAngles) return;
    block = fill(groups, kSideBySide) > 0.85 ? kSideBySide : 1;
    padded_angles = round_up(padded_angles, kLineBytes / size);
  }
};

/// A view, which does not own its elements. One of `const T` is only read.
template <class T, Per kPer = Per::kGroup, class Layout = Packed>
  requires(std::same_as<Layout, Packed> || std::same_as<Layout, Strided>)
struct Field {
  T* data = nullptr;
  long row_stride = 0, group_stride = 0, angle_stride = 0;
  /// Packed fields only.
  long block_stride = 0;
  int block_bits = 0;
  int packing = 0;  ///< Packing::code

  /// From `data`.
  [[nodiscard]] constexpr long offset(long row, long group, long angle) const {
    const long blocks = std::same_as<Layout, Packed> ? group >> block_bits : 0;
    return row * row_stride + blocks * block_stride + (group - (blocks << block_bits)) * group_stride +
           angle * angle_stride;
  }
  [[nodiscard]] constexpr T& operator()(long row, long group, long angle) const {
    return data[offset(row, group, angle)];
  }
  /// By group or by angle, whichever the field has.
  [[nodiscard]] constexpr T& operator()(long row, long k) const
    requires(kPer != Per::kGroupAndAngle)
  {
    return kPer == Per::kGroup ? (*this)(row, k, 0) : (*this)(row, 0, k);
  }

  /// The same field without its first rows.
  [[nodiscard]] constexpr Field from(long row) const {
    Field rest = *this;
    rest.data += row * row_stride;
    return rest;
  }

  template <class U>
    requires(std::same_as<U, const T> && !std::is_const_v<T>)
  constexpr operator Field<U, kPer, Layout>() const {  // NOLINT(google-explicit-constructor)
    return {data, row_stride, group_stride, angle_stride, block_stride, block_bits, packing};
  }
};

/// Views of the user's own arrays. Strides are in elements.
template <class T>
constexpr Field<T, Per::kGroup, Strided> by_group(T* data, long row_stride, long group_stride = 1) {
  return {data, row_stride, group_stride, 0};
}

template <class T>
constexpr Field<T, Per::kAngle, Strided> by_angle(T* data, long row_stride, long angle_stride = 1) {
  return {data, row_stride, 0, angle_stride};
}

template <class T>
constexpr Field<T, Per::kGroupAndAngle, Strided> by_group_and_angle(T* data, long row_stride, long group_stride,
                                                                    long angle_stride = 1) {
  return {data, row_stride, group_stride, angle_stride};
}

/// The elements of a packed field with so many rows, padding included.
template <Per kPer = Per::kGroup>
long packed_size(const Packing& packing, long rows) {
  return size_product({rows, kPer == Per::kAngle ? 1 : packing.blocks() * packing.block,
                       kPer == Per::kGroup ? 1 : packing.padded_angles});
}

/// A packed field in storage of that size. Sweeps read and write the padding too.
template <Per kPer = Per::kGroup, class T>
constexpr Field<T, kPer> packed(const Packing& packing, long rows, T* data) {
  const long groups = kPer == Per::kAngle ? 1 : packing.block, angles = kPer == Per::kGroup ? 1 : packing.padded_angles;
  const bool angles_last = packing.lanes == Across::kAngles;
  return {.data = data,
          .row_stride = groups * angles,
          .group_stride = kPer == Per::kAngle ? 0
                          : angles_last       ? angles
                                              : 1,
          .angle_stride = kPer == Per::kGroup ? 0
                          : angles_last       ? 1
                                              : groups,
          .block_stride = kPer == Per::kAngle ? 0 : rows * groups * angles,
          .block_bits = std::countr_zero<unsigned>(packing.block),
          .packing = Packing::code(packing.lanes, packing.block)};
}

/// A packed field that owns its elements, for sweeps with these faces. It starts as zeros.
template <class T, Per kPer = Per::kGroup>
  requires std::is_trivially_copyable_v<T>
class Array {
 public:
  Array() = default;

  template <class Value, int kDepth>
  Array(const Faces<Value, kDepth>& faces, long rows) : size_(packed_size<kPer>(Packing(faces), rows)) {
    const long bytes = size_product({static_cast<long>(size_), sizeof(T)});
    buffer_ = Buffer(bytes);
    std::memset(buffer_.data(), 0, bytes);
    field_ = packed<kPer>(Packing(faces), rows, reinterpret_cast<T*>(buffer_.data()));
  }

  /// All elements, padding included.
  [[nodiscard]] std::span<T> elements() { return {field_.data, size_}; }
  [[nodiscard]] std::span<const T> elements() const { return {field_.data, size_}; }
  [[nodiscard]] Field<T, kPer> field() { return field_; }
  [[nodiscard]] Field<const T, kPer> field() const { return field_; }
  T& operator()(std::integral auto... index) { return field_(index...); }
  const T& operator()(std::integral auto... index) const { return field_(index...); }

 private:
  std::size_t size_ = 0;
  Buffer buffer_;
  Field<T, kPer> field_;
};

/// One side of `transform`: a matrix with a row for each moment, and a field with so many rows for each cell.
template <class Matrix, class State>
struct Moments {
  Matrix matrix;
  State state;
  long count;
};
template <class Matrix, class State>
Moments(Matrix, State, long) -> Moments<Matrix, State>;

namespace detail {

/// A point may set only an element that no other point of its cell has.
template <class T, Per kPer, class Layout>
SWELL_ANYWHERE void require_own_element(const Field<T, kPer, Layout>& /*field*/, long angles) {
  static_assert(kPer != Per::kAngle, "swell: every group would set this element");
  if (kPer != Per::kGroup || angles == 1) return;
#ifdef __CUDA_ARCH__
  __trap();
#else
  throw std::invalid_argument("swell: every angle would set this element; use sum");
#endif
}

/// A total was begun in a register from the value `before`. The body may have added to that element since.
template <class T>
SWELL_ANYWHERE void catch_up(T& total, const T& before, const T& now) {
  if (any(now != before)) total = T(select(now != before, T(total + (now - before)), total));
}

/// Whether both fields have the type of the faces, so that a cell can keep them in the same registers.
template <class Given, class T>
concept MomentsOf = std::same_as<const std::remove_pointer_t<decltype(Given::matrix.data)>, const T> &&
                    std::same_as<const std::remove_pointer_t<decltype(Given::state.data)>, const T>;

/// What a cell's `transform` means, a point at a time.
template <class Value>
SWELL_ANYWHERE constexpr void transform_points(const auto& cell, const Value& zero, const auto& in, const auto& out,
                                               const auto& body) {
  cell.each([&](const auto& point) {
    Value value = zero;
    for (long m = 0; m < in.count; ++m)
      value += point.get(in.matrix, m) * point.get(in.state, cell.index * in.count + m);
    const Value result = body(point, value);
    for (long m = 0; m < out.count; ++m)
      point.add(out.state, cell.index * out.count + m, point.get(out.matrix, m) * result);
  });
}

}  // namespace detail
}  // namespace swell
