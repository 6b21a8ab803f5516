#include "swell/swell.hpp"
#include "transport/mesh_kernel.hpp"

namespace swell::transport {
namespace {

template <int kWidth>
struct Groups {
  using Type [[gnu::vector_size(8 * kWidth)]] = double;
};
template <>
struct Groups<1> {
  using Type = double;
};

template <int kBlock>
struct TetBody {
  MeshSweep data;

  void operator()(int graph, int cell) const {
    constexpr int kWidth = std::min(kBlock, kVectorBytes / 8);
    for (int lane = 0; lane < kBlock; lane += kWidth)
      TetSolve<typename Groups<kWidth>::Type, kBlock>(data, graph, cell, lane).run();
  }

  void prefetch(int graph, int cell, Fetch fetch) const {
    const int slot = data.slots[cell];
    const Tet& tet = data.cells[slot - 1];
    if (fetch.is_second) {
      for (const int neighbour : tet.neighbours) fetch(&std::as_const(*data.angular_at(neighbour, graph)), 4L * kBlock);
      return;
    }
    const long first = 4L * (slot - 1) * data.moments * kBlock;
    fetch(&tet), fetch(data.angular_at(slot, graph), 4L * kBlock);
    fetch(data.source + first, 4L * kBlock), fetch(data.flux + first, 4L * kBlock);
  }
};

template <int kBlock, class Plan>
void sweep_block(const Plan& plan, const MeshSweep& data) {
  if constexpr (kBlock > 1) {
    if (data.block < kBlock) return sweep_block<kBlock / 2>(plan, data);
  }
  const TetBody<kBlock> body{data};
  if constexpr (std::same_as<Plan, RankPlan>) {
    sweep(plan, body,
          [&](int graph, int cell) { return std::span(data.angular_at(data.slots[cell], graph), 4UL * kBlock); });
  } else {
    sweep(plan, body);
  }
}

}  // namespace

template <int kBytes, class Plan>
void sweep_mesh_variant(const Plan& plan, const MeshSweep& data) {
  sweep_block<kWidestBlock>(plan, data);
}

template void sweep_mesh_variant<kVectorBytes>(const GraphPlan&, const MeshSweep&);
template void sweep_mesh_variant<kVectorBytes>(const RankPlan&, const MeshSweep&);

}  // namespace swell::transport
