/// Swell's library: a body for one cell, and the serial answer from threads and vector lanes.
#pragma once

#include "swell/core/probe.hpp"
#include "swell/cpu/cpu.hpp"
#include "swell/cuda/cuda.hpp"
#include "swell/reference/faces.hpp"
#include "swell/reference/reference.hpp"

// nvcc cannot read the CPU's lanes, so it has the Cpu executor only for the cell form, on threads.
#ifdef __CUDACC__
#include "swell/cuda/cells.hpp"
#include "swell/cuda/faces.hpp"
#include "swell/cuda/graph.hpp"
#else
#include "swell/cpu/faces.hpp"
#include "swell/cpu/graph.hpp"
#include "swell/sparse/preconditioner.hpp"
#endif

namespace swell {

/// The parallel executor of the file that is being compiled.
#ifdef __CUDACC__
using Parallel = Cuda;
#else
using Parallel = Cpu;
#endif

template <class T>
concept Executor = std::same_as<T, Parallel> || std::same_as<T, Cpu> || std::same_as<T, Reference>;

template <class T, int N>
concept Promise = std::same_as<T, Upwind> || std::same_as<T, Distances<N>>;

template <class T, int N>
concept Operand = requires(const T& operand, detail::Reach<N>& notes) { detail::probe_handle(operand, notes); };

namespace detail {

template <class E, int N, class Body, class... Operands>
[[gnu::always_inline]] inline void sweep_cells(const E& executor, const Space<N>& space, const Body& body,
                                               const Operands&... operands) {
  const Place<N> extent = space.extent();
  if (std::ranges::min(extent) == 0) return;
  const auto reach = probe<Reach<N>>(body, operands...);
  int k = 0;
  long accesses = 0;
  ((check_bounds(space, operands, reach[k], k), accesses += reach[k++].accesses), ...);
  if constexpr (!std::same_as<E, Reference>) {
    if (detail::try_operands(executor, space, body, accesses, std::index_sequence_for<Operands...>(), operands...))
      return;
  }
  run_operands(reference, space, body, operands...);
}

}  // namespace detail

/// Runs `body` on every cell of `space`, with the result of running it in serial order. The body is a generic
/// function that takes a handle for each operand: a view, a reduction or `indices`. It has no effect but through the
/// handles, from which Swell finds the dependences, and it is copied, so it should capture little.
///
/// Throws std::out_of_range, before any cell runs, if the body would reach outside a view.
template <Executor E, int N, std::copy_constructible Body, Operand<N>... Operands>
  requires(sizeof...(Operands) > 0)
inline void sweep(const E& executor, const Space<N>& space, const Body& body, const Operands&... operands) {
  detail::require_distinct_totals(operands...);
  if (!space.has_unit_steps()) return detail::sweep_cells(executor, space, body, operands...);
  // With steps that the compiler knows, most of the checks fold away.
  Space<N> unit;
  detail::unrolled<N>([&](int axis) { unit.axes[axis] = {space[axis].first, space[axis].end}; });
  detail::sweep_cells(executor, unit, body, operands...);
}

/// Runs `body(i, j, ...)` on every cell of `space`, on threads. The body may do anything that keeps the promise.
///
/// If cells throw, one exception reaches the caller after the team has stopped; cells that follow it may have run.
template <Executor E, int N, Promise<N> P, class Body>
  requires requires(const Body& body, Place<N> at) { std::apply(body, at); }
void sweep(const E& executor, const Space<N>& space, const P& promise, const Body& body) {
  detail::run_promised(executor, space, promise, body);
}

/// Either of the above, on `Parallel{}`.
template <int N, class... Rest>
void sweep(const Space<N>& space, const Rest&... rest) {
  sweep(Parallel{}, space, rest...);
}

/// The face form: runs `body(cell)` on every cell of `grid`, in each of its directions. Cells hand values to their
/// downwind neighbours through faces, which Swell stores. The body is generic, and is called for some of a cell's
/// groups and angles at a time. It is copied, so it should capture views and numbers by value.
///
/// If cells throw, one exception reaches the caller after the team has stopped.
template <Executor E, int N, class T, int kDepth, std::copy_constructible Body, class Inflow = Vacuum,
          class Outflow = Vacuum>
void sweep(const E& executor, const Grid<N>& grid, const Faces<T, kDepth>& faces, const Body& body,
           const Boundary<Inflow, Outflow>& boundary = {}) {
  if (!detail::has_work(grid, faces)) return;
  const Share<N> all{{}, grid.extent};
  const detail::Piece<N> whole{all, all,         grid.directions.data(), 0, static_cast<int>(grid.directions.size()),
                               0,   faces.groups};
  detail::run_faces(executor, whole, faces, body, boundary);
}

template <int N, class... Rest>
void sweep(const Grid<N>& grid, const Rest&... rest) {
  sweep(Parallel{}, grid, rest...);
}

/// The graph form: runs `body(node)`, or `body(graph, node)`, on every node, with the result of the serial order. The
/// body may do anything, so long as it conflicts only with the nodes that the graph says. It is copied.
///
/// If nodes throw, one exception reaches the caller after the team has stopped.
template <detail::GraphBody Body>
void sweep(const Parallel& executor, const GraphPlan& plan, const Body& body) {
  detail::require_graph_argument<Body>(plan.graphs);
  detail::run_graph(executor, plan, body);
}

template <detail::GraphBody Body>
void sweep(const GraphPlan& plan, const Body& body) {
  sweep(Parallel{}, plan, body);
}

/// The serial order itself, which needs no plan.
template <detail::GraphBody Body>
void sweep(Reference /*executor*/, const Graph& graph, const Body& body) {
  detail::require_graph_argument<Body>(graph.graphs());
  for (int place = 0; place < graph.names(); ++place) detail::run_name(body, graph.at(place), graph.graphs());
}

}  // namespace swell
