// The cell form for C. A call for each cell would cost more than most cells, so the body gets runs of them.
#include "c/status.hpp"
#include "swell/cpu/cpu.hpp"

namespace swell::c {
namespace {

template <int N>
struct RunCaller {
  Space<N> space;
  swell_cells cells;
  void* context;

  [[nodiscard]] Place<N> indices_of(Place<N> place) const {
    for (int axis = 0; axis < N; ++axis) place[axis] = space[axis][place[axis]];
    return place;
  }

  void along_row(const Place<N>& place, long count) const {
    Place<N> step{};
    step[N - 1] = space[N - 1].step;
    if (count > 0) cells(context, indices_of(place).data(), step.data(), count);
  }

  // With `in_diagonals`, a run has a cell of each of some rows, so that the processor overlaps their recurrences.
  void run(const swell_block& block, const Shape& shape, bool in_diagonals) const {
    constexpr long kRows = 2 * SWELL_DIAGONAL_ROWS;  // A call costs as much as several cells.
    const long skew = shape.row_skew, columns = shape.extent[N - 1];
    Place<N> place{}, step{};
    std::copy_n(block.outer, N - 2, place.begin());
    step[N - 2] = space[N - 2].step, step[N - 1] = -skew * space[N - 1].step;
    for (long row = 0; row < block.rows; row += in_diagonals ? kRows : 1) {
      const long rows = in_diagonals ? std::min(kRows, block.rows - row) : 1;
      const Span steps =
          overlap(shifted({block.column, block.column + block.steps}, -skew * row), {0, columns + skew * (rows - 1)});
      place[N - 2] = block.row + row, place[N - 1] = steps.begin;
      if (!in_diagonals) along_row(place, steps.size());
      Place<N> at = indices_of(place);
      for (long column = steps.begin; in_diagonals && column < steps.end; ++column) {
        const long first = swell_first_row(column, columns, skew), end = swell_end_row(column, rows, skew);
        at[N - 2] = space[N - 2][place[N - 2] + first], at[N - 1] = space[N - 1][column - skew * first];
        if (end > first) cells(context, at.data(), step.data(), end - first);
      }
    }
  }

  template <int kAxis = 0>
  void run_in_order(const Place<N>& extent, Place<N> place = {}) const {
    if constexpr (kAxis + 1 == N) {
      along_row(place, extent[kAxis]);
    } else {
      for (; place[kAxis] < extent[kAxis]; ++place[kAxis]) run_in_order<kAxis + 1>(extent, place);
    }
  }
};

template <int N>
void sweep_runs(const swell_axis* axes, std::span<const int> given, long cost, swell_cells cells, void* context) {
  RunCaller<N> caller{{}, cells, context};
  for (int axis = 0; axis < N; ++axis) caller.space.axes[axis] = {axes[axis].first, axes[axis].end, axes[axis].step};
  std::vector<Distance> distances = given.empty() ? detail::distances_of<N>(upwind) : std::vector<Distance>();
  for (Offset<N> distance{}; !given.empty(); given = given.subspan(N)) {
    std::copy_n(given.begin(), N, distance.begin());
    distances.push_back(detail::distances_of(Distances<N>{distance})[0]);
  }
  const Place<N> extent = caller.space.extent();
  if (std::ranges::min(extent) == 0) return;
  if (detail::worth_planning<N>(extent, cost, cost)) {
    Shape shape = detail::shape_of<N>(extent, cost, cost);
    fit_to_dependences(shape, distances);
    const bool in_diagonals = std::exchange(shape.order, SWELL_ROW_MAJOR) == SWELL_DIAGONAL;
    if (detail::run_team<N>({}, shape, nullptr, 0,
                            [&](const swell_block& block) { caller.run(block, shape, in_diagonals); }))
      return;
  }
  caller.run_in_order(extent);
}

}  // namespace
}  // namespace swell::c

int swell_sweep_cells(int rank, const swell_axis* axes, int distance_count, const int* distances, long cost,
                      swell_cells cells, void* context) {
  using namespace swell::c;
  return status_of([&] {
    constexpr long kTypicalCost = 16;
    require(rank >= 2 && rank <= SWELL_MAX_RANK, "a nest has 2 to 4 loops");
    require(distance_count >= 0 && cost >= 0, "a count or a cost is negative");
    require(axes && cells && (distances || distance_count == 0), "a pointer is null");
    const auto sweep = rank == 2 ? sweep_runs<2> : rank == 3 ? sweep_runs<3> : sweep_runs<4>;
    sweep(axes, {distances, static_cast<std::size_t>(distance_count) * rank}, cost > 0 ? cost : kTypicalCost, cells,
          context);
  });
}
