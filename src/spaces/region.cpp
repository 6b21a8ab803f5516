#include "spaces/region.hpp"

namespace swell::spaces::detail {

Region region_of(const Spans& box) {
  Region region;
  for (int axis = 0; axis < SWELL_MAX_RANK; ++axis) append(region[axis], box[axis]);
  return region;
}

Region overlap(const Region& a, const Region& b) {
  Region both;
  for (int axis = 0; axis < SWELL_MAX_RANK; ++axis) {
    for (auto x = a[axis].begin(), y = b[axis].begin(); x != a[axis].end() && y != b[axis].end();
         x->end < y->end ? ++x : ++y)
      append(both[axis], swell::overlap(*x, *y));
  }
  return both;
}

Region overlap(Region region, const Spans& window) {
  for (int axis = 0; axis < SWELL_MAX_RANK; ++axis) {
    for (Span& run : region[axis]) run = swell::overlap(run, window[axis]);
    std::erase_if(region[axis], [](Span run) { return run.size() <= 0; });
  }
  return region;
}

bool meets(const Region& region, const Spans& window) {
  for (int axis = 0; axis < SWELL_MAX_RANK; ++axis) {
    const auto run = std::ranges::upper_bound(region[axis], window[axis].begin, {}, &Span::end);
    if (run == region[axis].end() || swell::overlap(*run, window[axis]).size() <= 0) return false;
  }
  return true;
}

bool contains(const Spans& outer, const Spans& inner) {
  return cell_count(swell::overlap(outer, inner)) == cell_count(inner);
}

void append(Runs& runs, Span span) {
  if (span.size() <= 0) return;
  if (runs.empty() || span.begin > runs.back().end) return runs.push_back(span);
  runs.back() = hull(runs.back(), span);
}

std::vector<Spans> boxes_of(const Region& region) {
  Sizes counts{};
  std::ranges::transform(region, counts.begin(), &Runs::size);
  std::vector<Spans> boxes(product_of(counts));
  for (long k = 0; k < std::ssize(boxes); ++k) {
    const Sizes place = place_of(k, counts);
    for (int axis = 0; axis < SWELL_MAX_RANK; ++axis) boxes[k][axis] = region[axis][place[axis]];
  }
  return boxes;
}

}  // namespace swell::spaces::detail
