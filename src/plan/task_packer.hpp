#pragma once

#include <cstdint>

#include "swell/core/buffer.hpp"
#include "swell/plan/graph_plan.hpp"

namespace swell::plan {

/// Where a node runs. The greatest of several marks is on the latest step; 0 is that of a node without a place.
struct Mark {
  static constexpr std::uint64_t kWorkerBits = 0xffff0000;
  static constexpr int kMostWorkers = 0xffff;

  std::uint64_t bits;

  static Mark of(long step, int worker) {
    return {static_cast<std::uint64_t>(step) << 32 | static_cast<std::uint64_t>(worker) << 16};
  }
  [[nodiscard]] long step() const { return static_cast<long>(bits >> 32); }
  [[nodiscard]] int worker() const { return static_cast<int>((bits & kWorkerBits) >> 16); }
  [[nodiscard]] int front() const { return static_cast<int>(bits & 0xffff); }
  [[nodiscard]] bool precedes(Mark other) const {
    return bits >> 16 == other.bits >> 16 ? bits < other.bits : step() < other.step();
  }
};

/// Of all nodes, of which there must be some.
double cycles_of(const Graph& graph, const GraphOptions& options);

/// Gives nodes their marks, in one pass.
class TaskPacker {
 public:
  struct Bin {
    long cycles = 0;
    int fronts = 0;
  };

  TaskPacker(const Graph& graph, const GraphOptions& options);

  /// Packs the nodes at some places of the serial order, as if there were no others. Returns the speed-up that the
  /// workers would give, or 0 if there would be far too many steps.
  double pack(int first, int end, int workers, long capacity);

  [[nodiscard]] Mark mark(int name) const { return marks_[name]; }
  [[nodiscard]] int workers() const { return workers_; }
  [[nodiscard]] long capacity() const { return capacity_; }
  /// By step and worker.
  [[nodiscard]] const std::vector<Bin>& bins() const { return bins_; }
  [[nodiscard]] long bin_of(Mark mark) const { return mark.step() * workers_ + mark.worker(); }

 private:
  /// Leads from a step to the first that may have room.
  class Shortcuts {
   public:
    long from(long step);
    void close(long step) { next_[step] = static_cast<int>(step + 1); }

   private:
    std::vector<int> next_;
  };

  Mark open_task(long step, int wanted, bool is_owner);

  const Graph& graph_;
  const GraphOptions& options_;
  Buffer buffer_;
  Mark* marks_;
  int first_ = 0, end_ = 0, workers_ = 1;
  long capacity_ = 1;
  std::vector<Bin> bins_;
  std::vector<int> first_open_;       ///< By step: the workers before it have no room.
  std::vector<Shortcuts> shortcuts_;  ///< For each owner, or one for all.
};

}  // namespace swell::plan
