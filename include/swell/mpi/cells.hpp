/// The cell form on distributed arrays.
#pragma once

#include "swell/mpi/executor.hpp"
#include "swell/mpi/stages.hpp"
#include "swell/plan/operands.hpp"

namespace swell {
namespace detail {

/// An operand for the length of a sweep across ranks. Plain views are the same on every rank.
template <class Operand>
struct OnRank {
  Operand operand;

  OnRank(const Operand& given, const Communicator& /*communicator*/) : operand(given) {}
  void track(const Footprint& footprint, std::vector<Tracked>& /*arrays*/) const {
    if (footprint.written) throw std::invalid_argument("swell: across ranks, only a distributed array can be set");
  }
  void finish(const Communicator& /*communicator*/) const {}
};

template <class T, int N>
struct OnRank<Variable<T, N>> {
  Variable<T, N> variable;
  View<T, N> operand = variable.view();

  OnRank(const Variable<T, N>& given, const Communicator& /*communicator*/) : variable(given) {}
  void track(const Footprint& footprint, std::vector<Tracked>& arrays) const {
    Tracked array{&variable.halo(), variable.storage(), footprint.written, {}};
    for (const auto& read : footprint.reads) {
      for (int axis = 0; axis < N; ++axis) array.reach[axis] = std::max<long>(array.reach[axis], std::abs(read[axis]));
    }
    for (const Tracked& other : arrays) {
      if (other.storage.data == array.storage.data && (other.is_written || array.is_written))
        throw std::invalid_argument("swell: a distributed variable that is set is given twice");
    }
    arrays.push_back(array);
  }
  void finish(const Communicator& /*communicator*/) const {}
};

/// Rank 0 goes on from the total, and the others start afresh.
template <class Operation, class T>
struct OnRank<Reduction<Operation, T>> {
  Reduction<Operation, T> given;
  std::unique_ptr<T> own;
  Reduction<Operation, T> operand{own.get()};

  OnRank(const Reduction<Operation, T>& reduction, const Communicator& communicator)
      : given(reduction),
        own(std::make_unique<T>(communicator.rank() == 0 ? *given.total : Operation::start(*given.total))) {}
  void track(const Footprint& /*footprint*/, std::vector<Tracked>& /*arrays*/) const {}
  void finish(const Communicator& communicator) const {
    communicator.fold(std::span(own.get(), 1), [](T a, T b) { return Operation::combine(a, b); });
    *given.total = *own;
  }
};

template <int N, class Node>
void run_on_ranks(const Mpi<N, Node>& mpi, const Space<N>& space, std::span<const Distance> distances,
                  std::span<const Tracked> arrays, const auto& run) {
  static_assert(!std::same_as<Node, Cuda>, "swell: distributed arrays are in the host's memory");
  Axes axes;
  axes.fill({0, 1});
  std::ranges::copy(space.axes, axes.begin());
  run_parts(mpi.partition, axes, distances, arrays, mpi.kba, [&, node = node_of(mpi)](const Axes& own) {
    Space<N> part{};
    std::copy_n(own.begin(), N, part.axes);
    run(node, part);
  });
}

template <int N, class Node, class... Operand>
void run_operands(const Mpi<N, Node>& mpi, const Space<N>& space, const auto& body,
                  const OnRank<Operand>&... operands) {
  const auto reach = probe<Reach<N>>(body, operands.operand...);
  std::vector<Footprint> footprints;
  for (auto& notes : probe<FootprintNotes<N>>(body, operands.operand...))
    footprints.push_back(std::move(notes.footprint));
  std::vector<Tracked> arrays;
  int k = 0;
  ((check_bounds(space, operands.operand, reach[k], k), operands.track(footprints[k++], arrays)), ...);
  run_on_ranks(mpi, space, distances_in(footprints), arrays,
               [&](const Node& node, const Space<N>& part) { sweep(node, part, body, operands.operand...); });
  (operands.finish(mpi.partition.communicator()), ...);
}

template <class T, int N>
concept RankOperand = Operand<T, N> || requires(const T& variable) { variable.storage(); };

}  // namespace detail

/// The operands are variables of distributed arrays, reductions, `indices`, and views that are only read. Halos need
/// not be up to date before, and are not afterwards.
template <int N, class Node, std::copy_constructible Body, detail::RankOperand<N>... Operands>
  requires(sizeof...(Operands) > 0)
void sweep(const Mpi<N, Node>& mpi, const Space<N>& space, const Body& body, const Operands&... operands) {
  detail::require_distinct_totals(operands...);
  if (std::ranges::min(space.extent()) == 0) return;
  detail::run_operands(mpi, space, body, detail::OnRank<Operands>(operands, mpi.partition.communicator())...);
}

/// `body(i, j, ...)` may set the `variables` at its own cell, and read them within their halos as the promise allows.
template <int N, class Node, Promise<N> P, class Body, class... T>
  requires requires(const Body& body, Place<N> at) { std::apply(body, at); }
void sweep(const Mpi<N, Node>& mpi, const Space<N>& space, const P& promise, const Body& body,
           const Variable<T, N>&... variables) {
  if (std::ranges::min(space.extent()) == 0) return;
  const std::vector<Distance> distances = detail::distances_of<N>(promise);
  Sizes reach{};
  for (const Distance& distance : distances) {
    for (int axis = 0; axis < N; ++axis) reach[axis] = std::max<long>(reach[axis], std::abs(distance[axis]));
  }
  const std::vector<detail::Tracked> arrays = {{&variables.halo(), variables.storage(), !std::is_const_v<T>, reach}...};
  detail::run_on_ranks(mpi, space, distances, arrays,
                       [&](const Node& node, const Space<N>& part) { sweep(node, part, promise, body); });
}

}  // namespace swell
