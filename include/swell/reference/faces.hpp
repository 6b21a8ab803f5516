/// The face form as its serial loops: directions, groups, cells, angles. Every face of the grid has its own storage.
#pragma once

#include <vector>

#include "swell/core/field.hpp"
#include "swell/core/piece.hpp"
#include "swell/reference/reference.hpp"

namespace swell::detail {

template <int N, class T, int kDepth>
struct SerialPoint {
  const Site<N>& cell;
  long group_index, angle_index;
  /// The values of this angle on each axis: the nearest cell's first, `size` for each.
  std::array<T*, N> lines;
  long size, angles;

  [[nodiscard]] constexpr long group() const { return group_index; }
  [[nodiscard]] constexpr long angle() const { return angle_index; }
  [[nodiscard]] constexpr T& face(int axis, long k = 0) const { return lines[axis][(kDepth - 1) * size + k]; }
  [[nodiscard]] constexpr T upwind(int axis, int distance, long k = 0) const {
    return lines[axis][(distance - 1) * size + k];
  }
  [[nodiscard]] constexpr auto get(const auto& field, long row = 0) const {
    return field(row, group_index, angle_index);
  }
  constexpr void set(const auto& field, long row, const auto& value) const {
    require_own_element(field, angles);
    field(row, group_index, angle_index) = value;
  }
  constexpr void add(const auto& field, long row, const auto& value) const { field(row, group_index) += value; }
};

template <int N, class T, int kDepth>
struct SerialCell : Site<N> {
  using Element = T;
  using Point = SerialPoint<N, T, kDepth>;

  const Faces<T, kDepth>& faces;
  long group;
  std::array<T*, N> lines;

  [[nodiscard]] constexpr Point point(long angle) const {
    Point made{*this, group, angle, lines, faces.size, faces.angles};
    for (T*& line : made.lines) line += angle * kDepth * faces.size;
    return made;
  }

  constexpr void each(const auto& body) const {
    for (long angle = 0; angle < faces.angles; ++angle) body(point(angle));
  }

  constexpr void sum(const auto& field, long row, const auto& body) const {
    each([&](const Point& point) { field(row, group) += body(point); });
  }

  constexpr void transform(const auto& in, const auto& out, const auto& body) const {
    transform_points(*this, T{}, in, out, body);
  }

  constexpr void prefetch(const auto& /*field*/, long /*count*/ = 1) const {}

  constexpr void clear(const auto& field, long count = 1) const {
    for (long m = 0; m < count && this->sweep == 0; ++m) field(this->index * count + m, group) = {};
  }
};

template <int N, class T, int kDepth>
class SerialFaces {
 public:
  SerialFaces(const Piece<N>& piece, const Faces<T, kDepth>& faces)
      : piece_(piece),
        extent_(piece.cells.extent),
        faces_(faces),
        line_size_(size_product({faces.angles, kDepth, faces.size})) {
    for (int axis = 0; axis < N; ++axis) {
      storage_[axis] = Buffer(size_product({piece.cells.cells() / extent_[axis], line_size_, sizeof(T)}));
    }
  }

  void run(int sweep, long group, const auto& body, const auto& boundary) const {
    for_each_place(extent_, [&](const Place<N>& steps) {
      for (int axis = 0; axis < N; ++axis) {
        for (int layer = kDepth; layer > 0 && steps[axis] == 0; --layer) {
          const Cell ghost = cell_at(moved(steps, axis, -layer), steps, sweep, group);
          flow_in(boundary, ghost, axis, faces_.size);
          pass_on(ghost, axis);
        }
      }
      const Cell cell = cell_at(steps, steps, sweep, group);
      body(cell);
      for (int axis = 0; axis < N; ++axis) {
        if (steps[axis] + kDepth >= extent_[axis]) flow_out(boundary, cell, axis);
        pass_on(cell, axis);
      }
    });
  }

 private:
  using Cell = SerialCell<N, T, kDepth>;

  static Place<N> moved(Place<N> steps, int axis, long by) {
    steps[axis] += by;
    return steps;
  }

  /// The cell so many steps from the first, with the faces of another.
  [[nodiscard]] Cell cell_at(const Place<N>& steps, const Place<N>& owner, int sweep, long group) const {
    Cell cell{{{}, 0, piece_.first_sweep + sweep, piece_.directions[sweep]}, faces_, piece_.first_group + group, {}};
    piece_.place(cell, steps);
    for (int axis = 0; axis < N; ++axis) {
      long line = 0;
      for (int other = 0; other < N; ++other) line = other == axis ? line : line * extent_[other] + owner[other];
      cell.lines[axis] = reinterpret_cast<T*>(storage_[axis].data()) + line * line_size_;
    }
    return cell;
  }

  /// What the cell left in the farthest layer becomes the nearest.
  void pass_on(const Cell& cell, int axis) const {
    cell.each(
        [&](const auto& point) { std::rotate(point.lines[axis], &point.face(axis), &point.face(axis) + faces_.size); });
  }

  const Piece<N>& piece_;
  Place<N> extent_;
  const Faces<T, kDepth>& faces_;
  long line_size_;
  std::array<Buffer, N> storage_;
};

template <int N, class T, int kDepth>
void run_faces(Reference /*executor*/, const Piece<N>& piece, const Faces<T, kDepth>& faces, const auto& body,
               const auto& boundary) {
  const SerialFaces<N, T, kDepth> serial(piece, faces);
  for (int sweep = 0; sweep < piece.sweeps; ++sweep) {
    for (long group = 0; group < piece.groups; ++group) serial.run(sweep, group, body, boundary);
  }
}

}  // namespace swell::detail
