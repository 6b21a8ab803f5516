#pragma once

#include <array>
#include <string>

#include "swell/plan/plan.hpp"

namespace swell {

using Sizes = std::array<long, SWELL_MAX_RANK>;

/// What the planner needs to know of a sweep in the face form.
struct FaceShape {
  int rank = 3;
  Sizes extent{1, 1, 1, 1};  ///< 1 beyond the rank.
  long directions = 1;
  long blocks = 1;  ///< Of groups. They are independent.
  /// A *step* is the angles that the lanes take at once: one, or a vector of them.
  long steps = 1;
  long step_bytes = 8;     ///< Of one face, for one block and one step.
  double step_cycles = 8;  ///< An estimate, for one cell.
};

/// A block of groups is swept in *passes*: one for each direction and each run of `pass_steps` steps. A pass is cut
/// into strips on axis 0 and tiles on axis 1, as a Plan is, and a tile into boxes on axis 2. The strips of all passes
/// form one pipeline, so every cell sees the passes in order.
///
/// A face is kept only until the next cell on its axis has used it:
///
///     axis 0   a plane of the grid, shared by the block's workers
///     axis 1   the side of a strip, for each worker
///     axis 2   the end of a tile, for each worker
///
/// On an axis that a box spans, no face outlives the box, and all its slices use the same storage.
struct FacePlan {
  FaceShape shape;
  Sizes box{1, 1, 1, 1};
  long pass_steps = 1;
  long lead = 1;  ///< Cells from one that runs to the one whose data is fetched.

  [[nodiscard]] long passes_per_direction() const;
  [[nodiscard]] long strips_per_pass() const;
  [[nodiscard]] long face_bytes() const { return pass_steps * shape.step_bytes; }
  [[nodiscard]] double cycles() const;
};

FacePlan make_plan(const FaceShape& shape, const Machine& machine, const SweepMapping& mapping = {});
/// With the smallest pieces, so that small tests cross every kind of boundary.
FacePlan make_stress_plan(const FaceShape& shape);

/// Where the faces of one axis are kept: those of a cell lie the sum of `strides[k]` times its steps along axis k into
/// the store. Steps count from the corner of the box, except on later axes if the faces outlive the box.
struct FaceStore {
  Sizes strides{};
  long bytes = 0;
  bool outlives_box = false;
};
FaceStore store_of(const FacePlan& plan, int axis);

/// The pipeline of one block.
Plan pipeline_of(const FacePlan& plan);

/// As in "3 x 4".
std::string to_string(const Sizes& sizes, int rank);
std::string to_string(const FacePlan& plan);

}  // namespace swell
