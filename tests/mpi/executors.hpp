/// The MPI executor for the common suite, which tests/library/executors.hpp includes.
#pragma once

#include <swell/mpi.hpp>

namespace swell::test {

inline const Communicator& world() {
  static const Communicator ranks = communicator(MPI_COMM_WORLD);
  return ranks;
}

enum class Split { kChosen, kEveryAxis, kFirstAxis, kLastAxis };

struct OnRanks {
  Parallel node;
  Split split;
  Kba kba;

  template <int N>
  [[nodiscard]] Partition<N> partition(const Place<N>& extent) const {
    Place<N> ranks{};
    if (split == Split::kFirstAxis) ranks.front() = world().size();
    if (split == Split::kLastAxis) ranks.back() = world().size();
    return {world(), extent, ranks};
  }
};

inline std::vector<OnRanks> executors() {
  return {{nodes()[0], Split::kChosen, {}},
          {nodes()[1], Split::kEveryAxis, {.slabs = 2, .stage_groups = 1}},
          {nodes()[0], Split::kFirstAxis, {.slabs = 3}},
          {nodes()[0], Split::kLastAxis, {.slabs = 2, .overlaps = false}}};
}

inline std::vector<OnRanks> cell_executors() { return executors(); }

inline OnRanks with_another_team(OnRanks on) {
  on.node = with_another_team(on.node);
  // A GPU's passes, and so its sums across angles, depend on the size of a stage.
  if (!std::same_as<Parallel, Cuda>) on.split = Split::kChosen, on.kba = {};
  return on;
}

template <class T>
auto place(const OnRanks& on, std::span<T> host) {
  return place(on.node, host);
}

template <int N>
OnGrid<N, Mpi<N>> on_grid(const OnRanks& on, const Grid<N>& grid, const auto& faces) {
  const Partition<N> partition =
      on.split == Split::kChosen ? Partition<N>(world(), grid, faces) : on.partition<N>(grid.extent);
  return {{partition, on.node, on.kba}, partition.share()};
}

template <class T>
std::vector<T> merged(const OnRanks& /*on*/, std::vector<T> values) {
  MPI_Allreduce(MPI_IN_PLACE, values.data(), static_cast<int>(values.size() * sizeof(T)), MPI_BYTE, MPI_BOR,
                MPI_COMM_WORLD);
  return values;
}

/// Other operands go to the ranks as they are.
template <int N, class Operand>
struct Scattered {
  Operand operand;

  Scattered(const Partition<N>& /*partition*/, const Operand& given) : operand(given) {}
  void collect(const OnRanks& /*on*/) const {}
};

/// A rank gets only its share of a view, and an empty halo.
template <int N, class T, class Layout>
  requires(Layout::stride(0, N) != 0 && Layout::stride(N - 1, N) != 0)
struct Scattered<N, View<T, N, Layout>> {
  static constexpr long kHalo = 5;
  using Value = std::remove_const_t<T>;

  View<T, N, Layout> view;
  Share<N> all;
  Distributed<Value, N> array;
  Variable<Value, N> operand = array[0];

  Scattered(const Partition<N>& partition, const View<T, N, Layout>& given)
      : view(given), all(detail::share_of<N>(partition.whole())), array(partition, kHalo) {
    for_each_cell(world(), array.share(), [&](const Place<N>& at) { operand(at) = std::apply(view, at); });
  }

  void collect(const OnRanks& on) const {
    std::vector<Value> values = operand.gather();
    values.resize(all.cells());
    values = merged(on, values);
    if constexpr (!std::is_const_v<T>) {
      for (long k = 0; k < all.cells(); ++k) std::apply(view, all.place_of(k)) = values[k];
    }
  }
};

/// The first operand gives the extents.
template <int N, class First, class... Operand>
void sweep(const OnRanks& on, const Space<N>& space, const auto& body, const First& first, const Operand&... operands) {
  if constexpr (requires { first.extent(0); }) {
    Place<N> extent{};
    for (int axis = 0; axis < N; ++axis) extent[axis] = first.extent(axis);
    const Mpi<N> mpi{on.partition<N>(extent), on.node, on.kba};
    [&](const auto&... scattered) {
      swell::sweep(mpi, space, body, scattered.operand...);
      (scattered.collect(on), ...);
    }(Scattered<N, First>(mpi.partition, first), Scattered<N, Operand>(mpi.partition, operands)...);
  } else {
    throw std::logic_error("a body that captures its views cannot run across ranks");
  }
}

}  // namespace swell::test
