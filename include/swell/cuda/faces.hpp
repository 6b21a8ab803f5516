/// The kernel of the face form. swell/plan/column_plan.hpp has the picture.
#pragma once

#include "swell/core/piece.hpp"
#include "swell/cuda/face_cell.hpp"

namespace swell::detail {

template <int N, class T, int kDepth, class Body, class Edges>
struct FaceLaunch {
  ColumnPlan plan;
  Body body;
  Edges boundary;
  Piece<N> piece;
  long* next_ticket;
  long* ended;     ///< By pass and block of groups: how many of its tiles have.
  long* progress;  ///< By pass, block of groups and tile: the steps that all its threads have done.
  T* stored;
};

/// One thread's part in one tile.
template <int N, class T, int kDepth, class Body, class Edges>
class Column {
 public:
  using Launch = FaceLaunch<N, T, kDepth, Body, Edges>;

  __device__ Column(const Launch& launch, long ticket)
      : launch_(launch),
        plan_(launch.plan),
        block_(ticket % plan_.group_blocks),
        pass_(ticket / plan_.group_blocks / plan_.tile_count()),
        sweep_(static_cast<int>(pass_ / plan_.passes_per_direction)),
        direction_(launch.piece.directions[sweep_]),
        lane_(static_cast<int>(threadIdx.x) % plan_.lanes()) {
    const int column = static_cast<int>(threadIdx.x) / plan_.lanes();
    own_[0] = column / plan_.tile[1], own_[1] = column % plan_.tile[1];
    find_tile(ticket / plan_.group_blocks % plan_.tile_count());
    unrolled<2>([&](int axis) {
      // Tiles lie at the same places in every direction, so the short one may come first.
      const long extent = axis < kTiled ? plan_.extent[axis] : 1, first = place_[axis] * plan_.tile[axis];
      size_[axis] = static_cast<int>(min(extent - first, static_cast<long>(plan_.tile[axis])));
      corner_[axis] = direction_.step(axis) > 0 ? first : extent - first - size_[axis];
    });
    stored_ =
        launch.stored + (pass_ % ColumnPlan::kPassesInFlight * plan_.group_blocks + block_) * plan_.stored[3] + lane_;
  }

  __device__ void run() const {
    const long group = block_ * plan_.group_lanes + lane_ / plan_.angle_lanes;
    const bool has_column = own_[0] < size_[0] && own_[1] < size_[1] && group < plan_.groups;
    const long steps = plan_.column_cells + size_[0] + size_[1] - 2;
    long seen[4] = {};
    for (long first = 0; first < steps; first += plan_.publish_steps) {
      const long end = min(first + plan_.publish_steps, steps);
      if (threadIdx.x == 0) await_upwind(end, seen);
      __syncthreads();
      for (long step = first; step < end; ++step) {
        const long along = step - own_[0] - own_[1];
        if (has_column && along >= 0 && along < plan_.column_cells) run_cell(along, launch_.piece.first_group + group);
        __syncthreads();
      }
      if (threadIdx.x == 0) publish(progress_of(pass_, 0, 0), end == steps ? kDone : end);
    }
    // Release, as in publish(): the next user of this pass's storage comes after every tile's use of it.
    if (threadIdx.x == 0)
      Counter(launch_.ended[pass_ * plan_.group_blocks + block_]).fetch_add(1, ::cuda::memory_order_release);
  }

 private:
  using Cell = ThreadCell<N, T, kDepth>;
  static constexpr int kTiled = N < 3 ? N - 1 : 2;
  static constexpr long kDone = 1L << 61;

  /// Tiles are numbered by diagonal.
  __device__ void find_tile(long number) {
    long diagonal = 0, least = 0;
    for (;; ++diagonal) {
      least = max(diagonal - plan_.tiles[1] + 1, 0L);
      const long count = min(diagonal, plan_.tiles[0] - 1) - least + 1;
      if (number < count) break;
      number -= count;
    }
    order_[0] = least + number, order_[1] = diagonal - order_[0];
    unrolled<2>([&](int axis) {
      place_[axis] = direction_.step(axis) > 0 ? order_[axis] : plan_.tiles[axis] - 1 - order_[axis];
    });
  }

  [[nodiscard]] __device__ long* progress_of(long pass, int back_0, int back_1) const {
    const long row = place_[0] - back_0 * direction_.step(0), column = place_[1] - back_1 * direction_.step(1);
    return launch_.progress + ((pass * plan_.group_blocks + block_) * plan_.tiles[0] + row) * plan_.tiles[1] + column;
  }

  /// Until the steps up to `end` may run. The last column of a tile upwind is a tile's width behind its first.
  __device__ void await_upwind(long end, long (&seen)[4]) const {
    if (order_[0] > 0) await(progress_of(pass_, 1, 0), end + plan_.tile[0], seen[0]);
    if (order_[1] > 0) await(progress_of(pass_, 0, 1), end + plan_.tile[1], seen[1]);
    if (pass_ == 0) return;
    const bool goes_same_way = launch_.piece.directions[(pass_ - 1) / plan_.passes_per_direction] == direction_;
    await(progress_of(pass_ - 1, 0, 0), goes_same_way ? end : kDone, seen[2]);
    if (pass_ < ColumnPlan::kPassesInFlight || plan_.stored[3] == 0) return;
    await(&launch_.ended[(pass_ - ColumnPlan::kPassesInFlight) * plan_.group_blocks + block_], plan_.tile_count(),
          seen[3]);
  }

  /// Where the face of a line through the grid waits in global memory.
  [[nodiscard]] __device__ T* stored_line(const Place<N>& steps, int axis) const {
    long line = 0;
    unrolled<N>([&](int other) { line = other == axis ? line : line * plan_.extent[other] + steps[other]; });
    return stored_ + plan_.stored[axis] + line * plan_.face_values * plan_.lanes();
  }

  /// A line stays in one slot of shared memory while it crosses the tile, and the slots are used in turn.
  [[nodiscard]] __device__ ThreadFace<T> face_of(const Place<N>& steps, long along, int axis) const {
    const auto layer = static_cast<int>(steps[axis] % kDepth);
    if (N == 4 && axis == 2) return {stored_line(steps, axis), plan_.lanes(), layer};
    const auto slot = [&](int k) {
      return k == axis && k < kTiled ? static_cast<int>(along) & (plan_.tile[k] - 1) : own_[k];
    };
    T* const all = reinterpret_cast<T*>(swell_shared) + min(axis, kTiled) * plan_.face_values * plan_.threads();
    return {all + (slot(0) * plan_.tile[1] + slot(1)) * plan_.lanes() + lane_, plan_.threads(), layer};
  }

  __device__ void enter(Cell ghost, Place<N> steps, int axis) const {
    for (int layer = 0; layer < kDepth; ++layer) {
      steps[axis] = layer - kDepth;
      launch_.piece.place(ghost, steps);
      ghost.faces[axis].layer = layer;
      flow_in(launch_.boundary, ghost, axis, plan_.size);
    }
  }

  __device__ void copy_face(const T* from, int from_stride, T* to, int to_stride) const {
    for (int k = 0; k < plan_.face_values; ++k) to[k * to_stride] = from[k * from_stride];
  }

  __device__ void run_cell(long along, long group) const {
    Place<N> steps;
    unrolled<kTiled>([&](int axis) { steps[axis] = corner_[axis] + own_[axis]; });
    steps[N - 1] = N == 4 ? along % plan_.extent[3] : along;
    if constexpr (N == 4) steps[2] = along / plan_.extent[3];
    const long first_step = pass_ % plan_.passes_per_direction * plan_.pass_steps;
    Cell cell{{{}, 0, launch_.piece.first_sweep + sweep_, direction_},
              plan_,
              group,
              first_step * plan_.angle_lanes + lane_ % plan_.angle_lanes,
              static_cast<int>(min(plan_.steps - first_step, plan_.pass_steps)),
              pass_ == 0 && launch_.piece.first_sweep == 0,
              {}};
    launch_.piece.place(cell, steps);
    unrolled<N>([&](int axis) { cell.faces[axis] = face_of(steps, along, axis); });
    unrolled<N>([&](int axis) {
      if (steps[axis] == 0) {
        enter(cell, steps, axis);
      } else if (axis < kTiled && own_[axis % 2] == 0) {
        copy_face(stored_line(steps, axis), plan_.lanes(), cell.faces[axis].first, plan_.threads());
      }
    });
    launch_.body(std::as_const(cell));
    unrolled<N>([&](int axis) {
      if (steps[axis] + kDepth >= plan_.extent[axis]) flow_out(launch_.boundary, cell, axis);
      if (axis < kTiled && own_[axis % 2] + 1 == size_[axis % 2] && steps[axis] + 1 < plan_.extent[axis]) {
        copy_face(cell.faces[axis].first, plan_.threads(), stored_line(steps, axis), plan_.lanes());
      }
    });
  }

  const Launch& launch_;
  const ColumnPlan& plan_;
  long block_, pass_;
  int sweep_;
  Direction direction_;
  int lane_;
  /// On the two axes: the thread's place in the tile, and the tile's size; its number along the direction and along the
  /// grid; and the steps from the direction's first cell to its own.
  int own_[2], size_[2];
  long order_[2], place_[2], corner_[2];
  T* stored_;
};

template <int N, class T, int kDepth, class Body, class Edges>
__global__ void __launch_bounds__(256)
    sweep_columns(const __grid_constant__ FaceLaunch<N, T, kDepth, Body, Edges> launch) {
  for (long ticket = 0; (ticket = take_ticket(launch.next_ticket)) < launch.plan.tickets();) {
    Column<N, T, kDepth, Body, Edges>(launch, ticket).run();
  }
}

template <int N, class T, int kDepth, class Body, class Edges>
void run_faces(const Cuda& cuda, Piece<N> piece, const Faces<T, kDepth>& faces, const Body& body,
               const Edges& boundary) {
  static_assert(alignof(T) <= 16, "swell: shared memory is not aligned for this face");
  ColumnShape shape{N, {1, 1, 1, 1}, piece.sweeps, faces.angles, faces.size, kDepth, sizeof(T), Packing(faces)};
  const Span blocks = cuda.part_of(shape.packing.blocks());
  const Span groups = overlap(Span{blocks.begin * shape.packing.block, blocks.end * shape.packing.block},
                              {piece.first_group, piece.first_group + piece.groups});
  if (groups.size() <= 0) return;
  piece.first_group = groups.begin, shape.packing.groups = piece.groups = groups.size();
  std::ranges::copy(piece.cells.extent, shape.extent.begin());
  const ColumnPlan plan = make_plan(shape, tuning_for(cuda));
  const Resident directions(cuda, std::span(piece.directions, piece.sweeps));
  piece.directions = directions.data();
  const long series = plan.passes * plan.group_blocks;
  const DeviceBuffer counters(cuda, size_product({1 + series + plan.tickets(), sizeof(long)}));
  const DeviceBuffer stored(cuda, size_product({std::min<long>(plan.passes, ColumnPlan::kPassesInFlight),
                                                plan.group_blocks, plan.stored[3], sizeof(T)}));
  counters.zero();
  long* const first = reinterpret_cast<long*>(counters.data());
  launch(cuda, sweep_columns<N, T, kDepth, Body, Edges>,
         {plan, body, boundary, piece, first, first + 1, first + 1 + series, reinterpret_cast<T*>(stored.data())},
         plan.tickets(), plan.threads(), plan.shared_bytes);
}

}  // namespace swell::detail
