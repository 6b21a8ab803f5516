/// What the passes decide about a nest: all that emission needs besides the nest itself.
#pragma once

#include <set>
#include <variant>
#include <vector>

#include "ir/nest.hpp"

namespace swell::ir {

/// A condition to test where the nest begins. If it fails, the nest runs as written.
struct Check {
  enum Kind { kInRange, kExponent, kWithinRows, kApart, kAboveLimit };
  Kind kind;
  Value holds;
  std::string subject, other;
};

/// The least and the greatest value of something, as invariant `long`s.
struct Bounds {
  Value least = nullptr, greatest = nullptr;
};

/// The addresses of an array's separate rows, which are copied into one flat table where the nest begins.
struct RowTable {
  struct Dimension {
    Value stride;  ///< In bytes.
    Bounds subscripts;
  };

  /// Each pointer lies at `origin` plus its subscripts times their strides, within each row of `parent` if there is
  /// one.
  int parent = -1;
  Value origin = nullptr;
  std::vector<Dimension> dimensions;
  bool is_guarded = false;  ///< The nest may never read some of them, so they may not be there.
  /// Or else these are the addresses, and are used in turn.
  std::vector<Value> ring;
};

/// Bytes that the nest touches, to be told apart from all others: as offsets in each row of a table, or as addresses.
struct Region {
  int table = -1;
  Bounds bytes;
  bool written = false;
};

/// The terms are those of swell/abi.h.
struct Footprint {
  Bounds bytes, plane;
  Value stride = nullptr;
  bool written = false;
};

/// What a device needs of the bytes that are reached from one pointer: as offsets in each row of a table, or as
/// addresses.
struct Transfer {
  Site site;
  Value root = nullptr;
  int table = -1;
  Bounds bytes;
  long stored_bytes = 0;  ///< The least that one store writes; 0 if there is none.
};

/// origin + sum of strides[k] * (the cell's iteration on axis k).
struct Linear {
  Value origin = nullptr;
  std::vector<Value> strides;
};

/// The sum of these parts.
struct Address {
  Linear bytes;
  std::vector<std::pair<Value, Value>> gathered;  ///< An invariant factor, times a value of the cell.
  int table = -1;                                 ///< And the address that is this table's element `entry`.
  Linear entry;
};

/// Neighbouring accesses, to be prefetched where no window stages them.
struct Stream {
  Linear bytes;
  bool written = false;
};

/// The stretch of an array that the inner loops of one cell, and of no other, run through.
struct Record {
  Linear first;
  Value size;  ///< In bytes.
};

/// The terms are those of swell/abi.h.
struct Tap {
  int row = 0, column = 0;
  bool certain = false;
};

struct Window {
  enum Kind { kGrid, kPerRow, kPerColumn };
  enum Use { kRead, kUpdate, kProduce, kSpread };

  Address centre;
  Type type;
  Kind kind = kGrid;
  Use use = kRead;
  std::vector<Tap> taps;
  int scalar = -1;  ///< If it holds a scalar's value for each row, or its terms, which scalar; `centre` is then unset.
  int period = 0;
  bool inherits = false;  ///< A cell that may not store leaves the element of `period` rows before.
};

/// How the lanes make an access: from a window, or lane by lane in memory.
struct Placement {
  int window = -1, tap = -1;
  Address address;
};

struct Rim {
  int top = 0, bottom = 0, left = 0, right = 0;
};

struct LanePlan {
  Nest nest;  ///< As it is within the rim, where tests for the border are decided.
  std::optional<Rim> rim;
  int widest = 4;
  int margin = 0;
  int lane_by_lane = 0;
  std::vector<Window> windows;
  std::map<int, Placement> placements;  ///< By access. Those that the result does not need are absent.
};

/// The least and greatest distance on one axis; empty where there is no bound.
struct DistanceRange {
  std::optional<long> least, greatest;
  auto operator<=>(const DistanceRange&) const = default;
};

/// What becomes of a scalar.
struct Role {
  Fold fold = Fold::kNone;
  bool per_row = false;     ///< Each row has a value of its own.
  bool on_lanes = false;    ///< The cells update that value.
  bool recurs = false;      ///< A cell needs what the one before it left.
  bool ordered = false;     ///< A sum whose terms are kept, and added in serial order.
  int leader = -1;          ///< For kFollows: the minimum or maximum.
  bool takes_ties = false;  ///< For that: the last of equal values wins.
};

/// The innermost loop's bounds, where they differ from row to row. Its iterations count from the earliest first index.
struct Ragged {
  Value first, count;           ///< `long`s that depend on the outer indices.
  bool needs_last_row = false;  ///< To have a cell, which leaves a scalar its value.
};

/// An inner loop that only gathers a minimum, a maximum or an integer sum. Most of its iterations need nothing from the
/// neighbouring cells of the row, so they are run for a group of cells at once, one on each lane, and the cells skip
/// them.
struct Search {
  static constexpr int kGroup = 16;

  InnerLoop loop;
  Fold fold;
  std::string name;         ///< Of the variable that gathers; or else
  Value address = nullptr;  ///< the element that does.
  Value before, after;      ///< Its value around one iteration.
  /// The counters that the group may take, as `long`s in the indices of its first cell.
  Value begin, end;
};

/// An integer that is the only thing to pass along the row, and that each cell adds to. Its values for many cells are
/// worked out first, which leaves the cells independent.
struct Scan {
  int scalar;
  Value term;
};

/// The terms are those of swell/inspect.h.
struct Slice {
  Code code;
  std::set<long> variables;
  int stores = 0, sites = 0;
};

struct Slices {
  std::vector<Program::Variable> variables;
  std::vector<Program::Capture> captures;
  int index;
  Slice stores, touches;
  std::vector<Access> read, assigned;  ///< By name, or in the loop's header.
};

struct Schedule {
  std::vector<Value> firsts;  ///< Of each index, as a `long`.
  std::vector<Value> counts;  ///< Of each loop's iterations. An inner count may be evaluated only if the outer are > 0.
  std::map<long, long> least_counts;  ///< By axis, where it takes more than one iteration to make the checks safe.
  std::optional<Ragged> ragged;
  std::vector<Role> roles;  ///< For each scalar.
  std::vector<Check> checks;
  std::vector<RowTable> tables;
  std::vector<Region> regions;
  std::vector<Transfer> transfers;  ///< For a nest with a program, unless it rests on a promise.
  std::optional<Site> unbounded;    ///< An access that those leave out.
  std::optional<Refusal> off_device;
  bool on_device = false;
  std::vector<Footprint> footprints;  ///< For an `async` nest.
  std::vector<std::vector<DistanceRange>> distances;
  bool promised = false;         ///< The order rests on the `depend` clause.
  std::optional<Slices> slices;  ///< Or it is found at run time.

  bool coupled = false;
  int tile_skew = 0, row_skew = 0;
  int least_skew = 0;         ///< That tiles need if their rows run one after another.
  bool rows_overlap = false;  ///< With that skew, the cells of a step are independent.
  long latency = 0;           ///< As in swell/abi.h.
  bool diagonal = false;
  std::vector<Stream> streams;
  std::vector<Record> records;
  Value bytes = nullptr;  ///< Of the arrays whose extents are known.
  /// Cells with equal sums of weight times iteration are independent. Empty if there are no such weights.
  std::vector<long> hyperplane;
  std::variant<Refusal, LanePlan> lanes;
  std::vector<Search> searches;
  std::vector<Scan> scans;

  [[nodiscard]] bool has_row_vectors() const { return !searches.empty() || !scans.empty(); }
};

/// A nest for one outcome of the choices that it makes at run time, such as its directions.
struct Variant {
  /// By the number of loops that must have an iteration before the condition may be evaluated.
  std::multimap<int, Value> conditions;
  Nest nest;
  std::variant<Refusal, Schedule> verdict;
};

}  // namespace swell::ir
