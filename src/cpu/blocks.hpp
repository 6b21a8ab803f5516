#pragma once

#include "cpu/pipeline.hpp"
#include "swell/abi.h"

namespace swell::cpu {

/// Walks the blocks of a tile in the serial order of their planes and rows.
class BlockWalk {
 public:
  BlockWalk() = default;
  BlockWalk(const Plan& plan, const Tile& tile);

  /// False when the tile has no block left.
  bool next(swell_block& block);

 private:
  [[nodiscard]] Span axis_1_at(long cell_0) const;
  bool next_plane();

  const Plan* plan_ = nullptr;
  Span positions_;
  Span left_0_, left_1_, left_rows_;  // What remains of axis 0, of axis 1 (at rank 4), and of the plane's rows.
  long outer_0_ = 0, outer_1_ = 0;
};

}  // namespace swell::cpu
