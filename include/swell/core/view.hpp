#pragma once

#include <array>
#include <climits>
#include <concepts>
#include <stdexcept>
#include <type_traits>

namespace swell {

/// Layouts. Each says which strides are known when compiling; `kAtRunTime` marks the others.
inline constexpr long kAtRunTime = LONG_MIN;

/// The last index is contiguous. Rows may be padded.
struct RowMajor {
  static constexpr long stride(int axis, int rank) { return axis == rank - 1 ? 1 : kAtRunTime; }
};

/// Any strides: column-major arrays, or one member of an array of structs.
struct Strided {
  static constexpr long stride(int /*axis*/, int /*rank*/) { return kAtRunTime; }
};

/// A contiguous vector that runs along one axis and is the same along all others.
template <int kAxis>
struct Along {
  static constexpr long stride(int axis, int /*rank*/) { return axis == kAxis ? 1 : 0; }
};

template <class T>
concept Element = std::is_arithmetic_v<T> && !std::same_as<std::remove_const_t<T>, bool> && sizeof(T) <= 8;

/// The user's array, which the view does not own. A view of `const T` is only read.
template <Element T, int N, class Layout = RowMajor>
class View {
 public:
  using Sizes = std::array<long, N>;

  /// A dense array.
  constexpr View(T* data, const Sizes& extent)
    requires std::same_as<Layout, RowMajor>
      : data_(data), extent_(extent), strides_{} {
    long stride = 1;
    for (int axis = N - 1; axis >= 0; stride *= extent[axis--]) strides_[axis] = stride;
  }

  /// Strides are in elements. Those that the layout fixes must agree with it.
  constexpr View(T* data, const Sizes& extent, const Sizes& strides) : data_(data), extent_(extent), strides_(strides) {
    for (int axis = 0; axis < N; ++axis) {
      if (strides[axis] != stride(axis)) throw std::invalid_argument("swell: a stride contradicts the view's layout");
    }
  }

  [[nodiscard]] constexpr T* data() const { return data_; }
  [[nodiscard]] constexpr long extent(int axis) const { return extent_[axis]; }
  [[nodiscard]] constexpr long stride(int axis) const {
    return Layout::stride(axis, N) == kAtRunTime ? strides_[axis] : Layout::stride(axis, N);
  }

  template <std::integral... Index>
    requires(sizeof...(Index) == N)
  constexpr T& operator()(Index... index) const {
    int axis = 0;
    long offset = 0;
    ((offset += static_cast<long>(index) * stride(axis++)), ...);
    return data_[offset];
  }

 private:
  T* data_;
  Sizes extent_, strides_;
};

/// `size` values for a space of N axes, indexed by axis `kAxis` alone.
template <int kAxis, int N = 2, Element T>
  requires(kAxis >= 0 && kAxis < N)
constexpr View<T, N, Along<kAxis>> along(T* data, long size) {
  std::array<long, N> extent{}, strides{};
  extent[kAxis] = size;
  strides[kAxis] = 1;
  return {data, extent, strides};
}

}  // namespace swell
