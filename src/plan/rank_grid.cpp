#include "swell/plan/rank_grid.hpp"

#include <cmath>
#include <numeric>

#include "swell/core/buffer.hpp"

namespace swell {
namespace {

// Calls `visit` with every grid of at most `count` places and at most `most` on each axis, whose last free axis is as
// long as it can be.
void for_each_grid(const Sizes& most, long count, const auto& visit, Sizes grid = {1, 1, 1, 1}, int axis = 0) {
  if (axis == SWELL_MAX_RANK) return visit(grid);
  const long longest = std::min(most[axis], count);
  const bool is_last = std::all_of(most.begin() + axis + 1, most.end(), [](long size) { return size == 1; });
  for (grid[axis] = is_last ? longest : 1; grid[axis] <= longest; ++grid[axis])
    for_each_grid(most, count / grid[axis], visit, grid, axis + 1);
}

// The cells of one rank's side.
double side_of(const Sizes& extent, const Sizes& ranks, int axis) {
  double cells = 1;
  for (int other = 0; other < SWELL_MAX_RANK; ++other)
    cells *= other == axis ? 1 : static_cast<double>(divide_up(extent[other], ranks[other]));
  return cells;
}

}  // namespace

Spans overlap(Spans a, const Spans& b) {
  for (int axis = 0; axis < SWELL_MAX_RANK; ++axis) a[axis] = overlap(a[axis], b[axis]);
  return a;
}

long cell_count(const Spans& box) {
  if (std::ranges::any_of(box, [](Span side) { return side.size() <= 0; })) return 0;
  return size_product({box[0].size(), box[1].size(), box[2].size(), box[3].size()});
}

Sizes place_of(long number, const Sizes& extent) {
  Sizes place{};
  for (int axis = SWELL_MAX_RANK - 1; axis >= 0; number /= extent[axis--]) place[axis] = number % extent[axis];
  return place;
}

long number_of(const Sizes& place, const Sizes& extent) {
  long number = 0;
  for (int axis = 0; axis < SWELL_MAX_RANK; ++axis) number = number * extent[axis] + place[axis];
  return number;
}

Sizes choose_rank_grid(const Sizes& extent, long count, const Sizes& fixed,
                       const std::function<double(const Sizes&)>& cost) {
  double taken = 1;
  Sizes most{};
  for (int axis = 0; axis < SWELL_MAX_RANK; ++axis) {
    if (fixed[axis] < 0 || extent[axis] < 0) throw std::invalid_argument("swell: a size is negative");
    taken *= static_cast<double>(std::max(fixed[axis], 1L));
    most[axis] = fixed[axis] > 0 ? 1 : std::max(extent[axis], 1L);
  }
  if (taken > static_cast<double>(count) || (taken < static_cast<double>(count) && std::ranges::min(fixed) > 0)) {
    throw std::invalid_argument("swell: the ranks along the axes do not multiply to the " + std::to_string(count) +
                                " that there are");
  }
  const long left = count / static_cast<long>(taken);
  Sizes best{};
  double least = HUGE_VAL;
  for_each_grid(most, left, [&](Sizes grid) {
    for (int axis = 0; axis < SWELL_MAX_RANK; ++axis) {
      if (grid[axis] < std::min(most[axis], left / (product_of(grid) / grid[axis]))) return;
    }
    for (int axis = 0; axis < SWELL_MAX_RANK; ++axis)
      grid[axis] = std::min(std::max(grid[axis], fixed[axis]), std::max(extent[axis], 1L));
    if (const double own = cost(grid); own <= least || best[0] == 0) best = grid, least = own;
  });
  return best;
}

Sizes choose_rank_grid(const Sizes& extent, long count, const Sizes& fixed) {
  return choose_rank_grid(extent, count, fixed, [&](const Sizes& ranks) {
    double cells = side_of(extent, ranks, -1);
    for (int axis = 0; axis < SWELL_MAX_RANK; ++axis)
      cells += static_cast<double>(std::min(ranks[axis] - 1, 2L)) * side_of(extent, ranks, axis);
    return cells;
  });
}

double faces_between_nodes(const Sizes& extent, const Sizes& ranks, std::span<const int> placed,
                           std::span<const int> nodes) {
  double faces = 0;
  for (long axis = SWELL_MAX_RANK - 1, stride = 1; axis >= 0; stride *= ranks[axis--]) {
    long links = 0;
    for (long k = 0; k < std::ssize(placed); ++k)
      links += k / stride % ranks[axis] > 0 && nodes[placed[k]] != nodes[placed[k - stride]];
    faces += static_cast<double>(links) * side_of(extent, ranks, static_cast<int>(axis));
  }
  return faces;
}

std::vector<int> place_ranks(const Sizes& extent, const Sizes& ranks, std::span<const int> nodes) {
  std::vector<int> by_node(nodes.size());
  std::iota(by_node.begin(), by_node.end(), 0);
  std::ranges::sort(by_node, {}, [&](int rank) { return std::pair(nodes[rank], rank); });
  std::vector<int> best(by_node.begin(), by_node.begin() + product_of(ranks));
  double least = faces_between_nodes(extent, ranks, best, nodes);
  const long on_node = std::ranges::count(nodes, nodes[0]);
  for_each_grid(ranks, on_node, [&](const Sizes& brick) {
    if (least == 0 || product_of(brick) != on_node) return;
    Sizes bricks{};
    std::ranges::transform(ranks, brick, bricks.begin(), divide_up);
    std::vector<int> placed(best.size());
    auto next = by_node.begin();
    for (long k = 0; k < product_of(bricks) * on_node; ++k) {
      Sizes place = place_of(k / on_node, bricks);
      const Sizes within = place_of(k % on_node, brick);
      for (int axis = 0; axis < SWELL_MAX_RANK; ++axis) place[axis] = place[axis] * brick[axis] + within[axis];
      if (std::ranges::equal(place, ranks, std::less())) placed[number_of(place, ranks)] = *next++;
    }
    if (const double faces = faces_between_nodes(extent, ranks, placed, nodes); faces < least)
      best = std::move(placed), least = faces;
  });
  return best;
}

}  // namespace swell
