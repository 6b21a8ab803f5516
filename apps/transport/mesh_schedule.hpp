/// The order of a mesh's sweeps, the rank of each cell, and what passes through faces out of that order.
#pragma once

#include <variant>

#include "transport/mesh_sweep.hpp"
#include "transport/problem.hpp"

namespace swell::transport {

struct MeshSchedule {
  /// Directions of one octant, which cross the mesh together so that a cell's data is fetched once for all.
  struct Set {
    int first, size;
    std::variant<GraphPlan, RankPlan, ResidentPlan> plan;
  };

  /// A face whose inflow in a direction is that of the sweep before: at a mirror, or where a cycle was cut.
  struct Lagged {
    int face, direction;
  };

  std::vector<Vector3> directions;
  std::vector<double> weights;
  std::vector<Set> sets;
  std::vector<int> owners;
  std::vector<Lagged> lagged;  ///< Of all ranks.

  /// The rest is of this rank.
  std::vector<int> own_cells, own_lagged;
  std::vector<int> slots;
  int slot_count = 1;
  std::vector<Tet> cells;
  std::vector<Link> links;
  int passed_count;             ///< The first are the problem's surfaces.
  std::vector<int> open_faces;  ///< On the boundary, but not on a mirror.

  MeshSchedule(const Problem& problem, const std::optional<Cuda>& cuda);

 private:
  void set_directions(const Problem& problem);
  [[nodiscard]] int mirrored(int direction, int axis) const;
  void make_plans(const Problem& problem, const std::optional<Cuda>& cuda);
  void set_cells(const Problem& problem);
  void link_faces(const Problem& problem);
  Link& link(int face, int direction);

  std::vector<Direction> octants_;
};

}  // namespace swell::transport
