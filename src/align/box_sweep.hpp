/// The scores of one box: on all lanes in the narrowest integers that hold them, or one cell at a time.
#pragma once

#include "swell/align/engine.hpp"

namespace swell::align::detail {

/// Of one cell on all lanes, each with its own letters, in the time of one cell alone.
double lane_cost(const Scoring& scoring);

class BoxSweeper {
 public:
  BoxSweeper(const Engine& engine, const Scoring& with, const Cpu& cpu);

  [[nodiscard]] Outflow sweep(const Box& box) const;
  /// The time of that on one thread, in cells alone.
  [[nodiscard]] double cost(const Box& box) const;
  /// One cell at a time. If `scores` is not null, it gets those of the cells in the band, column by column.
  [[nodiscard]] Outflow sweep_cells(const Box& box, long* scores) const;

  [[nodiscard]] int workers() const { return workers_; }

  const Scoring& scoring;

 private:
  [[nodiscard]] double cost_on_lanes(const Box& box) const;
  [[nodiscard]] bool sweep_lanes(const Box& box, int bytes, Outflow& outflow) const;

  const Engine& engine_;
  int workers_;
};

}  // namespace swell::align::detail
