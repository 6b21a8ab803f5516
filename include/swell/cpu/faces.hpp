/// The face form on threads and lanes: the loops over a box, and the choice of what lies on the lanes.
#pragma once

#include "swell/core/piece.hpp"
#include "swell/cpu/cpu.hpp"
#include "swell/cpu/face_cell.hpp"
#include "swell/cpu/face_team.hpp"

namespace swell::detail {

template <int N, class A, int kDepth, class Body, class Edges>
class BoxKernel {
 public:
  using Value = typename A::Value;

  BoxKernel(const Piece<N>& piece, const Faces<typename A::Element, kDepth>& faces, const FacePlan& plan,
            const Body& body, const Edges& boundary)
      : piece_(piece),
        faces_(faces),
        pass_steps_(plan.pass_steps),
        lead_(plan.lead),
        body_(body),
        boundary_(boundary) {}

  [[gnu::flatten]] static void run(const void* kernel, const Box& box) {
    const auto& self = *static_cast<const BoxKernel*>(kernel);
    const Body body = self.body_;  // A copy, which no store to a face can change.
    self.run_box(body, box);
  }

 private:
  using Cell = LaneCell<N, A, kDepth>;

  /// The cell so many steps from the first of its direction, with the faces of one in the box.
  [[nodiscard]] Cell cell_at(const Box& box, const Place<N>& steps, const Place<N>& owner) const {
    const long k_stride = pass_steps_ * A::kParts;
    Cell cell{{{}, 0, piece_.first_sweep + box.sweep, box.direction},
              {piece_.first_group + box.block * A::kGroups, faces_.groups, faces_.angles},
              box.steps,
              {{}, {}, k_stride, k_stride * faces_.size},
              0};
    piece_.place(cell, steps);
    unrolled<N>([&](int axis) {
      std::byte* face = box.faces[axis];
      unrolled<N>([&](int other) {
        if (other != axis) face += (owner[other] - box.begin[other]) * box.strides[axis][other];
      });
      cell.faces.faces[axis] = reinterpret_cast<Value*>(face);
      cell.faces.layer[axis] = static_cast<int>((steps[axis] + kDepth) % kDepth);
    });
    return cell;
  }

  [[nodiscard]] long index_of(const Box& box, const Place<N>& steps) const { return cell_at(box, steps, steps).index; }

  /// After the last row of a box, the first of the box that is likely to follow.
  static Place<N> next_row(const Box& box, Place<N> steps) {
    for (int axis = N - 2; axis >= 0; --axis) {
      if (++steps[axis] < box.end[axis]) return steps;
      steps[axis] = box.begin[axis];
    }
    constexpr int kAxis = std::min(N - 1, 2);
    steps[kAxis] = box.end[kAxis];
    return steps;
  }

  template <int kAxis>
  [[gnu::noinline, gnu::flatten]] void enter(const Box& box, Place<N> steps) const {
    const Place<N> owner = steps;
    for (steps[kAxis] = -kDepth; steps[kAxis] < 0; ++steps[kAxis])
      flow_in(boundary_, cell_at(box, steps, owner), kAxis, faces_.size);
  }

  template <int kAxis>
  [[gnu::noinline, gnu::flatten]] void leave(const Box& box, Place<N> steps) const {
    flow_out(boundary_, cell_at(box, steps, steps), kAxis);
  }

  void run_row(const Body& body, const Box& box, const Place<N>& steps, long end) const {
    constexpr int kLast = N - 1;
    Cell cell = cell_at(box, steps, steps);
    const int step = box.direction.step(kLast);
    const long length = end - steps[kLast], lead = std::min(length, lead_);
    const long to_next_row = index_of(box, next_row(box, steps)) - cell.index + (lead - length) * step;
    for (long left = length; left > 0; --left) {
      cell.ahead = left > lead ? lead * step : to_next_row;
      body(std::as_const(cell));
      cell.at[kLast] += step;
      cell.index += step;
      unrolled<kLast>([&](int axis) {
        auto*& face = cell.faces.faces[axis];
        face = reinterpret_cast<Value*>(reinterpret_cast<std::byte*>(face) + box.strides[axis][kLast]);
      });
      cell.faces.layer[kLast] = (cell.faces.layer[kLast] + 1) % kDepth;
    }
  }

  template <int kAxis = 0>
  void run_box(const Body& body, const Box& box, Place<N> steps = {}) const {
    if constexpr (kAxis + 1 < N) {
      for (steps[kAxis] = box.begin[kAxis]; steps[kAxis] < box.end[kAxis]; ++steps[kAxis])
        run_box<kAxis + 1>(body, box, steps);
    } else {
      const auto along_row = [&](const auto& visit) {
        for (steps[kAxis] = box.begin[kAxis]; steps[kAxis] < box.end[kAxis]; ++steps[kAxis]) visit();
      };
      const auto on_outer_axes = [](const auto& visit) {
        [&]<int... k>(std::integer_sequence<int, k...>) {
          (visit(std::integral_constant<int, k>()), ...);
        }(std::make_integer_sequence<int, N - 1>());
      };
      on_outer_axes([&](auto axis) {
        if (steps[axis] == 0) along_row([&] { enter<axis>(box, steps); });
      });
      steps[kAxis] = box.begin[kAxis];
      if (steps[kAxis] == 0) enter<kAxis>(box, steps);
      run_row(body, box, steps, box.end[kAxis]);
      const Place<N>& extent = piece_.cells.extent;
      on_outer_axes([&](auto axis) {
        if (flows_out(boundary_, axis) && steps[axis] + kDepth >= extent[axis])
          along_row([&] { leave<axis>(box, steps); });
      });
      if (!flows_out(boundary_, kAxis)) return;
      // The ring still holds what the last cells left.
      for (steps[kAxis] = std::max(extent[kAxis] - kDepth, box.begin[kAxis]); steps[kAxis] < box.end[kAxis];
           ++steps[kAxis])
        leave<kAxis>(box, steps);
    }
  }

  Piece<N> piece_;
  Faces<typename A::Element, kDepth> faces_;
  long pass_steps_, lead_;
  Body body_;
  Edges boundary_;
};

template <class A, int N, class T, int kDepth, class Body, class Edges>
void run_arranged(const Cpu& cpu, const Piece<N>& piece, const Faces<T, kDepth>& faces, const Body& body,
                  const Edges& boundary) {
  constexpr long kUnknownCost = 16;
  FaceShape shape{.rank = N,
                  .directions = piece.sweeps,
                  .blocks = divide_up(piece.groups, A::kGroups),
                  .steps = divide_up(faces.angles, A::kAngles),
                  .step_bytes = size_product({kDepth, faces.size, A::kParts, sizeof(typename A::Value)}),
                  .step_cycles = static_cast<double>(A::kParts * (cpu.cost > 0 ? cpu.cost : kUnknownCost)) / 2};
  std::ranges::copy(piece.cells.extent, shape.extent.begin());
  FaceTeam team(shape, std::span(piece.directions, piece.sweeps), cpu);
  using Kernel = BoxKernel<N, A, kDepth, Body, Edges>;
  const Kernel kernel(piece, faces, team.plan(), body, boundary);
  on_team(team.size(), [&] { team.work(Kernel::run, &kernel); });
  team.finish();
}

template <int N, class T, int kDepth>
void run_faces(const Cpu& cpu, const Piece<N>& piece, const Faces<T, kDepth>& faces, const auto& body,
               const auto& boundary) {
  if constexpr (Element<T>) {
    const Packing packing(faces);
    if (packing.lanes == Across::kGroups) {
      return run_arranged<Arrangement<T, Across::kGroups, Packing::kLineBytes / kVectorBytes>>(cpu, piece, faces, body,
                                                                                               boundary);
    }
    if (packing.lanes == Across::kAngles && packing.block > 1) {
      return run_arranged<Arrangement<T, Across::kAngles, Packing::kSideBySide>>(cpu, piece, faces, body, boundary);
    }
    if (packing.lanes == Across::kAngles) {
      return run_arranged<Arrangement<T, Across::kAngles, 1>>(cpu, piece, faces, body, boundary);
    }
  }
  run_arranged<Arrangement<T, Across::kNone, 1>>(cpu, piece, faces, body, boundary);
}

}  // namespace swell::detail
