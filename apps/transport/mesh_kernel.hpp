/// Upwind linear discontinuous elements on a tetrahedron.
///
/// Let `in[k]` and `out[k]` be a twelfth of the flow through the face opposite vertex k, of which one is 0, and `A` the
/// sum of either. With `d = A + total * volume / 20`, the four equations are
///
///     d psi[i] + (d - in[i]) S - T = r[i],    where S = sum(psi[k]) and T = sum(out[k] psi[k]).
///
/// Their plain sum, and their sum weighted by `out`, are two equations for S and T.
#pragma once

#include <cmath>

#include "swell/core/anywhere.hpp"
#include "transport/mesh_sweep.hpp"

namespace swell::transport {

/// `V` is `double` or a vector of them; it takes the groups of a block from `lane` on. A `kBlock` of 0 is `data.block`.
template <class V, int kBlock>
class TetSolve {
 public:
  SWELL_ANYWHERE TetSolve(const MeshSweep& data, int graph, int cell, int lane)
      : data_(data),
        graph_(graph),
        direction_(data.first_direction + graph),
        slot_(data.slots[cell]),
        lane_(lane),
        tet_(data.cells[slot_ - 1]),
        links_(tet_.links < 0 ? nullptr
                              : data.links + 4 * (static_cast<long>(tet_.links) * data.all_directions + direction_)) {}

  SWELL_ANYWHERE void run() const {
    double in[4], out[4], flow = 0;
    V r[4], psi[4];
    emit(r);
    four([&](int face) {
      const double along = dot(data_.directions[direction_], tet_.normals[face]);
      out[face] = (std::fabs(along) + along) / 2, in[face] = out[face] - along, flow += in[face];
      take_in(face, along < -tet_.grazing, in[face], r);
    });
    const V d = at(data_.total, tet_.material) * tet_.mass + flow;
    const V plain = (r[0] + r[1]) + (r[2] + r[3]),
            weighted = (out[0] * r[0] + out[1] * r[1]) + (out[2] * r[2] + out[3] * r[3]);
    const V determinant = (5 * d - 2 * flow) * d + flow * flow, inverse = 1 / (d * determinant);
    const V s = ((d - flow) * plain + 4 * weighted) * (inverse * d), over_d = inverse * determinant;
    const V shared = ((5 * d - flow) * weighted - d * flow * plain) * (inverse * d) - d * s;
    four([&](int k) { at(data_.angular_at(slot_, graph_), k) = psi[k] = (r[k] + in[k] * s + shared) * over_d; });
    for (int m = 0; m < data_.moments; ++m) {
      const double share = data_.weights[direction_] * data_.harmonics[direction_ * data_.moments + m];
      four([&](int k) {
        V& moment = at(data_.flux, row_of(k, m));
        moment = direction_ == 0 ? share * psi[k] : moment + share * psi[k];
      });
    }
    if (links_) four([&](int face) { hand_on(face, out[face], psi); });
  }

 private:
  [[gnu::always_inline]] SWELL_ANYWHERE static void four(const auto& visit) { visit(0), visit(1), visit(2), visit(3); }

  [[nodiscard]] SWELL_ANYWHERE V& at(const double* values, long row) const {
    return *reinterpret_cast<V*>(const_cast<double*>(values) + row * (kBlock > 0 ? kBlock : data_.block) + lane_);
  }
  [[nodiscard]] SWELL_ANYWHERE long row_of(int vertex, int moment) const {
    return (4 * (slot_ - 1L) + vertex) * data_.moments + moment;
  }

  SWELL_ANYWHERE void emit(V (&r)[4]) const {
    four([&](int k) { r[k] = at(data_.source, row_of(k, 0)); });
    for (int m = 1; m < data_.moments; ++m)
      four([&](int k) { r[k] += data_.harmonics[direction_ * data_.moments + m] * at(data_.source, row_of(k, m)); });
    const V sum = (r[0] + r[1]) + (r[2] + r[3]);
    four([&](int k) { r[k] = tet_.mass * (r[k] + sum); });
  }

  // A face that lets nothing in reads zeros, which is faster than a branch.
  SWELL_ANYWHERE void take_in(int face, bool enters, double in, V (&r)[4]) const {
    const double* values = data_.angular_at(tet_.neighbours[face] & -static_cast<int>(enters), graph_);
    int twin = tet_.twins[face];
    if (links_ && (links_[face].kind == Link::kPassedIn || links_[face].kind == Link::kLaggedIn)) {
      values = (links_[face].kind == Link::kPassedIn ? data_.passed : data_.lagged_in) +
               3L * links_[face].place * data_.block;
      twin = 3;
    }
    const V a = at(values, vertex_of(twin, 0)), b = at(values, vertex_of(twin, 1)), c = at(values, vertex_of(twin, 2)),
            sum = a + b + c;
    r[vertex_of(face, 0)] += in * (a + sum), r[vertex_of(face, 1)] += in * (b + sum),
        r[vertex_of(face, 2)] += in * (c + sum);
  }

  SWELL_ANYWHERE void hand_on(int face, double out, const V (&psi)[4]) const {
    const Link link = links_[face];
    const V &a = psi[vertex_of(face, 0)], &b = psi[vertex_of(face, 1)], &c = psi[vertex_of(face, 2)];
    if (link.kind == Link::kLeaks) at(data_.leakage, link.place) += 4 * out * data_.weights[direction_] * (a + b + c);
    if (link.kind != Link::kPassedOut && link.kind != Link::kLaggedOut) return;
    const double* const values = link.kind == Link::kPassedOut ? data_.passed : data_.lagged_out;
    at(values, 3L * link.place) = a, at(values, 3L * link.place + 1) = b, at(values, 3L * link.place + 2) = c;
  }

  const MeshSweep& data_;
  int graph_, direction_, slot_, lane_;
  const Tet& tet_;
  const Link* links_;
};

}  // namespace swell::transport
