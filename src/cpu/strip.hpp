#pragma once

#include <cstdlib>
#include <memory>
#include <vector>

#include "cpu/staging.hpp"

namespace swell::cpu {

/// One worker's lanes: runs a block a chunk at a time, staging the windows in and out around the lane function.
class LaneStrip {
 public:
  LaneStrip(const swell_lanes& lanes, const Plan& plan, const Machine& machine);

  void run(const swell_block& block);
  /// Brings memory up to date and forgets what is staged, before other code runs cells of the same rows.
  void flush();
  void move_terms(int sum, long origin);

  /// The width of the widest lane function that the machine can run, or 0.
  static int vector_bytes(const swell_lanes& lanes, const Machine& machine);

 private:
  [[nodiscard]] bool at_edge(const swell_block& block) const;

  const swell_lanes& lanes_;
  const Plan& plan_;
  swell_lane_function function_;
  std::vector<Stage> stages_;
  std::unique_ptr<char[]> memory_;
  swell_chunk chunk_;  // The last that ran.
};

}  // namespace swell::cpu
