/// What the body of the face form sees on a GPU: a cell, for one group and every so-manyth angle.
#pragma once

#include "swell/cuda/launch.hpp"

namespace swell::detail {

/// One thread's values on one face: by layer, by `k` and by step.
template <class T>
struct ThreadFace {
  T* first;
  int stride;
  int layer;  ///< Layers form a ring. This one is the farthest, which the cell overwrites.
};

template <int N, class T, int kDepth>
struct ThreadCell;

template <int N, class T, int kDepth>
struct ThreadPoint {
  const ThreadCell<N, T, kDepth>& cell;
  int step;  ///< Within the pass.

  [[nodiscard]] __device__ long group() const { return cell.group; }
  /// A thread beyond the last angle repeats that one, and keeps the result to itself.
  [[nodiscard]] __device__ long angle() const { return min(unclamped_angle(), cell.plan.angles - 1); }
  [[nodiscard]] __device__ bool exists() const { return unclamped_angle() < cell.plan.angles; }

  [[nodiscard]] __device__ T& face(int axis, long k = 0) const { return in_layer(axis, cell.faces[axis].layer, k); }
  [[nodiscard]] __device__ T upwind(int axis, int distance, long k = 0) const {
    return in_layer(axis, (cell.faces[axis].layer + kDepth - distance) % kDepth, k);
  }

  [[nodiscard]] __device__ auto get(const auto& field, long row = 0) const { return field(row, cell.group, angle()); }
  __device__ void set(const auto& field, long row, const auto& value) const {
    require_own_element(field, cell.plan.angles);
    if (exists()) field(row, cell.group, angle()) = value;
  }
  template <class U, class Layout>
  __device__ void add(const Field<U, Per::kGroup, Layout>& field, long row, const auto& value) const {
    cell.finish(field(row, cell.group), cell.start(field(row, cell.group)) + (exists() ? static_cast<U>(value) : U{}));
  }

 private:
  [[nodiscard]] __device__ long unclamped_angle() const { return cell.first_angle + step * cell.plan.angle_lanes; }
  [[nodiscard]] __device__ T& in_layer(int axis, int layer, long k) const {
    const auto line = static_cast<int>((kDepth > 1 ? layer * cell.plan.size : 0) + k);
    return cell.faces[axis].first[(line * static_cast<int>(cell.plan.pass_steps) + step) * cell.faces[axis].stride];
  }
};

template <int N, class T, int kDepth>
struct ThreadCell : Site<N> {
  using Element = T;
  using Point = ThreadPoint<N, T, kDepth>;

  const ColumnPlan& plan;
  long group, first_angle;
  int steps;
  bool is_first_pass;
  ThreadFace<T> faces[N];

  __device__ void each(const auto& body) const {
    for (int step = 0; step < steps; ++step) body(Point{*this, step});
  }

  template <class U, class Layout>
  __device__ void sum(const Field<U, Per::kGroup, Layout>& field, long row, const auto& body) const {
    U& target = field(row, group);
    const U before = start(target);
    U total = before;
    for (int step = 0; step < steps; ++step) {
      const Point point{*this, step};
      const auto term = body(point);
      if (point.exists()) (Scalar<U> ? total : target) += term;
    }
    if constexpr (Scalar<U>) catch_up(total, before, start(target)), finish(target, total);
  }

  __device__ void transform(const auto& in, const auto& out, const auto& body) const {
    transform_points(*this, T{}, in, out, body);
  }

  __device__ void transform(const MomentsOf<T> auto& in, const MomentsOf<T> auto& out, const auto& body) const {
    in_runs<16>(0, steps, [&](long first, auto length) {
      constexpr int kSteps = length;
      const auto point = [&](int k) { return Point{*this, static_cast<int>(first) + k}; };
      T tile[kSteps] = {};
      for (long m = 0; m < in.count; ++m) {
        const T state = in.state(this->index * in.count + m, group);
        unrolled<kSteps>([&](int k) { tile[k] += point(k).get(in.matrix, m) * state; });
      }
      unrolled<kSteps>([&](int k) {
        const T result = body(point(k), tile[k]);
        tile[k] = point(k).exists() ? result : T{};
      });
      for (long m = 0; m < out.count; ++m) {
        auto& target = out.state(this->index * out.count + m, group);
        T total = start(target);
        unrolled<kSteps>([&](int k) { total += point(k).get(out.matrix, m) * tile[k]; });
        finish(target, total);
      }
    });
  }

  __device__ void prefetch(const auto& /*field*/, long /*count*/ = 1) const {}

  __device__ void clear(const auto& field, long count = 1) const {
    for (long m = 0; m < count && is_first_pass && leads(); ++m) field(this->index * count + m, group) = {};
  }

  /// Of the threads that share a group's angles, only the first touches their sums.
  template <class U>
  [[nodiscard]] __device__ U start(const U& target) const {
    return leads() ? target : U{};
  }

  template <class U>
  __device__ void finish(U& target, std::type_identity_t<U> total) const {
    if constexpr (Scalar<U>) {
      const unsigned sharers = ((1U << plan.angle_lanes) - 1) << (threadIdx.x % 32 & -plan.angle_lanes);
      for (int away = plan.angle_lanes / 2; away > 0; away /= 2) total += __shfl_xor_sync(sharers, total, away);
    }
    if (leads()) target = total;
  }

 private:
  [[nodiscard]] __device__ bool leads() const { return (threadIdx.x & (plan.angle_lanes - 1)) == 0; }
};

}  // namespace swell::detail
