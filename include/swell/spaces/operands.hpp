/// What a stage is given, and what its body gets for each.
///
/// An operand is bound each time that its stage is reached. A worker then starts a state from that for each unit, and
/// hands the body a handle to the state.
#pragma once

#include <cstdio>
#include <numeric>

#include "swell/core/operands.hpp"
#include "swell/spaces/work.hpp"

#if !defined(SWELL_CHECK_PARTS) && !defined(__OPTIMIZE__)
#define SWELL_CHECK_PARTS 1
#elif !defined(SWELL_CHECK_PARTS)
#define SWELL_CHECK_PARTS 0
#endif

namespace swell::spaces {

/// A body's handle to an array. Indices are those of the whole array.
template <class T, int N, bool kIsChecked>
struct Part {
  T* data;
  long strides[N];
  const Spans* allowed = nullptr;

  template <std::integral... Index>
    requires(sizeof...(Index) == N)
  SWELL_ANYWHERE T& operator()(Index... index) const {
    const long at[] = {static_cast<long>(index)...};
    long offset = at[N - 1];
    for (int axis = 0; axis + 1 < N; ++axis) offset += at[axis] * strides[axis];
#ifndef __CUDA_ARCH__
    for (int axis = 0; kIsChecked && allowed && axis < N; ++axis) {
      const Span cells = (*allowed)[axis];
      if (at[axis] >= cells.begin && at[axis] < cells.end) continue;
      std::fprintf(stderr, "swell: error: a stage touches index %ld on axis %d, where its part is from %ld up to %ld\n",
                   at[axis], axis, cells.begin, cells.end);
      std::abort();
    }
#endif
    return data[offset];
  }
};

/// An array as an operand. `T` is const if it is only read.
template <class T, int N>
struct Use {
  detail::Access access;

  /// Only the cells of the unit's part that lie in the span.
  [[nodiscard]] Use within(int axis, Span cells) && { return access.narrow(axis, cells, false), std::move(*this); }
  /// These cells for every unit, however the axis is cut.
  [[nodiscard]] Use fixed(int axis, Span cells) &&
    requires std::is_const_v<T>
  {
    return access.narrow(axis, cells, true), std::move(*this);
  }
  /// The version of so many epochs ago.
  [[nodiscard]] Use earlier(int epochs = 1) && { return access.age = epochs, std::move(*this); }
};

/// `letters` names the loop that runs over each axis, or has '.' for none.
template <class T, int N>
Use<const T, N> reads(const Array<T, N>& array, std::string letters = "") {
  return {{array.state(), false, std::move(letters)}};
}

/// The body may also read what it may write.
template <class T, int N>
Use<T, N> writes(const Array<T, N>& array, std::string letters = "") {
  return {{array.state(), true, std::move(letters)}};
}

template <class T>
struct Current {
  const T* variable;
};

/// The body gets the value that the variable has when the stage is reached.
template <class T>
  requires std::is_trivially_copyable_v<T>
Current<T> current(const T& variable) {
  return {&variable};
}
template <class T>
void current(const T&& temporary) = delete;

/// A value, and where it was found.
struct Located {
  double value = -HUGE_VAL;
  long index = -1;
};

/// Of equal values, that with the least index that is not negative.
struct Largest {
  static Located start(Located total) { return total; }
  SWELL_ANYWHERE static Located combine(Located a, Located b) {
    const bool is_earlier = static_cast<unsigned long>(b.index) < static_cast<unsigned long>(a.index);
    return b.value > a.value || (b.value == a.value && is_earlier) ? b : a;
  }
};

namespace detail {

template <class Operation, class T>
struct Folded {
  T* total;
};

}  // namespace detail

/// A reduction, as are swell::sum, minimum and maximum.
inline detail::Folded<Largest, Located> largest(Located& best) { return {&best}; }

/// A body's handle to a reduction.
template <class Operation, class T>
struct Total {
  T* own;

  SWELL_ANYWHERE void add(const T& value) const { *own = static_cast<T>(Operation::combine(*own, value)); }
};

namespace detail {

template <class T, int N, bool kIsChecked>
struct BoundPart {
  Part<T, N, kIsChecked> part;
  int number;

  [[nodiscard]] SWELL_ANYWHERE auto start() const { return part; }
  SWELL_ANYWHERE auto handle(Part<T, N, kIsChecked> state, const Spans* parts) const {
    if (kIsChecked && parts) state.allowed = parts + number;
    return state;
  }
};

template <class T>
struct BoundValue {
  T value;

  [[nodiscard]] SWELL_ANYWHERE T start() const { return value; }
  SWELL_ANYWHERE const T& handle(T& state, const Spans* /*parts*/) const { return state; }
};

/// Each unit has a value of its own, and they are folded in order, so the number of threads changes no result.
template <class Fold, class T>
struct BoundTotal {
  using Operation = Fold;

  T first;
  T* total;
  T* partials = nullptr;

  [[nodiscard]] SWELL_ANYWHERE T start() const { return first; }
  SWELL_ANYWHERE Total<Operation, T> handle(T& state, const Spans* /*parts*/) const { return {&state}; }

  void finish(std::span<const T> values, const Communicator& ranks) const {
    constexpr auto fold = [](T a, T b) { return static_cast<T>(Operation::combine(a, b)); };
    T own = std::accumulate(values.begin(), values.end(), ranks.rank() == 0 ? *total : first, fold);
    ranks.fold(std::span(&own, 1), fold);
    *total = own;
  }
};

template <class Bound>
concept Reducing = requires { typename Bound::Operation; };

template <class T, int N>
void add_access(std::vector<Access>& accesses, const Use<T, N>& use) {
  accesses.push_back(use.access);
}
void add_access(std::vector<Access>& /*accesses*/, const auto& /*other*/) {}

/// Hands out the addresses of a stage's arrays in order.
struct Binder {
  std::span<std::byte* const> addresses;
  int next = 0;

  template <bool kIsChecked, class T, int N>
  BoundPart<T, N, kIsChecked> bind(const Use<T, N>& use) {
    BoundPart<T, N, kIsChecked> bound{{reinterpret_cast<T*>(addresses[next]), {}}, next};
    long stride = 1;
    for (int axis = N - 1; axis >= 0; stride *= use.access.array->whole[axis--].end) bound.part.strides[axis] = stride;
    return ++next, bound;
  }
  template <bool, class T>
  BoundValue<T> bind(const Current<T>& scalar) {
    return {*scalar.variable};
  }
  template <bool, class Operation, class T>
  BoundTotal<Operation, T> bind(const Folded<Operation, T>& reduction) {
    return {Operation::start(*reduction.total), reduction.total};
  }
  template <bool kIsChecked, class Operation, class T>
  BoundTotal<Operation, T> bind(const Reduction<Operation, T>& reduction) {
    return bind<kIsChecked>(Folded<Operation, T>{reduction.total});
  }
};

}  // namespace detail
}  // namespace swell::spaces
