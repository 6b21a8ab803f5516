/// Finds what a body touches by calling it once with operands that only take notes. A body cannot branch on lanes,
/// so one call shows what every cell does.
#pragma once

#include <string>

#include "swell/core/bound.hpp"
#include "swell/core/unknown.hpp"

namespace swell::detail {

/// `Notes` has `read(offset)` and `write()`.
template <class T, class Notes>
struct ProbeSource {
  using Element = T;

  Notes& notes;

  [[nodiscard]] constexpr Unknown load(const auto& offset) const {
    notes.read(offset);
    return {};
  }
  static constexpr Unknown converted(Unknown value) { return value; }
  constexpr void store(const auto& /*value*/) const {
    if (set_probing_a_side(false)) {
      throw std::logic_error("swell: a side of select sets or adds, which lanes would do for every cell");
    }
    notes.write();
  }
};

template <class T, int N, class Layout, class Notes>
auto probe_handle(const View<T, N, Layout>& /*view*/, Notes& notes) {
  return Neighbourhood<ProbeSource<T, Notes>, N, Layout>({notes});
}

template <class Operation, class T, class Notes>
auto probe_handle(const Reduction<Operation, T>& /*reduction*/, Notes& notes) {
  return Accumulator<ProbeSource<T, Notes>, Notes::kRank, Operation>({notes});
}

template <class Notes>
auto probe_handle(Indices /*tag*/, Notes& /*notes*/) {
  return std::array<Unknown, Notes::kRank>{};
}

template <class Notes, class Body, class... Operand>
[[gnu::flatten]] inline auto probe(const Body& body, const Operand&... operands) {
  std::array<Notes, sizeof...(Operand)> notes{};
  [&]<std::size_t... k>(std::index_sequence<k...>) {
    body(probe_handle(operands, notes[k])...);
  }(std::index_sequence_for<Operand...>());
  return notes;
}

inline const void* total_of(const auto& /*operand*/) { return nullptr; }
template <class Operation, class T>
const void* total_of(const Reduction<Operation, T>& reduction) {
  return reduction.total;
}

void require_distinct_totals(const auto& first, const auto&... rest) {
  if (total_of(first) && ((total_of(first) == total_of(rest)) || ...)) {
    throw std::invalid_argument("swell: two reductions gather into one variable");
  }
  if constexpr (sizeof...(rest) > 0) require_distinct_totals(rest...);
}

/// Notes that fold to constants, and so cost a small sweep nothing.
template <int N>
struct Reach {
  static constexpr int kRank = N;

  Offset<N> least{}, greatest{};
  int accesses = 0;

  void read(const Offset<N>& offset) {
#pragma GCC unroll 4
    for (int axis = 0; axis < N; ++axis) {
      least[axis] = accesses == 0 ? offset[axis] : std::min(least[axis], offset[axis]);
      greatest[axis] = accesses == 0 ? offset[axis] : std::max(greatest[axis], offset[axis]);
    }
    ++accesses;
  }
  void write() { read({}); }
};

[[noreturn, gnu::cold]] inline void throw_outside(int operand, int axis, long index, long extent) {
  throw std::out_of_range("swell: the body reaches index " + std::to_string(index) + " on axis " +
                          std::to_string(axis) + " of operand " + std::to_string(operand) + ", whose extent is " +
                          std::to_string(extent));
}

template <class T, int N, class Layout>
[[gnu::always_inline]] inline void check_bounds(const Space<N>& space, const View<T, N, Layout>& view,
                                                const Reach<N>& reach, int operand) {
#pragma GCC unroll 4
  for (int axis = 0; axis < N; ++axis) {
    if (Layout::stride(axis, N) == 0 || reach.accesses == 0) continue;
    for (const long k : {static_cast<long>(reach.least[axis]), space[axis].count() - 1 + reach.greatest[axis]}) {
      const long index = space[axis][k];
      if (index < 0 || index >= view.extent(axis)) throw_outside(operand, axis, index, view.extent(axis));
    }
  }
}

template <int N, class Other>
void check_bounds(const Space<N>& /*space*/, const Other& /*other*/, const Reach<N>& /*reach*/, int /*operand*/) {}

}  // namespace swell::detail
