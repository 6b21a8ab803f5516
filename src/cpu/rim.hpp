#pragma once

#include <array>
#include <vector>

#include "swell/abi.h"
#include "swell/plan/plan.hpp"

namespace swell::cpu {

/// Cuts a block into the pieces that the lanes can run, which are whole and away from every border, and the rest:
///
///     row 0      x x L L L L L L x x            x  one cell at a time, in the user's own text
///     row 1          x x L L L L L L x x        L  on lanes
///     row 2              x x L L L L L L x x
///
/// Without lanes it only leaves out where a block has no cells. The pieces come in an order that keeps the dependences.
class RimWalk {
 public:
  struct Piece {
    swell_block block;
    bool on_lanes;
  };

  RimWalk(const swell_nest& nest, const Plan& plan);

  void start(const swell_block& block);
  /// False when the block has no piece left.
  bool next(Piece& piece);

 private:
  /// Where a row has cells, and where the lanes may run it; both as the block's first row's columns at the same step.
  struct Row {
    Span cells, core;
  };

  [[nodiscard]] Span columns_of(long row) const;
  void survey();
  [[nodiscard]] Span longest_run() const;
  void cut();

  const swell_nest& nest_;
  const Plan& plan_;
  swell_block block_{};
  std::vector<Row> rows_;
  Span any_cells_, inner_rows_, common_core_;
  Span steps_;                   // Of the pieces in hand.
  std::array<Span, 3> in_hand_;  // Their rows: above the lanes, on them, and below.
};

/// See Shape::reach.
long reach_of(const swell_nest& nest);

}  // namespace swell::cpu
