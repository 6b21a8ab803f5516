#pragma once

#include "swell/mpi/partition.hpp"
#include "swell/swell.hpp"

namespace swell {

/// The executor for ranks, each of which runs its share on `node`. Every rank of the partition's communicator must make
/// the same call. If a cell throws on one rank, the sweep throws on all.
template <int N, Executor Node = Parallel>
struct Mpi {
  Partition<N> partition;
  Node node{};
  Kba kba{.costs = std::same_as<Node, Cuda> ? KbaCosts::of_device() : KbaCosts{}};
};
template <int N>
Mpi(Partition<N>) -> Mpi<N>;
template <int N, class Node>
Mpi(Partition<N>, Node) -> Mpi<N, Node>;
template <int N, class Node>
Mpi(Partition<N>, Node, Kba) -> Mpi<N, Node>;

/// The ranks of a node take its devices in turn.
inline Cuda device_of(const Communicator& ranks) {
  return {.device = ranks.rank_on_node() % std::max(device_count(), 1)};
}

namespace detail {

/// Ranks that share processors share them out.
template <int N, class Node>
Node node_of(const Mpi<N, Node>& mpi) {
  Node node = mpi.node;
  if constexpr (requires { node.threads; }) {
    if (node.threads == 0 && mpi.partition.communicator().size() > 1)
      node.threads = mpi.partition.communicator().threads();
  }
  return node;
}

}  // namespace detail
}  // namespace swell
