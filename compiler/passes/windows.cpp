#include "passes/windows.hpp"

#include <fmt/format.h>

#include <algorithm>

#include "swell/abi.h"

namespace swell::passes {
namespace {

using ir::Op;
using ir::Tap;
using ir::Value;
using ir::Window;

bool is_connective(Value condition) {
  return condition->op == Op::kAnd || condition->op == Op::kOr || condition->op == Op::kNot;
}

// Whether one of the guards holds for every outcome of the comparisons in them.
bool exhaustive(const std::vector<Value>& guards) {
  constexpr long kMostComparisons = 10;
  if (std::ranges::any_of(guards, ir::is_true)) return true;
  const std::vector<Value> parts = ir::reachable(guards, [](Value part) { return !is_connective(part); });
  const long comparisons = std::ssize(parts) - std::ranges::count_if(parts, is_connective);
  if (comparisons > kMostComparisons) return false;
  for (unsigned outcome = 0; outcome < 1U << comparisons; ++outcome) {
    std::map<Value, bool> holds;
    int next = 0;
    for (const Value part : parts) {
      holds[part] = part->op == Op::kAnd   ? holds[part->args[0]] && holds[part->args[1]]
                    : part->op == Op::kOr  ? holds[part->args[0]] || holds[part->args[1]]
                    : part->op == Op::kNot ? !holds[part->args[0]]
                                           : (outcome >> next++ & 1) != 0;
    }
    if (std::ranges::none_of(guards, [&](Value guard) { return holds[guard]; })) return false;
  }
  return true;
}

class Placer {
 public:
  Placer(const ir::Nest& nest, const Space& space, const std::vector<Conflict>& conflicts, const Polyhedra& polyhedra,
         ir::LanePlan& plan)
      : nest_(nest),
        space_(space),
        conflicts_(conflicts),
        polyhedra_(polyhedra),
        plan_(plan),
        rank_(static_cast<int>(space.axes.size())) {}

  void place(const Array& array) {
    std::vector<Draft> drafts;
    std::map<int, Member> members;
    for (const Reference& reference : array.references) {
      const ir::Access& access = nest_.accesses[reference.access];
      if (access.is_variable || (access.value->op == Op::kFetch && !access.is_store)) continue;
      const Polynomial offset = space_.in_iterations(reference.offset);
      plan_.placements[reference.access].address = address_of(array.root, offset);
      if (!array.gathered) members[reference.access] = join(drafts, access, offset);
    }
    for (Draft& draft : drafts) finish(draft);
    // Staging would hide from one access what another does to the same element.
    for (const Conflict& conflict : conflicts_) {
      if (members.contains(conflict.store) &&
          !kept_by_staging(drafts, members[conflict.store], members[conflict.other], conflict))
        return;
    }
    for (std::size_t k = 0; k < drafts.size(); ++k) {
      if (!drafts[k].stageable) continue;
      for (const auto& [access, member] : members) {
        if (member.draft != k) continue;
        plan_.placements[access].window = static_cast<int>(plan_.windows.size());
        plan_.placements[access].tap = static_cast<int>(member.tap);
      }
      drafts[k].window.centre = address_of(array.root, drafts[k].centre);
      plan_.windows.push_back(drafts[k].window);
      const bool all_certain = std::ranges::all_of(drafts[k].window.taps, &Tap::certain);
      for (const Tap& tap : drafts[k].window.taps) {
        if (!all_certain) plan_.margin = std::max({plan_.margin, 2 * std::abs(tap.row), 2 * std::abs(tap.column)});
      }
    }
  }

  void add_streams(const Array& array, std::vector<ir::Address>& streams) const {
    std::vector<Draft> drafts;
    for (const Reference& reference : array.references) {
      if (only_indices(reference.offset))
        join(drafts, nest_.accesses[reference.access], space_.in_iterations(reference.offset));
    }
    for (const Draft& draft : drafts) {
      if (draft.window.kind == Window::kGrid) streams.push_back(address_of(array.root, draft.centre));
    }
  }

 private:
  struct Draft {
    Window window;
    Polynomial centre;  // The first access's offset. Stores come first, so a written window's centre is written.
    std::vector<std::vector<const ir::Access*>> accesses;  // By tap.
    bool stageable = false;
  };
  struct Member {
    std::size_t draft, tap;
  };

  [[nodiscard]] Polynomial stride(const Polynomial& offset, int axis) const {
    return offset.coefficient(space_.axes[axis].iteration);
  }

  [[nodiscard]] ir::Address address_of(Value root, const Polynomial& offset) const {
    ir::Graph& graph = *nest_.graph;
    ir::Address address{
        graph.binary(Op::kAdd, graph.convert(ir::kLong, root), offset.invariant_part().value(graph)), {}, {}};
    for (int axis = 0; axis < rank_; ++axis) address.strides.push_back(stride(offset, axis).value(graph));
    for (const Value variable : offset.variables()) {
      if (variable->op != Op::kIndex)
        address.gathered.emplace_back(offset.coefficient(variable).value(graph), variable);
    }
    return address;
  }

  // The nearest tap of the window that lies at `offset`.
  [[nodiscard]] std::optional<Tap> tap_at(const Draft& draft, const Polynomial& offset) const {
    const Polynomial shift = offset - draft.centre, down = stride(offset, rank_ - 2),
                     across = stride(offset, rank_ - 1);
    std::optional<Tap> nearest;
    const auto length = [](const Tap& tap) { return std::abs(tap.row) + std::abs(tap.column); };
    for (int row = -SWELL_MAX_REACH; row <= SWELL_MAX_REACH && shift.invariant(); ++row) {
      for (int column = -SWELL_MAX_REACH; column <= SWELL_MAX_REACH; ++column) {
        const Tap tap{row, column, false};
        if ((!nearest || length(tap) < length(*nearest)) && shift == down * row + across * column) nearest = tap;
      }
    }
    return nearest;
  }

  Member join(std::vector<Draft>& drafts, const ir::Access& access, const Polynomial& offset) const {
    for (std::size_t k = 0;; ++k) {
      if (k == drafts.size()) {
        const Window::Kind kind = stride(offset, rank_ - 1).is_zero()   ? Window::kPerRow
                                  : stride(offset, rank_ - 2).is_zero() ? Window::kPerColumn
                                                                        : Window::kGrid;
        drafts.push_back({.window = {.centre = {}, .type = access.type, .kind = kind, .taps = {}},
                          .centre = offset,
                          .accesses = {}});
      }
      Draft& draft = drafts[k];
      const std::optional<Tap> tap = draft.window.type == access.type ? tap_at(draft, offset) : std::nullopt;
      if (!tap) continue;
      std::vector<Tap>& taps = draft.window.taps;
      const std::size_t place =
          std::ranges::find_if(taps, [&](const Tap& t) { return t.row == tap->row && t.column == tap->column; }) -
          taps.begin();
      if (place == taps.size()) {
        taps.push_back(*tap);
        draft.accesses.emplace_back();
      }
      draft.accesses[place].push_back(&access);
      return {k, place};
    }
  }

  static void finish(Draft& draft) {
    Window& window = draft.window;
    std::vector<Value> store_guards;
    bool reads_old = false, scatters = false;
    for (std::size_t k = 0; k < window.taps.size(); ++k) {
      Tap& tap = window.taps[k];
      std::vector<Value> guards;
      for (const ir::Access* access : draft.accesses[k]) {
        guards.push_back(access->guard);
        if (access->is_store) store_guards.push_back(access->guard);
        scatters = scatters || (access->is_store && k > 0);
        reads_old = reads_old || (!access->is_store && std::pair(tap.row, tap.column) >= std::pair(0, 0));
      }
      tap.certain = exhaustive(guards);
    }
    if (store_guards.empty()) {
      draft.stageable = std::ranges::any_of(window.taps, &Tap::certain);
      return;
    }
    window.use =
        window.kind == Window::kGrid && !reads_old && exhaustive(store_guards) ? Window::kProduce : Window::kUpdate;
    const bool one_line = window.kind == Window::kPerRow && window.taps.size() == 1;
    draft.stageable = window.taps[0].certain && !scatters && (window.kind == Window::kGrid || one_line);
  }

  // Within a plane, two accesses must meet only where their taps say, or else both be made in memory.
  [[nodiscard]] bool kept_by_staging(const std::vector<Draft>& drafts, Member store, Member other,
                                     const Conflict& conflict) const {
    const isl::set ways = conflict.ways.intersect(polyhedra_.distances(within_plane(rank_)));
    if (ways.is_empty() || (!drafts[store.draft].stageable && !drafts[other.draft].stageable)) return true;
    if (store.draft != other.draft) return false;
    const Window& window = drafts[store.draft].window;
    const Tap& tap = window.taps[other.tap];
    std::string expected = fmt::format("d{} = {}", rank_ - 2, -tap.row);
    if (window.kind == Window::kGrid) expected += fmt::format(" and d{} = {}", rank_ - 1, -tap.column);
    return ways.is_subset(polyhedra_.distances(expected));
  }

  const ir::Nest& nest_;
  const Space& space_;
  const std::vector<Conflict>& conflicts_;
  const Polyhedra& polyhedra_;
  ir::LanePlan& plan_;
  int rank_;
};

}  // namespace

void place_accesses(const ir::Nest& nest, const Space& space, const std::vector<Array>& arrays,
                    const std::vector<Conflict>& conflicts, const Polyhedra& polyhedra, ir::LanePlan& plan) {
  Placer placer(nest, space, conflicts, polyhedra, plan);
  for (const Array& array : arrays) placer.place(array);
}

std::vector<ir::Address> find_streams(const ir::Nest& nest, const Space& space, const std::vector<Array>& arrays,
                                      const Polyhedra& polyhedra) {
  const std::vector<Conflict> no_conflicts;
  ir::LanePlan unused;
  const Placer placer(nest, space, no_conflicts, polyhedra, unused);
  std::vector<ir::Address> streams;
  for (const Array& array : arrays) placer.add_streams(array, streams);
  return streams;
}

}  // namespace swell::passes
