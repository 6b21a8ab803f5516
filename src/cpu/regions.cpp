// Whether the separate rows of a nest's arrays lie apart.
#include <algorithm>
#include <climits>
#include <new>
#include <span>
#include <vector>

#include "swell/abi.h"

namespace {

struct Stretch {
  long least, greatest;
  bool written, is_row;
};

bool are_apart(std::span<const swell_region> regions) {
  std::vector<Stretch> stretches;
  for (const swell_region& region : regions) {
    if (!region.rows) stretches.push_back({region.least, region.greatest, region.written != 0, false});
    for (const long row : std::span(region.rows, region.row_count)) {
      if (row != 0) stretches.push_back({row + region.least, row + region.greatest, region.written != 0, true});
    }
  }
  // Allocators hand out rows in long runs, which a merge sort is quick at.
  std::ranges::stable_sort(stretches, {}, &Stretch::least);
  long reached[2][2] = {{LONG_MIN, LONG_MIN}, {LONG_MIN, LONG_MIN}};  // By `written` and `is_row`.
  for (const Stretch& stretch : stretches) {
    for (const bool written : {true, !stretch.written}) {
      for (const bool is_row : {true, !stretch.is_row}) {
        if (stretch.least <= reached[written][is_row]) return false;
      }
    }
    long& own = reached[stretch.written][stretch.is_row];
    own = std::max(own, stretch.greatest);
  }
  return true;
}

}  // namespace

int swell_apart(const swell_region* regions, int count) {
  try {
    return are_apart({regions, regions + count});
  } catch (const std::bad_alloc&) {
    return 0;
  }
}
