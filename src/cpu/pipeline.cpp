#include "cpu/pipeline.hpp"

#include <algorithm>

#include "cpu/patience.hpp"

namespace swell::cpu {

Pipeline::Pipeline(const Plan& plan, int most_workers, trace::Sweep sweep, long chain)
    : plan_(plan),
      sweep_(sweep),
      chain_(chain),
      strip_length_(strip_positions(plan, 0).size()),
      lead_(lead_for(plan, most_workers)),
      counters_(plan.shape.coupled && most_workers > 1 ? most_workers + 1 : 0),
      end_strip_(strip_count(plan)) {}

long Pipeline::progress(long strip, long position) const {
  const Span positions = strip_positions(plan_, strip);
  return strip * strip_length_ + std::min(position, positions.end) - positions.begin;
}

Span Pipeline::live_positions(long strip, const long* spans) const {
  if (!spans || plan_.shape.rank > 2) return strip_positions(plan_, strip);
  Span live = kNothing;
  for (Span rows = strip_cells(plan_, strip); rows.size() > 0; ++rows.begin) {
    const long first = spans[2 * rows.begin], end = std::max(spans[2 * rows.begin + 1], first + 1);
    live = hull(live, shifted({first, end}, plan_.shape.tile_skew * rows.begin));
  }
  return live;
}

void Pipeline::publish(const Cursor& cursor) {
  const Tile& tile = cursor.tile;
  if (counters_.empty() || tile.strip < 0) return;
  // Release: the tile's writes, and its reads of old values, come before whatever the next strip does with them.
  counter_of(tile.strip).store(progress(tile.strip, tile.positions.end), std::memory_order_release);
}

bool Pipeline::ends_strip(const Tile& tile) const {
  return tile.strip >= 0 && tile.positions.end == strip_positions(plan_, tile.strip).end;
}

bool Pipeline::advance(Cursor& cursor) {
  publish(cursor);
  if (!sweep_) return take_tile(cursor);
  cursor.log.end_tile(sweep_, chain_, ends_strip(cursor.tile));
  return take_tile(cursor) && (cursor.log.begin_tile(cursor.tile.strip, cursor.tile.positions), true);
}

bool Pipeline::take_tile(Cursor& cursor) {
  Tile& tile = cursor.tile;
  const bool claims = tile.strip < 0 || ends_strip(tile);
  if (claims) tile.strip = next_strip_.value.fetch_add(1, std::memory_order_relaxed);
  if (tile.strip >= end_strip_.load(std::memory_order_relaxed)) return false;
  const Span all = strip_positions(plan_, tile.strip);
  if (claims) cursor.live = live_positions(tile.strip, cursor.spans);
  // What lies on either side of the cells is a single tile.
  const long position = claims ? all.begin : tile.positions.end;
  tile.positions = position < cursor.live.begin  ? Span{position, cursor.live.begin}
                   : position >= cursor.live.end ? Span{position, all.end}
                                                 : tile_at(plan_, tile.strip, position);
  if (counters_.empty() || tile.strip == 0) return true;
  const long before = tile.strip - 1;
  return wait_for(counter_of(before), progress(before, tile.positions.end + lead_), before, cursor.seen);
}

bool Pipeline::await_strip_before(Cursor& cursor) {
  const long before = cursor.tile.strip - 1;
  return counters_.empty() ||
         wait_for(counter_of(before), progress(before, strip_positions(plan_, before).end), before, cursor.seen);
}

bool Pipeline::await_turn(long strip) {
  long seen = 0;
  return wait_for(turn_.value, strip, strip - 1, seen);
}

// Release: what was done in this turn comes before the next.
void Pipeline::end_turn(long strip) { turn_.value.store(strip + 1, std::memory_order_release); }

// False if the strip that would move the counter has been given up.
bool Pipeline::wait_for(const std::atomic<long>& counter, long needed, long strip, long& seen) const {
  // Acquire: pairs with the release in publish() or end_turn().
  for (Patience patience; seen < needed && (seen = counter.load(std::memory_order_acquire)) < needed;
       patience.pause()) {
    if (strip >= end_strip_.load(std::memory_order_relaxed)) return false;
  }
  return true;
}

void Pipeline::abandon_from(long strip) {
  long end = end_strip_.load(std::memory_order_relaxed);
  while (strip < end && !end_strip_.compare_exchange_weak(end, strip, std::memory_order_relaxed)) {
  }
}

}  // namespace swell::cpu
