/// A file that SWELL_TRACE has written. Times are in seconds.
#pragma once

#include <map>
#include <optional>
#include <string>
#include <vector>

namespace swell::timeline {

struct Interval {
  double begin = 0, end = 0;

  [[nodiscard]] double seconds() const { return end - begin; }
};

struct Worker {
  long rank = 0, thread = 0;

  auto operator<=>(const Worker&) const = default;
};

/// Some tiles of a strip, or a task of a graph.
struct Piece : Interval {
  Worker worker;
  double waited = 0;
  long chain = 0, number = 0;  ///< Of the strip or the task.
  long from = 0, to = 0;       ///< The tiles' positions.
  long needs = -1;             ///< A task.

  [[nodiscard]] double busy() const { return seconds() - waited; }
};

/// Where a sweep lies in one that is shared among ranks.
struct Part {
  long whole;  ///< The rank's so-manieth such sweep.
  Interval time;
  long row, column, pass;
};

struct Sweep : Interval {
  std::string name, form;
  Worker caller;
  long threads = 1, rows = 0, columns = 0, strip = 1, tile = 1, skew = 0, lead = 0, bytes = 0;
  bool is_coupled = false, is_on_lanes = false;
  std::vector<Piece> pieces;
  std::optional<Part> part;
};

struct Total {
  long count = 0;
  double seconds = 0;
};

struct Timeline {
  std::vector<Sweep> sweeps;
  /// Of all other events, by their category and name.
  std::map<std::pair<std::string, std::string>, Total> others;
  std::optional<Interval> span;
};

/// A name from a file, without what would steer a terminal.
std::string printable(std::string name);

/// Throws io::InputError.
Timeline read_timeline(const std::string& path);

}  // namespace swell::timeline
