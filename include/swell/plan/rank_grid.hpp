/// How a box of cells is shared among ranks: the ranks form a grid, and each has a box.
#pragma once

#include <functional>
#include <span>
#include <vector>

#include "swell/plan/face_plan.hpp"

namespace swell {

/// A box. On the axes beyond its rank it is {0, 1}.
using Spans = std::array<Span, SWELL_MAX_RANK>;

Spans overlap(Spans a, const Spans& b);
/// 0 if any side is empty.
long cell_count(const Spans& box);

/// One of `parts` nearly equal parts of a range. The longer ones come first.
inline Span part_of(Span whole, long part, long parts) {
  const long least = whole.size() / parts, longer = whole.size() % parts;
  const long begin = whole.begin + part * least + std::min(part, longer);
  return {begin, begin + least + (part < longer)};
}

/// The ranks along each axis that cost least, of the grids to which no further layer of ranks could be added. No axis
/// gets more ranks than cells, so some of the `count` may be left over. `fixed` is 0 where the choice is free.
///
/// Throws std::invalid_argument if the fixed numbers do not fit the count.
Sizes choose_rank_grid(const Sizes& extent, long count, const Sizes& fixed,
                       const std::function<double(const Sizes&)>& cost);
/// By the size and the surface of the largest box.
Sizes choose_rank_grid(const Sizes& extent, long count, const Sizes& fixed);

/// The rank at each place of the grid, the last axis contiguous. `nodes` names the node of each rank by its first rank.
/// Each node gets a brick of places, shaped so that few faces lie between nodes. Rank 0 is at the first place.
std::vector<int> place_ranks(const Sizes& extent, const Sizes& ranks, std::span<const int> nodes);

/// The faces of cells that lie between different nodes.
double faces_between_nodes(const Sizes& extent, const Sizes& ranks, std::span<const int> placed,
                           std::span<const int> nodes);

/// The place of a number in a box, with the last axis contiguous; and the reverse.
Sizes place_of(long number, const Sizes& extent);
long number_of(const Sizes& place, const Sizes& extent);

inline long product_of(const Sizes& sizes) { return sizes[0] * sizes[1] * sizes[2] * sizes[3]; }

}  // namespace swell
