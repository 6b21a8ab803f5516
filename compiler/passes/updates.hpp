/// Follows the paths from a scalar's value before some code to its value after, and notes what they do to it.
#pragma once

#include <set>

#include "ir/nest.hpp"

namespace swell::passes {

bool is_extreme(ir::Fold fold);

class Updates {
 public:
  Updates(ir::Value before, ir::Value after, bool is_bool);

  [[nodiscard]] bool carries(ir::Value value) const { return carrying_.contains(value); }
  /// Whether every path from `before` to this value, in one type, adds to it once at most.
  [[nodiscard]] bool adds_once(ir::Value value) const;

  std::set<ir::Fold> folds;
  std::set<ir::Value> assigned;  ///< What replaces it under some condition.
  bool irregular = false;
  bool unseen = false;    ///< It passes through something opaque.
  bool reorders = false;  ///< Folding by rows would not give the serial bits.

 private:
  [[nodiscard]] std::optional<ir::Fold> logical_fold(ir::Value value, bool is_bool) const;
  void follow(ir::Value value);

  ir::Value before_;
  std::set<ir::Value> carrying_, followed_;
};

/// `if (x > best) { best = x; where = j; }`, with `>=` or the like, and under any further conditions.
struct Contest {
  ir::Fold fold;
  bool takes_ties;
};

/// If `after` is such a best value, and `follower_after` is assigned exactly when it is.
std::optional<Contest> contest_between(ir::Value before, ir::Value after, ir::Value follower_before,
                                       ir::Value follower_after);

}  // namespace swell::passes
