#pragma once

#include <tuple>

#include "swell/core/bound.hpp"
#include "swell/core/dependences.hpp"

namespace swell {

/// The executor that runs a nest as its serial loops would. It is the oracle for all others.
struct Reference {};
inline constexpr Reference reference;

namespace detail {

template <int kAxis = 0, std::size_t N, class Visit>
[[gnu::always_inline]] inline void for_each_place(const std::array<long, N>& extent, const Visit& visit,
                                                  std::array<long, N> place = {}) {
  for (long k = 0; k < extent[kAxis]; ++k) {
    place[kAxis] = k;
    if constexpr (kAxis + 1 == N) {
      visit(place);
    } else {
      for_each_place<kAxis + 1>(extent, visit, place);
    }
  }
}

struct Everywhere {
  static constexpr long stride(int /*axis*/, int /*rank*/) { return 0; }
};

/// An operand for the length of a serial sweep.
template <class Operand>
struct Serial {
  Operand operand;

  [[nodiscard]] auto bound(const auto& space) const { return bind(space, operand); }
  void finish() const {}
};

/// A reduction works on a copy, which can stay in a register.
template <class Operation, class T>
struct Serial<Reduction<Operation, T>> {
  Reduction<Operation, T> operand;
  T total = *operand.total;

  template <int N>
  auto bound(const Space<N>& /*space*/) {
    return Bound<T, N, Everywhere, AsAccumulator<N, Operation>>{&total, {}};
  }
  void finish() const { *operand.total = total; }
};

template <bool kUnitSteps, int N, class Body, class... Operand>
[[gnu::flatten, gnu::always_inline]] inline void run_in_order(const Space<N> space, const Body body,
                                                              Serial<Operand>... serial) {
  const Place<N> extent = space.extent();
  const auto run = [&](const auto... bound) {
    for_each_place(extent, [&](const Place<N>& place) { body(handle_at<kUnitSteps>(bound, place)...); });
  };
  run(serial.bound(space)...);
  (serial.finish(), ...);
}

template <int N, class Body, class... Operand>
[[gnu::always_inline]] inline void run_operands(Reference /*executor*/, const Space<N>& space, const Body& body,
                                                const Operand&... operands) {
  if (space.has_unit_steps()) {
    run_in_order<true, N, Body, Operand...>(space, body, {operands}...);
  } else {
    run_in_order<false, N, Body, Operand...>(space, body, {operands}...);
  }
}

template <int N, class Promise, class Body>
void run_promised(Reference /*executor*/, const Space<N>& space, const Promise& /*promise*/, const Body& body) {
  const BoundIndices<N> cells{space};
  for_each_place(space.extent(), [&](const Place<N>& place) { std::apply(body, handle_at<false>(cells, place)); });
}

}  // namespace detail
}  // namespace swell
