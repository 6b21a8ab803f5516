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

template <int kBlock, class Plan>
void sweep_block(const Plan& plan, const MeshSweep& data) {
  if constexpr (kBlock > 1) {
    if (data.block < kBlock) return sweep_block<kBlock / 2>(plan, data);
  }
  const auto body = [data](int graph, int cell) {
    constexpr int kWidth = std::min(kBlock, kVectorBytes / 8);
    for (int lane = 0; lane < kBlock; lane += kWidth)
      TetSolve<typename Groups<kWidth>::Type, kBlock>(data, graph, cell, lane).run();
  };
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
