#include "cpu/pipeline.hpp"

#include <algorithm>
#include <thread>

namespace swell::cpu {
namespace {

// A few microseconds: longer than a hand-over between running workers, and much shorter than a time slice.
constexpr int kSpinsBeforeYield = 128;

void relax() {
#ifdef __x86_64__
  __builtin_ia32_pause();
#endif
}

}  // namespace

Pipeline::Pipeline(const Plan& plan, int most_workers)
    : plan_(plan),
      strip_length_(strip_positions(plan, 0).size()),
      lead_(lead_for(plan, most_workers)),
      counters_(plan.shape.coupled && most_workers > 1 ? most_workers + 1 : 0),
      end_strip_(strip_count(plan)) {}

long Pipeline::progress(long strip, long position) const {
  const Span positions = strip_positions(plan_, strip);
  return strip * strip_length_ + std::min(position, positions.end) - positions.begin;
}

bool Pipeline::advance(Cursor& cursor) {
  Tile& tile = cursor.tile;
  const bool synchronised = !counters_.empty();
  if (synchronised && tile.strip >= 0) {
    // Release: the tile's writes, and its reads of old values, come before whatever the next strip does with them.
    counter_of(tile.strip).store(progress(tile.strip, tile.positions.end), std::memory_order_release);
  }
  long position = tile.positions.end;
  if (tile.strip < 0 || position == strip_positions(plan_, tile.strip).end) {
    tile.strip = next_strip_.value.fetch_add(1, std::memory_order_relaxed);
    position = strip_positions(plan_, tile.strip).begin;
  }
  if (tile.strip >= end_strip_.load(std::memory_order_relaxed)) return false;
  tile.positions = tile_at(plan_, tile.strip, position);
  return !synchronised || tile.strip == 0 || wait_for(tile.strip - 1, tile.positions.end + lead_, cursor);
}

bool Pipeline::wait_for(long strip, long position, Cursor& cursor) {
  const long needed = progress(strip, position);
  for (int spins = 0; cursor.seen < needed; ++spins) {
    if (spins > 0) {
      if (strip >= end_strip_.load(std::memory_order_relaxed)) return false;
      if (spins < kSpinsBeforeYield) {
        relax();
      } else {
        spins = kSpinsBeforeYield;
        std::this_thread::yield();
      }
    }
    // Acquire: pairs with the release in advance().
    cursor.seen = counter_of(strip).load(std::memory_order_acquire);
  }
  return true;
}

void Pipeline::abandon_from(long strip) {
  long end = end_strip_.load(std::memory_order_relaxed);
  while (strip < end && !end_strip_.compare_exchange_weak(end, strip, std::memory_order_relaxed)) {
  }
}

}  // namespace swell::cpu
