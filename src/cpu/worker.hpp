#pragma once

#include <optional>

#include "cpu/blocks.hpp"
#include "cpu/gate.hpp"
#include "cpu/pipeline.hpp"
#include "cpu/rim.hpp"
#include "cpu/shuffle.hpp"
#include "cpu/strip.hpp"
#include "cpu/terms.hpp"

namespace swell::cpu {

/// One thread's way through a sweep: from tiles to blocks, and from those to pieces for the lanes and for the caller.
class Worker {
 public:
  /// `seed` is for a nest that asks to be shuffled.
  Worker(const swell_nest& nest, const Plan& plan, Pipeline& pipeline, unsigned long seed, Gate gate);

  /// Runs what is for the lanes, up to the next block that is not. Null when there is none.
  const swell_block* next_block();

  /// Gives up on this strip and those that follow it.
  void abandon() { pipeline_.abandon_from(strip()); }

  [[nodiscard]] long strip() const { return std::max(cursor_.tile.strip, 0L); }
  [[nodiscard]] long terms(int sum) const { return terms_.origin(sum, strip()); }

 private:
  bool next_piece();
  bool next_tile();

  const swell_nest& nest_;
  const Plan& plan_;
  Pipeline& pipeline_;
  Gate gate_;
  Pipeline::Cursor cursor_;
  BlockWalk blocks_;
  RimWalk::Piece piece_{};
  std::optional<RimWalk> rim_;
  std::optional<LaneStrip> lanes_;
  Terms terms_;
  std::unique_ptr<Shuffle> shuffle_;
};

}  // namespace swell::cpu
