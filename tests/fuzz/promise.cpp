#include "fuzz/promise.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <optional>
#include <set>

namespace swell::fuzz {
namespace {

using Distance = std::vector<int>;

// In iterations, from the earlier to the later of two cells that meet in one element.
std::optional<Distance> distance(const Loops& loops, const Offset& a, const Offset& b) {
  Distance forwards, backwards;
  for (int axis = 0; axis < loops.rank(); ++axis) {
    const int apart = a[axis] - b[axis], step = loops.axes[axis].step;
    if (apart % step != 0) return std::nullopt;
    forwards.push_back(apart / step);
    backwards.push_back(-apart / step);
  }
  if (forwards == backwards) return std::nullopt;
  return std::max(forwards, backwards);
}

}  // namespace

bool can_promise(const Draft& draft) {
  return draft.hazard == Hazard::kNone && draft.loops.rank() > 1 &&
         std::ranges::all_of(draft.arrays, [&](const Array& array) {
           return !array.written ||
                  (std::ssize(array.dimensions) == draft.loops.rank() && array.dimensions[0].period == 0);
         });
}

std::string depend_clause(Draft& draft) {
  std::set<Distance> distances;
  for (const Access& store : draft.accesses) {
    for (const Access& other : draft.accesses) {
      if (!store.is_store || store.array != other.array) continue;
      if (const auto found = distance(draft.loops, store.offset, other.offset)) distances.insert(*found);
    }
  }
  const bool upwind = std::ranges::all_of(distances, [](const Distance& d) { return std::ranges::min(d) >= 0; });
  if (distances.empty() || (upwind && draft.random.percent(60))) return " depend(upwind)";
  std::vector<std::string> parts;
  parts.reserve(distances.size());
  for (const Distance& d : distances) parts.push_back(fmt::format("({})", fmt::join(d, ",")));
  return fmt::format(" depend({})", fmt::join(parts, ", "));
}

}  // namespace swell::fuzz
