#pragma once

#include <atomic>
#include <optional>
#include <vector>

#include "cpu/tile_log.hpp"

namespace swell::cpu {

struct Tile {
  long strip = -1;
  Span positions;
};

/// The scheduler: hands a plan's tiles to any number of workers, in an order that respects the dependences.
///
/// Strips are claimed in order and each waits only for the one before it, which is therefore running or done. So the
/// sweep finishes however few of the workers turn up.
class Pipeline {
 public:
  /// A worker's place in the sweep.
  struct Cursor {
    Tile tile;
    long seen = 0;  ///< The last progress read from the strip before, which spares most waits a cache miss.
    Span live;      ///< The positions at which the strip may have cells.
    const long* spans = nullptr;  ///< Those of swell_nest.
    TileLog log;
  };

  /// The last two are for the timeline.
  Pipeline(const Plan& plan, int most_workers, trace::Sweep sweep = {}, long chain = 0);

  /// Tells the next strip that the cursor's tile is done. advance() does that too.
  void publish(const Cursor& cursor);
  [[nodiscard]] bool ends_strip(const Tile& tile) const;
  /// Waits until every earlier strip has ended its turn. False if one never will.
  bool await_turn(long strip);
  void end_turn(long strip);

  /// Finishes the cursor's tile, if it has one, and waits until the next may run. False when no tile is left.
  bool advance(Cursor& cursor);

  /// Waits until the strip before the cursor's has ended. False if it never will.
  bool await_strip_before(Cursor& cursor);

  /// Gives up on `strip` and all that follow it. Earlier strips still finish, as they would have in the serial loop.
  void abandon_from(long strip);

 private:
  /// Alone in its pair of cache lines, without the cost of an aligned allocation.
  struct Counter {
    char before[120];
    std::atomic<long> value{0};
    char after[120];
  };

  bool take_tile(Cursor& cursor);
  [[nodiscard]] long progress(long strip, long position) const;
  std::atomic<long>& counter_of(long strip) { return counters_[strip % counters_.size()].value; }
  [[nodiscard]] Span live_positions(long strip, const long* spans) const;
  bool wait_for(const std::atomic<long>& counter, long needed, long strip, long& seen) const;

  const Plan& plan_;
  trace::Sweep sweep_;
  long chain_, strip_length_, lead_;
  /// A ring: strips finish in order, so one more counter than workers is enough. A counter only grows, and a later
  /// strip's progress implies that the earlier strip is done.
  std::vector<Counter> counters_;
  /// Orders nothing but the abandoning itself.
  std::atomic<long> end_strip_;
  /// A ticket; it orders nothing.
  Counter next_strip_;
  Counter turn_;
};

}  // namespace swell::cpu
