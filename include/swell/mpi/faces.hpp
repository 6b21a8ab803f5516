/// The face form across ranks. swell/plan/kba_plan.hpp has the picture.
#pragma once

#include "swell/mpi/executor.hpp"
#include "swell/mpi/stages.hpp"

namespace swell {
namespace detail {

/// The boundary of one stage: the user's at the sides of the grid, and posts elsewhere.
template <int N, class T, int kDepth, class Edges>
struct Relay {
  using Posted = Field<T, Per::kGroupAndAngle>;

  Edges boundary;
  Place<N> grid;
  Share<N> cells;
  long size;
  Posted posts[N];
  bool enters[N], leaves[N];

  /// The layers of a line form a ring, so those that a thin stage does not overwrite pass through it.
  [[nodiscard]] SWELL_ANYWHERE Posted post_of(const Site<N>& site, int axis) const {
    long line = 0;
    unrolled<N>([&](int other) {
      if (other != axis) line = line * cells.extent[other] + site.at[other] - cells.first[other];
    });
    return posts[axis].from((line * kDepth + (site.at[axis] + kDepth) % kDepth) * size);
  }

  SWELL_ANYWHERE void store(const auto& cell, int axis) const {
    const Posted post = post_of(cell, axis);
    for (long k = 0; k < size; ++k) cell.each([&](const auto& point) { point.set(post, k, point.face(axis, k)); });
  }
};

template <int N, class T, int kDepth, class Edges>
SWELL_ANYWHERE void flow_in(const Relay<N, T, kDepth, Edges>& relay, const auto& ghost, int axis, long size) {
  if (relay.enters[axis]) {
    const auto post = relay.post_of(ghost, axis);
    for (long k = 0; k < size; ++k) ghost.each([&](const auto& point) { point.face(axis, k) = point.get(post, k); });
  } else {
    flow_in(relay.boundary, ghost, axis, size);
    if (kDepth > 1 && relay.leaves[axis]) relay.store(ghost, axis);
  }
}

template <int N, class T, int kDepth, class Edges>
SWELL_ANYWHERE void flow_out(const Relay<N, T, kDepth, Edges>& relay, const auto& cell, int axis) {
  if (relay.leaves[axis]) relay.store(cell, axis);
  const long to_end = cell.direction.step(axis) > 0 ? relay.grid[axis] - 1 - cell.at[axis] : cell.at[axis];
  if (to_end < kDepth) flow_out(relay.boundary, cell, axis);
}

template <int N, class T, int kDepth, class Edges>
constexpr bool flows_out(const Relay<N, T, kDepth, Edges>& relay, int axis) {
  return relay.leaves[axis] || flows_out(relay.boundary, axis);
}

/// Where a node's executor finds the posts: on the host, where they are.
template <class Node>
struct PostOffice {
  static std::byte* open(const Node& /*node*/, const Post& post, int /*axis*/) { return post.bytes.data(); }
  static void close(const Post& /*post*/, int /*axis*/) {}
};

template <>
struct PostOffice<Cuda> {
  std::array<DeviceBuffer, SWELL_MAX_RANK> copies;

  std::byte* open(const Cuda& cuda, const Post& post, int axis) {
    if (post.capacity > 0 && !copies[axis].data()) copies[axis] = DeviceBuffer(cuda, post.capacity);
    if (post.was_received) copies[axis].upload(post.bytes.data(), {0, std::ssize(post.bytes)});
    return copies[axis].data();
  }
  void close(const Post& post, int axis) const {
    if (post.will_be_sent) copies[axis].download(post.bytes.data(), {0, std::ssize(post.bytes)});
  }
};

}  // namespace detail

/// `cell.at` is a cell's place in the whole grid, and `cell.index` its number in the rank's share.
template <int N, class Node, class T, int kDepth, std::copy_constructible Body, class Inflow = Vacuum,
          class Outflow = Vacuum>
void sweep(const Mpi<N, Node>& mpi, const Grid<N>& grid, const Faces<T, kDepth>& faces, const Body& body,
           const Boundary<Inflow, Outflow>& boundary = {}) {
  const Partition<N>& partition = mpi.partition;
  if (detail::padded(grid.extent) != partition.extent())
    throw std::invalid_argument("swell: the partition is of another grid");
  if (!detail::has_work(grid, faces)) return;
  const KbaPlan plan =
      make_plan(KbaShape(grid, faces), partition.ranks(), detail::with_threads(mpi.kba, partition.communicator()));
  const Node node = detail::node_of(mpi);
  const Packing packing(faces);
  detail::PostOffice<Node> office;
  detail::run_stages(partition, plan, grid.directions, mpi.kba.overlaps, [&](const detail::KbaStage& stage) {
    const long first_group = stage.blocks.begin * packing.block;
    const detail::Piece<N> piece{detail::share_of<N>(stage.cells),
                                 partition.share(),
                                 &grid.directions[stage.sweeps.begin],
                                 static_cast<int>(stage.sweeps.begin),
                                 static_cast<int>(stage.sweeps.size()),
                                 first_group,
                                 std::min(stage.blocks.end * packing.block, faces.groups) - first_group};
    detail::Relay<N, T, kDepth, Boundary<Inflow, Outflow>> relay{boundary, grid.extent, piece.cells, faces.size,
                                                                 {},       {},          {}};
    for (int axis = 0; axis < N; ++axis) {
      const detail::Post& post = stage.posts[axis];
      relay.enters[axis] = post.enters, relay.leaves[axis] = post.leaves;
      if (post.bytes.empty()) continue;
      const long rows = piece.cells.cells() / piece.cells.extent[axis] * kDepth * faces.size;
      auto& field = relay.posts[axis];
      field = packed<Per::kGroupAndAngle>(packing, rows, reinterpret_cast<T*>(office.open(node, post, axis)));
      field.data -= stage.blocks.begin * field.block_stride;
    }
    detail::run_faces(node, piece, faces, body, relay);
    for (int axis = 0; axis < N; ++axis) office.close(stage.posts[axis], axis);
  });
}

}  // namespace swell
