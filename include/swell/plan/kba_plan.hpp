/// The face form across ranks, after Koch, Baker and Alcouffe. Every rank runs the same list of *stages* on its own
/// cells: for each direction, for each run of blocks of groups, for each *slab* of axis 0. A stage waits for the same
/// stage of the ranks upwind:
///
///     time      0 1 2 3 4 5 6 7 8 9
///     rank 0    a b c d . . e f g h       e to h go the other way, so the pipeline drains and fills again
///     rank 1    . a b c d e f g h .
#pragma once

#include "swell/core/field.hpp"
#include "swell/plan/rank_grid.hpp"

namespace swell {

/// What the cost model knows of a cluster and a cell. It must be the same on all ranks, and changes no result.
struct KbaCosts {
  double latency = this_machine()[Level::kCluster].latency;      ///< Of a message, in seconds.
  double bandwidth = this_machine()[Level::kCluster].bandwidth;  ///< Of a rank's messages, in bytes a second.
  double point_seconds = 4e-10;                                  ///< For one cell, group and angle on one thread.
  double stage_seconds = 3e-6;                                   ///< To start a stage.
  double copy_rate = 3e10;  ///< At which a thread moves faces into or out of a stage, in bytes a second.
  int threads = 0;          ///< Of a rank. 0 is as many as the ranks have.

  /// A guess for a GPU, which wants few and large stages.
  static KbaCosts of_device() {
    return {.point_seconds = 1e-11, .stage_seconds = 2e-4, .copy_rate = 1e12, .threads = 1};
  }
};

/// 0 leaves a choice to the cost model.
struct Kba {
  long slabs = 0;         ///< Into which a rank's cells are cut on axis 0.
  long stage_groups = 0;  ///< Rounded up to whole blocks.
  bool overlaps = true;   ///< Otherwise a rank waits for each message as it sends it.
  KbaCosts costs{};
};

struct KbaShape {
  Sizes extent{1, 1, 1, 1};
  long directions = 1;
  Sizes runs{};  ///< Of successive directions that cross an axis the same way.
  long blocks = 1, block_groups = 1;
  long block_points = 1;  ///< The groups of a block, times the angles.
  long line_bytes = 8;    ///< What one line of cells hands on, for one block.

  KbaShape() = default;
  template <int N, class T, int kDepth>
  KbaShape(const Grid<N>& grid, const Faces<T, kDepth>& faces) : directions(std::ssize(grid.directions)) {
    const Packing packing(faces);
    std::ranges::copy(grid.extent, extent.begin());
    for (long k = 0; k < directions; ++k) {
      for (int axis = 0; axis < N; ++axis)
        runs[axis] += k == 0 || grid.directions[k].step(axis) != grid.directions[k - 1].step(axis);
    }
    blocks = std::max(packing.blocks(), 1L), block_groups = packing.block;
    block_points = size_product({block_groups, packing.padded_angles});
    line_bytes = size_product({block_points, kDepth, faces.size, sizeof(T)});
  }
};

struct KbaPlan {
  KbaShape shape;
  Sizes ranks{1, 1, 1, 1};
  long slabs = 1;
  long stage_blocks = 1;

  [[nodiscard]] long group_runs() const { return divide_up(shape.blocks, stage_blocks); }
  [[nodiscard]] long stages() const { return shape.directions * group_runs() * slabs; }
  /// The stages' worth of time that a rank waits, were all stages equally long.
  [[nodiscard]] long idle_stages() const;
};

struct KbaPrediction {
  double seconds;
  double efficiency;  ///< The time of the cells alone, shared evenly among the grid's ranks, over `seconds`.
};
/// For one sweep. Messages count in full, as if they overlapped with nothing; contention in the network does not.
KbaPrediction predict(const KbaPlan& plan, const KbaCosts& costs);

/// The stages that the model likes best, on this grid of ranks.
KbaPlan make_plan(const KbaShape& shape, const Sizes& ranks, const Kba& kba);
/// The grid of ranks as well. `fixed` is as for choose_rank_grid.
KbaPlan make_plan(const KbaShape& shape, long count, const Sizes& fixed, const Kba& kba);

std::string to_string(const KbaPlan& plan, int rank);

}  // namespace swell
