/// What the slices of swell/inspect.h find out about a loop.
#pragma once

#include <optional>
#include <vector>

#include "cpu/index_copy.hpp"
#include "swell/core/buffer.hpp"
#include "swell/inspect.h"
#include "swell/plan/graph_plan.hpp"
#include "swell/plan/plan.hpp"

namespace swell::cpu {

/// Which iterations store to each *grain* of memory.
class Writers {
 public:
  /// Those of the slice of stores, in order.
  void take(std::span<const long> notes);
  /// False if the stores are too scattered.
  bool build(std::vector<Span> hulls);
  /// Whether each note is one grain, whose one writer is so many iterations after the one that is given for it.
  [[nodiscard]] bool are_written_by(const long* notes, std::span<const int> writers, int later) const;
  /// Appends the writers that are nearest to an iteration. False if a note lies outside the hulls.
  bool add_conflicts(std::span<const long> notes, int iteration, std::vector<int>& conflicts) const;

 private:
  struct Region {
    Span bytes;
    long first_grain;
  };

  /// One store in each of some successive iterations.
  struct Stores {
    long note, stride;
    int first, count;
  };

  [[nodiscard]] Span grains_of(long note) const;

  std::vector<Stores> stores_;
  int iterations_ = 0;
  std::vector<Region> regions_;
  int grain_bits_ = 0;
  std::vector<int> writers_;
  std::vector<int> starts_;  ///< Of each grain's writers; empty if none has two, and `writers_` is by grain.
};

/// Iterations that each need the one before form a *chain*, which is a node of the plan. That keeps a thread's accesses
/// in the order that its prefetchers expect, and makes the graph small.
///
/// The steps are called in order. Different threads may take different parts at once.
class Inspection {
 public:
  /// Returns why the loop must run in serial order, or null; so does find_conflicts.
  const char* find_stores(const swell_inspected& what);
  [[nodiscard]] long parts() const { return std::ssize(parts_); }
  const char* find_conflicts(const swell_inspected& what, long part, int workers);
  const char* make_plan(const swell_inspected& what, int workers);

  [[nodiscard]] bool is_current(long part) const { return parts_[part].indices.is_current(); }
  [[nodiscard]] const GraphPlan& plan() const { return plan_; }
  /// As for swell_loop_next.
  [[nodiscard]] std::span<const int> bounds_of(int task) const { return bounds_[task]; }

 private:
  struct Part {
    struct Chain {
      int first, cycles;
      std::size_t end;  ///< Of its conflicts.
    };

    IndexCopy indices;
    std::vector<Chain> chains;
    std::vector<std::pair<int, int>> conflicts;  ///< The first and the last of a run of iterations.
  };
  class Chainer;

  std::vector<swell_bytes> written_;
  Writers writers_;
  std::vector<Part> parts_;
  GraphPlan plan_;
  std::vector<std::vector<int>> bounds_;
};

}  // namespace swell::cpu
