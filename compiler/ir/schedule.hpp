/// What the passes decide about a nest: all that emission needs besides the nest itself.
#pragma once

#include <variant>
#include <vector>

#include "ir/nest.hpp"

namespace swell::ir {

/// A condition to test where the nest begins. If it fails, the nest runs as written.
struct Check {
  enum Kind { kInRange, kExponent, kWithinRows, kApart };
  Kind kind;
  Value holds;
  std::string subject, other;
};

/// An address: origin + sum of strides[k] * (the cell's iteration on axis k) + sum of factor * value.
struct Address {
  Value origin = nullptr;
  std::vector<Value> strides;
  std::vector<std::pair<Value, Value>> gathered;  ///< An invariant factor, and a value of the cell.
};

/// The terms are those of swell/abi.h.
struct Tap {
  int row = 0, column = 0;
  bool certain = false;
};

struct Window {
  enum Kind { kGrid, kPerRow, kPerColumn };
  enum Use { kRead, kUpdate, kProduce };

  Address centre;
  Type type;
  Kind kind = kGrid;
  Use use = kRead;
  std::vector<Tap> taps;
  int scalar = -1;  ///< If it holds a scalar's value for each row, which scalar; `centre` is then unset.
};

/// How the lanes make an access: from a window, or lane by lane in memory.
struct Placement {
  int window = -1, tap = -1;
  Address address;
};

struct LanePlan {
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

struct Schedule {
  std::vector<Value> counts;  ///< Of each loop's iterations. An inner count may be evaluated only if the outer are > 0.
  std::vector<Fold> folds;    ///< For each scalar.
  std::vector<Check> checks;
  std::vector<std::vector<DistanceRange>> distances;
  bool promised = false;  ///< The order rests on the `depend` clause.

  bool coupled = false;
  int tile_skew = 0, row_skew = 0;
  long latency = 0;  ///< As in swell/abi.h.
  bool diagonal = false;
  std::vector<Address> streams;  ///< To prefetch in diagonal order.
  /// Cells with equal sums of weight times iteration are independent. Empty if there are no such weights.
  std::vector<long> hyperplane;
  std::variant<Refusal, LanePlan> lanes;
};

}  // namespace swell::ir
