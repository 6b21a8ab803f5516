/// Between the sweeps on lanes, which the user's compiler builds, and the rest, which is in the library.
#pragma once

#include <functional>

#include "swell/align/box.hpp"
#include "swell/core/buffer.hpp"
#include "swell/plan/graph_plan.hpp"

namespace swell::align::detail {

/// How scores lie in integers of so many bytes.
struct Range {
  int bytes;
  long zero;     ///< Stands for the score 0.
  long floor;    ///< Stands for a score that no cell is below.
  long highest;  ///< The greatest score that the next cell can be worked out from.
};

/// Pairs that each take a lane. A result whose score is out of range gets kNever.
struct Batch {
  const Options& options;
  Range range;
  std::span<const Pair> all;
  std::span<const int> places;
  Alignment* results;
  long rows, columns;  ///< The most; the latter rounded up to whole strips.
  bool shares_query;
};

/// A thread's memory for the scores of a batch.
struct Workspace {
  Buffer buffer;
  long size = 0;
};

/// What the sweep of a box leaves.
struct Outflow {
  std::vector<Face<long>> faces;  ///< Of the last column.
  long best = kNever;             ///< Of the cells off the corner at which a path may end.
};

/// One box on all lanes. In a *pass* each lane holds `held` letters of the query, and takes the target `tile` letters
/// at a time, one step after the lane before it.
struct LongPair {
  const Box& box;
  const Scoring& scoring;
  Range range;
  long passes, held, tile;
  /// Calls `work(pass, first_step, end_step)` for each pass's steps in order, and behind those of the pass before.
  std::function<void(long steps, const std::function<void(long, long, long)>& work)> pipeline;
  Outflow& outflow;
};

struct Engine {
  int vector_bytes;
  void (*batch)(const Batch&, Workspace&);
  bool (*long_pair)(const LongPair&);  ///< False if a score is out of range.
  void (*run)(const Cpu&, const GraphPlan&, const std::function<void(int)>&);
};

/// Empty if the integers are too narrow. A local alignment may still outgrow a range that it is given.
std::optional<Range> range_of(const Scoring& scoring, Mode start, long rows, long columns, int bytes,
                              bool is_banded = false);

std::vector<Alignment> schedule(const Engine& engine, std::span<const Pair> pairs, const Options& options);

auto with_integer(int bytes, const auto& use) {
  return bytes == 1   ? use(std::int8_t{})
         : bytes == 2 ? use(std::int16_t{})
         : bytes == 4 ? use(std::int32_t{})
                      : use(std::int64_t{});
}

template <class V>
Costs<V> costs_of(const Scoring& scoring, const Range& range) {
  return {V::all(scoring.open + scoring.extend), V::all(scoring.extend), V::all(range.floor)};
}

}  // namespace swell::align::detail
