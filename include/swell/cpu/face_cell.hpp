/// What the body of the face form sees on a CPU: a cell, for one block of groups and one run of angles.
#pragma once

#include "swell/cpu/face_lanes.hpp"
#include "swell/plan/plan.hpp"

namespace swell::detail {

/// The faces of one cell. Each is an array of values by layer, by `k`, by step and by part.
template <int N, class A, int kDepth>
struct CellFaces {
  using Value = typename A::Value;

  std::array<Value*, N> faces;
  std::array<int, N> layer;  ///< Layers form a ring. This one is the farthest, which the cell overwrites.
  long k_stride, layer_stride;
};

template <int N, class A, int kDepth>
struct LaneCell;

/// One value's worth of groups and angles.
template <int N, class A, int kDepth>
struct LanePoint {
  using Value = typename A::Value;

  const LaneCell<N, A, kDepth>& cell;
  long step;
  int part;

  [[nodiscard]] auto group() const { return numbers<Across::kGroups>(cell.block.first_group + part * A::kPartGroups); }
  [[nodiscard]] auto angle() const { return numbers<Across::kAngles>(step * A::kAngles); }

  [[nodiscard]] Value& face(int axis, long k = 0) const { return in_layer(axis, cell.faces.layer[axis], k); }
  [[nodiscard]] Value upwind(int axis, int distance, long k = 0) const {
    const int layer = cell.faces.layer[axis] - distance;
    return in_layer(axis, layer < 0 ? layer + kDepth : layer, k);
  }

  [[nodiscard]] auto get(const auto& field, long row = 0) const {
    cell.block.check(field);
    return cell.block.get(field, row, part, step);
  }
  void set(const auto& field, long row, const auto& value) const {
    require_own_element(field, cell.block.angles);
    cell.block.check(field);
    cell.block.set(field, row, part, step, value);
  }
  template <class T, class Layout>
  void add(const Field<T, Per::kGroup, Layout>& field, long row, const auto& value) const {
    if constexpr (A::kAcross == Across::kAngles) {
      const Lanes<T, A::kWidth> terms = cell.block.template existing<T>(step, value);
      cell.block.set(field, row, part, 0, get(field, row) + lane_sums<1>(&terms).v[0]);
    } else {
      cell.block.set(field, row, part, 0, get(field, row) + value);
    }
  }

 private:
  template <Across kAcross>
  static auto numbers(long first) {
    if constexpr (A::kAcross == kAcross) {
      return first + lane_numbers<long, A::kWidth>();
    } else {
      return first;
    }
  }

  [[nodiscard]] Value& in_layer(int axis, int layer, long k) const {
    const auto& faces = cell.faces;
    return faces.faces[axis][(kDepth > 1 ? layer * faces.layer_stride : 0) + k * faces.k_stride +
                             (step - cell.steps.begin) * A::kParts + part];
  }
};

template <int N, class A, int kDepth>
struct LaneCell : Site<N> {
  using Element = typename A::Element;
  using Point = LanePoint<N, A, kDepth>;
  using Value = typename A::Value;
  static constexpr int kParts = A::kParts;

  Block<A> block;
  Span steps;
  CellFaces<N, A, kDepth> faces;
  long ahead;  ///< From `index` to that of a cell that comes soon.

  void each(const auto& body) const {
    for (long step = steps.begin; step < steps.end; ++step) {
      unrolled<kParts>([&](int part) { body(Point{*this, step, part}); });
    }
  }

  template <class T, class Layout>
  void sum(const Field<T, Per::kGroup, Layout>& field, long row, const auto& body) const {
    block.check(field);
    if constexpr (!Scalar<Element>) {
      each([&](const Point& point) { *block.address(field, row, 0, 0) += body(point); });
    } else if constexpr (!std::same_as<T, Element>) {
      each([&](const Point& point) { point.add(field, row, body(point)); });
    } else {
      Value before[kParts], sums[1][kParts];
      unrolled<kParts>([&](int part) { sums[0][part] = before[part] = start(field, row, part); });
      for (long step = steps.begin; step < steps.end; ++step) {
        unrolled<kParts>([&](int part) { sums[0][part] += block.existing(step, body(Point{*this, step, part})); });
      }
      unrolled<kParts>([&](int part) { catch_up(sums[0][part], before[part], start(field, row, part)); });
      finish<1>(field, row, sums);
    }
  }

  void transform(const auto& in, const auto& out, const auto& body) const {
    block.check(out.state);
    transform_points(*this, Value(Element{}), in, out, body);
  }

  /// The two products are blocked in registers: a tile of steps by parts stays there from the first to the second.
  void transform(const MomentsOf<Element> auto& in, const MomentsOf<Element> auto& out, const auto& body) const {
    block.check(in.matrix), block.check(in.state), block.check(out.matrix), block.check(out.state);
    Ahead reads = ahead_in(in.state, in.count), writes = ahead_in(out.state, out.count);
    in_runs<A::kTileSteps>(steps.begin, steps.end, [&](long first, auto length) {
      constexpr int kSteps = length;
      Value tile[kSteps][kParts];
      reads.template fetch<0>(kSteps);
      expand(in, first, tile);
      writes.template fetch<1>(kSteps);
      unrolled<kSteps>([&](int k) {
        unrolled<kParts>([&](int part) {
          const Value result = body(Point{*this, first + k, part}, tile[k][part]);
          tile[k][part] = k + 1 == kSteps ? block.existing(first + k, result) : result;
        });
      });
      collapse(out, first, tile);
    });
    reads.template fetch<0>(kMostLines);
    writes.template fetch<1>(kMostLines);
  }

  template <class T, class Layout>
  void prefetch(const Field<T, Per::kGroup, Layout>& field, long count = 1) const {
    asm volatile("");  // Or GCC would drop the calls, as without effect.
    ahead_in(field, count).template fetch<!std::is_const_v<T>>(kMostLines);
  }

  template <class T, class Layout>
  void clear(const Field<T, Per::kGroup, Layout>& field, long count = 1) const {
    if (this->sweep > 0 || steps.begin > 0) return;
    block.check(field);
    for (long m = 0; m < count; ++m) {
      unrolled<kParts>([&](int part) { block.set(field, this->index * count + m, part, 0, T{}); });
    }
  }

 private:
  static constexpr int kMostLines = 64;

  /// The moments of a later cell, which are fetched a few lines at a time so that the requests do not queue.
  struct Ahead {
    long next, end;

    template <int kWrite>
    void fetch(int lines) {
      for (const long stop = std::min(next + 64 * lines, end); next < stop; next += 64) {
        __builtin_prefetch(reinterpret_cast<const void*>(next), kWrite, 3);
      }
    }
  };

  [[nodiscard]] Ahead ahead_in(const auto& field, long count) const {
    const auto* const first = block.address(field, this->index * count, 0, 0);
    const long row_bytes = field.row_stride * static_cast<long>(sizeof *first);
    const long bytes = row_bytes > Packing::kLineBytes ? 0 : count * row_bytes;
    const long begin = reinterpret_cast<long>(first) + ahead * bytes;
    return {begin, begin + bytes};
  }

  static void add_product(Value& sum, const Value& a, const Value& b) {
    if constexpr (A::kAcross == Across::kNone) {
      sum += a * b;
    } else {
      sum.v += a.v * b.v;
    }
  }

  template <int kSteps>
  void expand(const auto& in, long first, Value (&tile)[kSteps][kParts]) const {
    unrolled<kSteps>([&](int k) { unrolled<kParts>([&](int part) { tile[k][part] = typename A::Element{}; }); });
    for (long m = 0; m < in.count; ++m) {
      Value state[kParts];
      unrolled<kParts>([&](int part) { state[part] = block.get(in.state, this->index * in.count + m, part, 0); });
      unrolled<kSteps>([&](int k) {
        const Value entry = block.get(in.matrix, m, 0, first + k);
        unrolled<kParts>([&](int part) { add_product(tile[k][part], entry, state[part]); });
      });
    }
  }

  template <int kSteps>
  void collapse(const auto& out, long first, const Value (&tile)[kSteps][kParts]) const {
    // Enough separate sums to hide the latency of adding.
    constexpr int kMoments = std::max((kVectorBytes == 64 ? 8 : 4) / kParts, 1);
    in_runs<kMoments>(0, out.count, [&](long moment, auto length) {
      constexpr int kRows = length;
      const long row = this->index * out.count + moment;
      Value sums[kRows][kParts];
      unrolled<kRows>(
          [&](int m) { unrolled<kParts>([&](int part) { sums[m][part] = start(out.state, row + m, part); }); });
      unrolled<kSteps>([&](int k) {
        unrolled<kRows>([&](int m) {
          const Value entry = block.get(out.matrix, moment + m, 0, first + k);
          unrolled<kParts>([&](int part) { add_product(sums[m][part], entry, tile[k][part]); });
        });
      });
      finish<kRows>(out.state, row, sums);
    });
  }

  /// A sum over angles goes on from the field's value, unless the lanes must be added up first.
  [[nodiscard]] Value start(const auto& field, long row, int part) const {
    if constexpr (A::kAcross == Across::kAngles) {
      return typename A::Element{};
    } else {
      return block.get(field, row, part, 0);
    }
  }

  template <int kRows, class T, class Layout>
  void finish(const Field<T, Per::kGroup, Layout>& field, long row, const Value (&sums)[kRows][kParts]) const {
    if constexpr (A::kAcross != Across::kAngles) {
      unrolled<kRows>(
          [&](int m) { unrolled<kParts>([&](int part) { block.set(field, row + m, part, 0, sums[m][part]); }); });
    } else {
      constexpr int kCount = std::min(kRows * kParts, A::kWidth);
      Value flat[kRows * kParts];
      unrolled<kRows * kParts>([&](int k) { flat[k] = sums[k / kParts][k % kParts]; });
      unrolled<kRows * kParts / kCount>([&](int run) {
        const Value totals = lane_sums<kCount>(flat + run * kCount);
        if constexpr (std::same_as<Layout, Packed> && std::same_as<T, typename A::Element> && kCount > 1) {
          using Run [[gnu::vector_size(sizeof(T) * kCount), gnu::aligned(alignof(T))]] = T;
          *reinterpret_cast<Run*>(block.address(field, row, 0, 0) + run * kCount) +=
              [&]<int... k>(std::integer_sequence<int, k...>) {
                return __builtin_shufflevector(totals.v, totals.v, k...);
              }(std::make_integer_sequence<int, kCount>());
        } else {
          unrolled<kCount>([&](int lane) {
            const int m = (run * kCount + lane) / kParts, part = (run * kCount + lane) % kParts;
            block.set(field, row + m, part, 0, block.get(field, row + m, part, 0) + totals.v[lane]);
          });
        }
      });
    }
  }
};

}  // namespace swell::detail
