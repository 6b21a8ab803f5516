#include "passes/updates.hpp"

#include <algorithm>

#include "passes/guards.hpp"

namespace swell::passes {

using ir::Fold;
using ir::Op;
using ir::Value;

namespace {

std::optional<Fold> fold_of(Value value) {
  if (value->type == ir::kCondition) return std::nullopt;
  switch (value->op) {
    case Op::kAdd:
    case Op::kSubtract: return value->type.is_number() ? std::optional(Fold::kSum) : std::nullopt;
    case Op::kMultiply: return Fold::kProduct;
    case Op::kMin: return Fold::kMin;
    case Op::kMax: return Fold::kMax;
    case Op::kMinNumber: return Fold::kMinNumber;
    case Op::kMaxNumber: return Fold::kMaxNumber;
    case Op::kAnd: return Fold::kAnd;
    case Op::kOr: return Fold::kOr;
    case Op::kXor: return Fold::kXor;
    default: return std::nullopt;
  }
}

// `after` as "if all of these hold, this value; otherwise `before`".
struct Assignment {
  std::set<Value> conditions;
  Value value;
};

Assignment assignment_in(Value before, Value after) {
  Assignment found{{}, after};
  while (found.value->op == Op::kSelect && found.value->args[2] == before) {
    for (const Value part : conjuncts(found.value->args[0])) found.conditions.insert(part);
    found.value = found.value->args[1];
  }
  return found;
}

// A comparison sees a narrow integer promoted.
Value unpromoted(Value value) {
  const bool widens = value->op == Op::kConvert && value->type.is_integer() && value->args[0]->type.is_integer() &&
                      ir::holds(value->type, value->args[0]->type);
  return widens ? value->args[0] : value;
}

}  // namespace

bool is_extreme(Fold fold) {
  return fold == Fold::kMin || fold == Fold::kMax || fold == Fold::kMinNumber || fold == Fold::kMaxNumber;
}

Updates::Updates(Value before, Value after, bool is_bool) : before_(before) {
  const std::vector<Value> values = ir::reachable({after});
  carrying_.insert(before_);
  for (std::size_t known = 0; known != carrying_.size();) {  // Twice or more only around the cell's own loops.
    known = carrying_.size();
    for (const Value value : values) {
      if (std::ranges::any_of(value->args, [&](Value arg) { return carries(arg); })) carrying_.insert(value);
    }
  }
  if (const std::optional<Fold> logical = carries(after) ? logical_fold(after, is_bool) : std::nullopt) {
    folds.insert(*logical);
  } else if (carries(after)) {
    follow(after);
  }
}

bool Updates::adds_once(Value value) const {
  const std::vector<Value> parts = ir::reachable({value}, [&](Value part) { return !carries(part); });
  std::map<Value, int> additions;
  for (const Value part : parts) {
    if (!carries(part) || part == before_) continue;
    for (const Value arg : part->args) additions[part] = std::max(additions[part], additions[arg]);
    additions[part] += part->op != Op::kSelect;
    if (part->op == Op::kConvert || additions[part] > 1) return false;
  }
  return true;
}

// `x = x || c`, `x = x && c`, and on a bool also `x |= c` and `x &= c`.
std::optional<Fold> Updates::logical_fold(Value value, bool is_bool) const {
  if (value->op != Op::kConvert || value->args[0]->type != ir::kCondition || !before_->type.is_integer())
    return std::nullopt;
  std::set<Op> joins;
  for (value = value->args[0]; value != before_;) {
    const bool tests =
        value->op == Op::kNot && value->args[0]->op == Op::kEqual && ir::is_constant(value->args[0]->args[1], 0);
    const bool widens = value->op == Op::kConvert && value->type.is_integer() &&
                        (value->args[0]->type == ir::kCondition ||
                         (value->args[0]->type.is_integer() && ir::holds(value->type, value->args[0]->type)));
    const bool joins_two = (value->op == Op::kOr || value->op == Op::kAnd) &&
                           (is_bool || value->type == ir::kCondition) &&
                           carries(value->args[0]) != carries(value->args[1]);
    if (!tests && !widens && !joins_two) return std::nullopt;
    if (joins_two) joins.insert(value->op);
    value = tests ? value->args[0]->args[0] : value->args[joins_two && carries(value->args[1])];
  }
  if (joins.size() != 1) return std::nullopt;
  return joins.contains(Op::kOr) ? Fold::kAny : Fold::kAll;
}

void Updates::follow(Value value) {
  if (value == before_ || !followed_.insert(value).second) return;
  const bool real = value->type.kind == ir::Type::kReal;
  if (value->op == Op::kOpaque || value->op == Op::kInnerIndex) {
    unseen = true;
  } else if (value->op == Op::kSelect && !carries(value->args[0])) {
    for (const Value side : {value->args[1], value->args[2]}) {
      carries(side) ? follow(side) : static_cast<void>(assigned.insert(side));
    }
  } else if (value->op == Op::kConvert) {
    const ir::Type from = value->args[0]->type;
    const bool same_kind = real ? from.kind == ir::Type::kReal : from.is_integer();
    irregular = irregular || !same_kind || value->type.bytes < before_->type.bytes;
    follow(value->args[0]);
  } else if (const std::optional<Fold> fold = fold_of(value)) {
    const bool on_left = carries(value->args[0]);
    const bool extreme = is_extreme(*fold);
    irregular = irregular || (on_left && carries(value->args[1])) || (value->op == Op::kSubtract && !on_left) ||
                (extreme && value->type != before_->type);
    // `x > best ? x : best` passes over a NaN and keeps the first of equal zeros, in any grouping.
    const bool keeps_first = (value->op == Op::kMin || value->op == Op::kMax) && !on_left;
    const bool of_numbers = *fold == Fold::kMinNumber || *fold == Fold::kMaxNumber;
    reorders = reorders || (real && !keeps_first && !of_numbers);
    folds.insert(*fold);
    follow(value->args[on_left ? 0 : 1]);
  } else {
    irregular = true;
  }
}

std::optional<Contest> contest_between(Value before, Value after, Value follower_before, Value follower_after) {
  const auto mentions = [](Value value, Value wanted) {
    return ir::depends_on(value, [&](Value part) { return part == wanted; });
  };
  Assignment best = assignment_in(before, after), follower = assignment_in(follower_before, follower_after);
  const auto test = std::ranges::find_if(follower.conditions, [&](Value part) { return mentions(part, before); });
  if (test == follower.conditions.end() || ((*test)->op != Op::kLess && (*test)->op != Op::kLessEqual))
    return std::nullopt;
  const Value comparison = *test, low = unpromoted(comparison->args[0]), high = unpromoted(comparison->args[1]);
  const Contest contest{low == before ? Fold::kMax : Fold::kMin, comparison->op == Op::kLessEqual};
  const Value rival = low == before ? high : low;
  // The graph has made a minimum or maximum of the best value's own test, where that is exact.
  const bool is_folded = best.value->op == (low == before ? Op::kMax : Op::kMin) && best.value->args[0] == rival &&
                         best.value->args[1] == before && (!contest.takes_ties || before->type.is_integer());
  if (is_folded) best.conditions.insert(comparison);
  if ((low != before && high != before) || (!is_folded && best.value != rival) ||
      best.conditions != follower.conditions)
    return std::nullopt;
  follower.conditions.erase(comparison);
  follower.conditions.insert({rival, follower.value});
  const auto is_carried = [&](Value part) { return mentions(part, before) || mentions(part, follower_before); };
  return std::ranges::any_of(follower.conditions, is_carried) ? std::nullopt : std::optional(contest);
}

}  // namespace swell::passes
