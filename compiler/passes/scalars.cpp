#include "passes/scalars.hpp"

#include <algorithm>
#include <utility>

#include "ir/substitute.hpp"
#include "passes/updates.hpp"

namespace swell::passes {
namespace {

using ir::Fold;
using ir::Op;
using ir::Reason;
using ir::Refusal;
using ir::Value;

class Classifier {
 public:
  Classifier(const ir::Nest& nest, bool is_ragged) : nest_(nest), is_ragged_(is_ragged), roles_(nest.scalars.size()) {
    for (const ir::Scalar& scalar : nest.scalars) changes_.push_back(change_of(scalar));
  }

  std::vector<ir::Role> run() {
    find_contests();
    for (int k = 0; k < std::ssize(roles_); ++k) {
      const ir::Scalar& scalar = nest_.scalars[k];
      ir::Role& role = roles_[k];
      if (scalar.form != ir::Scalar::kValue) {
        role = {.fold = scalar.read_later ? Fold::kLast : Fold::kNone, .per_row = scalar.declared_in_nest};
        continue;
      }
      const std::set<Value> needed = needs(effects_besides(k, !scalar.listed_private), !scalar.listed_private);
      if (role.fold == Fold::kNone) {
        role.fold = classify(k, crosses_rows(scalar, needed));
      } else if (crosses_rows(scalar, needed)) {
        throw Refusal{Reason::kCarriedScalar, scalar.site};
      }
      const ir::Passage& cell = scalar.in_cell();
      role.recurs = cell.is_open() && needed.contains(cell.head);
      role.on_lanes = cell.is_open() && (role.fold != Fold::kNone || role.recurs || needed.contains(cell.exit));
      role.per_row =
          !role.ordered && (role.fold != Fold::kNone || role.on_lanes || scalar.set_in_prologue || scalar.is_solved());
      if (role.fold == Fold::kLast && !scalar.final->invariant && !is_set_within_rows(scalar))
        throw Refusal{Reason::kCarriedScalar, scalar.site};
    }
    return roles_;
  }

 private:
  // What a row does to a scalar, as if it had one cell. Null unless all that the nest does to it happens in rows.
  struct Change {
    Value before = nullptr, after = nullptr;
    int places = 0;  // Of the prologue, the cell and the epilogue, how many change it.
  };

  // Whether the statements that end the outer loops, which the sweep does not run, leave it alone.
  [[nodiscard]] bool is_set_within_rows(const ir::Scalar& scalar) const {
    for (int axis = 0; axis + 2 < nest_.rank(); ++axis) {
      const ir::Passage &outer = scalar.passages[axis], &inner = scalar.passages[axis + 1];
      if (outer.head && inner.head && outer.end != inner.exit) return false;
      if (outer.head && !inner.head && scalar.set_in_epilogue) return false;
    }
    return true;
  }

  [[nodiscard]] Change change_of(const ir::Scalar& scalar) const {
    const int rank = nest_.rank();
    if (!scalar.passages[0].head || scalar.is_solved()) return {};
    const ir::Passage& cell = scalar.in_cell();
    if (rank == 1) return {cell.head, cell.end, 1};
    const ir::Passage& row = scalar.passages[rank - 2];
    if (!row.head || !is_set_within_rows(scalar) || scalar.passages[0].entry != scalar.initial) return {};
    for (int axis = 0; axis + 2 < rank; ++axis) {
      if (scalar.passages[axis + 1].entry != scalar.passages[axis].head) return {};
    }
    if (!cell.head) return {row.head, row.end, 1};
    const int places = 1 + (cell.entry != row.head) + (row.end != cell.exit);
    if (places == 1) return {cell.head, cell.end, 1};
    const Value once = ir::substitute(*nest_.graph, cell.end, {{cell.head, cell.entry}});
    return {row.head, ir::substitute(*nest_.graph, row.end, {{cell.exit, once}}), places};
  }

  // All that the values depend on, earlier iterations included.
  [[nodiscard]] std::set<Value> needs(std::vector<Value> roots, bool through_opaque,
                                      bool rows_have_cells = false) const {
    std::set<Value> needed;
    const auto stops = [&](Value value) {
      return needed.contains(value) || (!through_opaque && value->op == Op::kOpaque);
    };
    while (!roots.empty()) {
      for (const Value value : ir::reachable(std::exchange(roots, {}), stops)) {
        if (!needed.insert(value).second || value->op != Op::kCarried) continue;
        const ir::Scalar& scalar = nest_.scalars[value->integer];
        for (const ir::Passage& passage : scalar.passages) {
          const bool may_skip = is_ragged_ && !rows_have_cells && &passage == &scalar.in_cell();
          if (value == passage.head || value == passage.exit) roots.push_back(passage.end);
          if (value == passage.head || (value == passage.exit && may_skip)) roots.push_back(passage.entry);
        }
      }
    }
    return needed;
  }

  [[nodiscard]] bool crosses_rows(const ir::Scalar& scalar, const std::set<Value>& needed) const {
    for (int axis = 0; axis < std::max(nest_.rank() - 1, 1); ++axis) {
      const ir::Passage& passage = scalar.passages[axis];
      if (passage.is_open() && needed.contains(passage.head)) return true;
      // What follows an outer loop sees only the rows before it.
      if (passage.is_open() && axis > 0 && needed.contains(passage.exit)) return true;
    }
    return false;
  }

  // What the nest does, apart from updating this scalar and those that follow it.
  [[nodiscard]] std::vector<Value> effects_besides(int k, bool through_opaque) const {
    const std::optional<Fold> listed = nest_.scalars[k].listed_fold;
    const bool short_circuits = listed == Fold::kAll || listed == Fold::kAny;
    std::vector<Value> effects = through_opaque ? nest_.escaping : std::vector<Value>{};
    for (const ir::Access& access : nest_.accesses) {
      effects.push_back(access.address);
      if (access.is_store) effects.push_back(access.value);
      if (access.is_store || !short_circuits) effects.push_back(access.guard);
    }
    for (int other = 0; other < std::ssize(roles_); ++other) {
      if (other == k || roles_[other].leader == k) continue;
      for (const ir::Passage& passage : nest_.scalars[other].passages) {
        if (passage.head) effects.insert(effects.end(), {passage.entry, passage.end});
      }
    }
    return effects;
  }

  void find_contests() {
    for (int k = 0; k < std::ssize(roles_); ++k) {
      for (int leader = 0; leader < std::ssize(roles_); ++leader) {
        const Change &best = changes_[leader], &follower = changes_[k];
        const ir::Scalar& scalar = nest_.scalars[leader];
        if (leader == k || best.places != 1 || follower.places != 1 || !scalar.type.is_number() || scalar.is_bool ||
            nest_.scalars[k].listed_fold || nest_.scalars[k].type.kind == ir::Type::kOther)
          continue;
        const std::optional<Contest> contest =
            contest_between(best.before, best.after, follower.before, follower.after);
        // Another follower may have another idea of ties.
        if (!contest || (roles_[leader].fold != Fold::kNone && roles_[leader].takes_ties != contest->takes_ties))
          continue;
        roles_[leader] = {.fold = contest->fold, .takes_ties = contest->takes_ties};
        roles_[k] = {.fold = Fold::kFollows, .leader = leader};
      }
    }
  }

  static Fold classify_listed(const ir::Scalar& scalar, const Change& change) {
    if (!change.after) throw Refusal{Reason::kNotTheReduction, scalar.site};
    const Updates updates(change.before, change.after, scalar.is_bool);
    Fold fold = *scalar.listed_fold;
    if (fold == Fold::kMin && updates.folds.contains(Fold::kMinNumber)) fold = Fold::kMinNumber;
    if (fold == Fold::kMax && updates.folds.contains(Fold::kMaxNumber)) fold = Fold::kMaxNumber;
    const bool logical = fold == Fold::kAll || fold == Fold::kAny;
    const bool bitwise = fold == Fold::kAnd || fold == Fold::kOr || fold == Fold::kXor;
    const bool other_fold = std::ranges::any_of(updates.folds, [&](Fold seen) { return seen != fold; });
    // A minimum or maximum can be written in more ways than the graph recognises.
    const bool free_form = logical || is_extreme(fold) || scalar.is_bool;
    if (scalar.type == ir::kPointer || (bitwise && !scalar.type.is_integer()) || !updates.carries(change.after) ||
        (other_fold && !logical && !scalar.is_bool) ||
        (!free_form && (updates.irregular || !updates.assigned.empty()))) {
      throw Refusal{Reason::kNotTheReduction, scalar.site};
    }
    return fold;
  }

  Fold classify_unlisted(int k) {
    const ir::Scalar& scalar = nest_.scalars[k];
    const Change& change = changes_[k];
    if (!change.after) throw Refusal{Reason::kCarriedScalar, scalar.site};
    const Updates updates(change.before, change.after, scalar.is_bool);
    if (scalar.listed_private) {
      const bool accumulates = !updates.folds.empty() || updates.irregular;
      throw Refusal{accumulates ? Reason::kReadBeforeWritten : Reason::kConditionalScalar, scalar.site};
    }
    if (!updates.carries(change.after) || updates.irregular || updates.unseen ||
        updates.folds.size() + !updates.assigned.empty() > 1) {
      throw Refusal{Reason::kCarriedScalar, scalar.site};
    }
    if (updates.folds.empty()) {
      const bool is_flag = std::ranges::all_of(updates.assigned, &ir::Node::invariant) && updates.assigned.size() <= 1;
      if (!is_flag || !scalar.type.is_integer()) throw Refusal{Reason::kConditionalScalar, scalar.site};
      return Fold::kFlag;
    }
    const Fold fold = *updates.folds.begin();
    if (!updates.reorders) return fold;
    // A single term for each row is added in serial order anyway; one for each cell is kept until its turn.
    if (fold == Fold::kSum && change.places == 1 && nest_.rank() > 1 && updates.adds_once(change.after)) {
      roles_[k].ordered = scalar.in_cell().head != nullptr;
      return fold;
    }
    throw Refusal{Reason::kRealReduction, scalar.site,
                  fold == Fold::kSum       ? "+"
                  : fold == Fold::kProduct ? "*"
                  : fold == Fold::kMin     ? "min"
                                           : "max"};
  }

  Fold classify(int k, bool is_observed) {
    const ir::Scalar& scalar = nest_.scalars[k];
    const Fold listed = scalar.listed_fold ? classify_listed(scalar, changes_[k]) : Fold::kNone;
    if (is_observed)
      throw Refusal{scalar.listed_private ? Reason::kReadBeforeWritten : Reason::kCarriedScalar, scalar.site};
    if (scalar.listed_fold || !scalar.read_later) return listed;
    const std::set<Value> needed = needs({scalar.final}, true, true);
    const auto is_needed = [&](const ir::Passage& passage) {
      return passage.is_open() && needed.contains(passage.head);
    };
    const bool gathers = std::any_of(scalar.passages.begin(), scalar.passages.end() - (nest_.rank() > 1), is_needed);
    return gathers ? classify_unlisted(k) : Fold::kLast;
  }

  const ir::Nest& nest_;
  bool is_ragged_;
  std::vector<ir::Role> roles_;
  std::vector<Change> changes_;
};

}  // namespace

std::vector<ir::Role> classify_scalars(const ir::Nest& nest, bool is_ragged) {
  return Classifier(nest, is_ragged).run();
}

}  // namespace swell::passes
