// Where the separate rows of a nest's arrays lie, and whether they lie apart.
#include <sys/uio.h>
#include <unistd.h>

#include <algorithm>
#include <climits>
#include <cstring>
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

int swell_read_rows(long* rows, long first, long stride, long count, int may_be_absent) {
  constexpr long kSize = sizeof *rows, kBatch = 256;
  const auto place = [&](long k) { return reinterpret_cast<void*>(first + k * stride); };
  if (!may_be_absent) {
    for (long k = 0; k < count; ++k) std::memcpy(rows + k, place(k), kSize);
    return 1;
  }
  for (long done = 0; done < count; done += kBatch) {
    const long batch = std::min(count - done, kBatch), pieces = stride == kSize ? 1 : batch;
    const iovec to{rows + done, static_cast<std::size_t>(batch * kSize)};
    iovec from[kBatch];
    for (long k = 0; k < pieces; ++k) from[k] = {place(done + k), to.iov_len / pieces};
    if (process_vm_readv(getpid(), &to, 1, from, pieces, 0) != batch * kSize) return 0;
  }
  return 1;
}

int swell_apart(const swell_region* regions, int count) {
  try {
    return are_apart({regions, regions + count});
  } catch (const std::bad_alloc&) {
    return 0;
  }
}
