/// A sweep of a mesh of tetrahedra for one set of directions and one block of groups, as its kernel sees it. Every
/// value of a point stands for a block.
#pragma once

#include "common/variants.hpp"
#include "swell/cuda/graph_plan.hpp"
#include "swell/mpi/graph.hpp"
#include "transport/mesh.hpp"

namespace swell::transport {

/// Where the three values of a face come from or go to, other than between neighbours.
struct Link {
  enum Kind : unsigned { kNone, kPassedIn, kLaggedIn, kPassedOut, kLaggedOut, kLeaks };

  Kind kind : 3 = kNone;
  unsigned place : 29 = 0;
};

struct Tet {
  Vector3 normals[4];  ///< Over 12.
  double mass;         ///< The volume over 20.
  double grazing;      ///< Less inflow than this brings no particles, since the graph may have no edge for it.
  int neighbours[4];   ///< Their slots.
  unsigned char twins[4];
  int material;
  int links;  ///< The cell's place among those that have links, or -1.
};

struct MeshSweep {
  const Tet* cells;  ///< The rank's own.
  /// For each cell of the mesh, its place in `angular`. Slot 0 holds zeros, and the rank's own cells follow.
  const int* slots;
  const Link* links;  ///< By cell, direction and face.
  const Vector3* directions;
  const double* weights;
  const double* harmonics;  ///< By direction and moment.
  int all_directions, first_direction, set_size, moments, block;
  const double* total;  ///< By material.
  const double *source, *lagged_in;
  double *flux, *lagged_out;
  double* passed;   ///< What is incident, and what is reflected within one sweep.
  double* leakage;  ///< By face on the boundary.
  double* angular;  ///< By slot, direction of the set and vertex.

  [[nodiscard]] constexpr double* angular_at(int slot, int graph) const {
    return angular + (static_cast<long>(slot) * set_size + graph) * 4 * block;
  }
};

inline constexpr int kWidestBlock = 8;

/// The plan is a GraphPlan or a RankPlan.
template <int kBytes, class Plan>
void sweep_mesh_variant(const Plan& plan, const MeshSweep& data);
void sweep_mesh_device(const Cuda& cuda, const ResidentPlan& plan, const MeshSweep& data);

}  // namespace swell::transport
