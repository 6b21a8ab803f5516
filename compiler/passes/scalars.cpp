#include "passes/scalars.hpp"

#include <algorithm>
#include <set>

namespace swell::passes {
namespace {

using ir::Fold;
using ir::Op;
using ir::Reason;
using ir::Refusal;
using ir::Value;

bool is_extreme(Fold fold) {
  return fold == Fold::kMin || fold == Fold::kMax || fold == Fold::kMinNumber || fold == Fold::kMaxNumber;
}

/// Follows the paths from a scalar's value before the cell to its value after, and notes what they do to it.
class Updates {
 public:
  explicit Updates(const ir::Scalar& scalar) : before_(scalar.before) {
    const std::vector<Value> values = ir::reachable({scalar.after});
    carrying_.insert(before_);
    for (std::size_t known = 0; known != carrying_.size();) {  // Twice or more only around the cell's own loops.
      known = carrying_.size();
      for (const Value value : values) {
        if (std::ranges::any_of(value->args, [&](Value arg) { return carries(arg); })) carrying_.insert(value);
      }
    }
    if (const std::optional<Fold> logical = carries(scalar.after) ? logical_fold(scalar) : std::nullopt) {
      folds.insert(*logical);
    } else if (carries(scalar.after)) {
      follow(scalar.after);
    }
  }

  [[nodiscard]] bool carries(Value value) const { return carrying_.contains(value); }

  std::set<Fold> folds;
  std::set<Value> assigned;  ///< What replaces it under some condition.
  bool irregular = false;
  bool unseen = false;    ///< It passes through something opaque.
  bool reorders = false;  ///< Folding by rows would not give the serial bits.

 private:
  // `x = x || c`, `x = x && c`, and on a bool also `x |= c` and `x &= c`.
  [[nodiscard]] std::optional<Fold> logical_fold(const ir::Scalar& scalar) const {
    Value value = scalar.after;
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
                             (scalar.is_bool || value->type == ir::kCondition) &&
                             carries(value->args[0]) != carries(value->args[1]);
      if (!tests && !widens && !joins_two) return std::nullopt;
      if (joins_two) joins.insert(value->op);
      value = tests ? value->args[0]->args[0] : value->args[joins_two && carries(value->args[1])];
    }
    if (joins.size() != 1) return std::nullopt;
    return joins.contains(Op::kOr) ? Fold::kAny : Fold::kAll;
  }

  void follow(Value value) {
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

  static std::optional<Fold> fold_of(Value value) {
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

  Value before_;
  std::set<Value> carrying_, followed_;
};

// Whether anything but the scalar itself depends on what the previous cell left in it.
bool is_observed(const ir::Nest& nest, const ir::Scalar& scalar, bool through_opaque) {
  const bool short_circuits = scalar.listed_fold == Fold::kAll || scalar.listed_fold == Fold::kAny;
  std::vector<Value> effects = through_opaque ? nest.escaping : std::vector<Value>{};
  for (const ir::Access& access : nest.accesses) {
    effects.push_back(access.address);
    if (access.is_store) effects.push_back(access.value);
    if (access.is_store || !short_circuits) effects.push_back(access.guard);
  }
  for (const ir::Scalar& other : nest.scalars) {
    if (&other != &scalar && other.after) effects.push_back(other.after);
  }
  const auto stops = [&](Value value) { return !through_opaque && value->op == Op::kOpaque; };
  return std::ranges::binary_search(ir::reachable(effects, stops), scalar.before, ir::ById());
}

Fold classify_listed(const ir::Nest& nest, const ir::Scalar& scalar, const Updates& updates) {
  Fold fold = *scalar.listed_fold;
  if (fold == Fold::kMin && updates.folds.contains(Fold::kMinNumber)) fold = Fold::kMinNumber;
  if (fold == Fold::kMax && updates.folds.contains(Fold::kMaxNumber)) fold = Fold::kMaxNumber;
  const bool logical = fold == Fold::kAll || fold == Fold::kAny;
  const bool bitwise = fold == Fold::kAnd || fold == Fold::kOr || fold == Fold::kXor;
  const bool other_fold = std::ranges::any_of(updates.folds, [&](Fold seen) { return seen != fold; });
  // A minimum or maximum can be written in more ways than the graph recognises.
  const bool free_form = logical || is_extreme(fold) || scalar.is_bool;
  const ir::Type type = scalar.before->type;
  if (type == ir::kPointer || (bitwise && !type.is_integer()) || !updates.carries(scalar.after) ||
      (other_fold && !logical && !scalar.is_bool) || (!free_form && (updates.irregular || !updates.assigned.empty()))) {
    throw Refusal{Reason::kNotTheReduction, scalar.site};
  }
  if (is_observed(nest, scalar, true)) throw Refusal{Reason::kCarriedScalar, scalar.site};
  return fold;
}

Fold classify(const ir::Nest& nest, const ir::Scalar& scalar) {
  const Fold scratch = scalar.read_later ? Fold::kLast : Fold::kNone;
  if (!scalar.before) return scratch;
  const Updates updates(scalar);
  if (scalar.listed_fold) return classify_listed(nest, scalar, updates);
  if (scalar.listed_private) {
    const bool accumulates = !updates.folds.empty() || updates.irregular;
    if (is_observed(nest, scalar, false) || (accumulates && scalar.read_later))
      throw Refusal{Reason::kReadBeforeWritten, scalar.site};
    if (updates.carries(scalar.after) && scalar.read_later) throw Refusal{Reason::kConditionalScalar, scalar.site};
    return scratch;
  }
  if (is_observed(nest, scalar, true)) throw Refusal{Reason::kCarriedScalar, scalar.site};
  if (!updates.carries(scalar.after) || !scalar.read_later) return scratch;
  if (updates.irregular || updates.unseen || updates.folds.size() + !updates.assigned.empty() > 1) {
    throw Refusal{Reason::kCarriedScalar, scalar.site};
  }
  if (updates.folds.empty()) {
    const bool is_flag = std::ranges::all_of(updates.assigned, &ir::Node::invariant) && updates.assigned.size() <= 1;
    if (!is_flag || !scalar.before->type.is_integer()) throw Refusal{Reason::kConditionalScalar, scalar.site};
    return Fold::kFlag;
  }
  const Fold fold = *updates.folds.begin();
  if (updates.reorders) {
    throw Refusal{Reason::kRealReduction, scalar.site,
                  fold == Fold::kSum       ? "+"
                  : fold == Fold::kProduct ? "*"
                  : fold == Fold::kMin     ? "min"
                                           : "max"};
  }
  return fold;
}

}  // namespace

std::vector<Fold> classify_scalars(const ir::Nest& nest) {
  std::vector<Fold> folds;
  folds.reserve(nest.scalars.size());
  for (const ir::Scalar& scalar : nest.scalars) folds.push_back(classify(nest, scalar));
  return folds;
}

}  // namespace swell::passes
