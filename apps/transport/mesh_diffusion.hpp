#pragma once

#include "common/linear.hpp"
#include "transport/discretisation.hpp"
#include "transport/mesh_schedule.hpp"

namespace swell::transport {

/// The diffusion equations of a mesh. In a thick medium linear discontinuous elements tend to continuous ones, which
/// are solved for; each point then gets a correction of its own for what they leave, after Wareing, Larsen and Adams.
///
/// Every rank solves the whole equation.
class MeshDiffusion {
 public:
  MeshDiffusion(const Problem& problem, const MeshSchedule& schedule);

  [[nodiscard]] std::unique_ptr<Diffusion> equation(Values total, Values removal);

 private:
  class Equation;

  /// Calls `visit(own, whole)` with the places of each of the rank's values in its vectors, and in those of all ranks.
  void for_each_own(const auto& visit) const;

  const Problem& problem_;
  const TetMesh& mesh_;
  const MeshSchedule& schedule_;
  app::Matrix pattern_;
  std::vector<int> rows_;      ///< Of the points, and then of the lagged places.
  std::vector<int> entries_;   ///< By cell and two of its vertices.
  std::vector<double> areas_;  ///< By point: a third of the faces that touch it.
};

}  // namespace swell::transport
