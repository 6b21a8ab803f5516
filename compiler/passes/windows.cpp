#include "passes/windows.hpp"

#include <fmt/format.h>

#include <algorithm>

#include "passes/drafts.hpp"
#include "swell/abi.h"

namespace swell::passes {
namespace {

using ir::Op;
using ir::Tap;
using ir::Value;
using ir::Window;

/// The windows of one array.
class Placer {
 public:
  Placer(const ir::Nest& nest, const Findings& findings, const Array& array)
      : nest_(nest),
        findings_(findings),
        array_(array),
        graph_(*nest.graph),
        rank_(nest.rank()),
        ring_(array.table < 0 ? 0 : static_cast<int>(findings.arrays.tables[array.table].ring.size())) {}

  void place(ir::LanePlan& plan) {
    for (const Reference& reference : array_.references) {
      if (!is_for_lanes(reference)) continue;
      plan.placements[reference.access].address = address_of(reference);
      if (!array_.gathered) join(reference);
    }
    for (Draft& draft : drafts_) draft.finish();
    // Staging would hide from one access what another does to the same element.
    if (!std::ranges::all_of(findings_.conflicts, [&](const Conflict& c) { return kept_by_staging(c); })) return;
    for (Draft& draft : drafts_) {
      if (!draft.stageable) continue;
      for (const Draft::Member& member : draft.members) {
        ir::Placement& placement = plan.placements[member.reference->access];
        placement.window = static_cast<int>(plan.windows.size());
        placement.tap = draft.tap_number(member.tap);
      }
      draft.window.centre = address_of(*draft.centre);
      plan.windows.push_back(draft.window);
      const bool all_certain = std::ranges::all_of(draft.window.taps, &Tap::certain);
      for (const Tap& tap : draft.window.taps) {
        if (!all_certain) plan.margin = std::max({plan.margin, 2 * std::abs(tap.row), 2 * std::abs(tap.column)});
      }
    }
  }

  void add_streams(std::vector<ir::Stream>& streams) {
    for (const Reference& reference : array_.references) {
      if (array_.table < 0 && only_indices(reference.offset) && is_for_lanes(reference)) join(reference);
    }
    for (const Draft& draft : drafts_) {
      const Draft::Member& first = draft.members[0];
      if (draft.window.kind == Window::kGrid)
        streams.push_back({address_of(*first.reference).bytes, first.access->is_store});
    }
  }

 private:
  // A cell may read for itself what its prologue read, if nothing writes that.
  [[nodiscard]] bool is_for_lanes(const Reference& reference) const {
    const ir::Access& access = nest_.accesses[reference.access];
    const bool in_reach = access.part == ir::Part::kCell || (access.part != ir::Part::kEpilogue && !array_.written);
    return in_reach && !access.is_variable && !ir::is_false(access.guard) && access.type != ir::kPointer &&
           (access.is_store || access.value->op == Op::kLoad) && std::ranges::all_of(reference.rows, only_indices);
  }

  // What an iteration on an axis adds to it.
  [[nodiscard]] Polynomial stride(const Polynomial& polynomial, int axis) const {
    return polynomial.coefficient(findings_.space.axes[axis].index) * findings_.space.axes[axis].step;
  }

  [[nodiscard]] ir::Linear linear(const Polynomial& polynomial) const {
    ir::Linear form{findings_.space.in_iterations(polynomial).invariant_part().value(graph_), {}};
    for (int axis = 0; axis < rank_; ++axis) form.strides.push_back(stride(polynomial, axis).value(graph_));
    return form;
  }

  // In the flat table, whose last subscript runs fastest.
  [[nodiscard]] Polynomial entry_of(const std::vector<Polynomial>& rows) const {
    if (ring_ > 0) return rows[0];
    Polynomial entry, size = 1;
    auto row = rows.rbegin();
    for (int k = array_.table; k >= 0; k = findings_.schedule.tables[k].parent) {
      const auto& dimensions = findings_.schedule.tables[k].dimensions;
      for (auto dimension = dimensions.rbegin(); dimension != dimensions.rend(); ++dimension) {
        const Polynomial least = Polynomial::of(dimension->subscripts.least);
        entry += (*row++ - least) * size;
        size = size * (Polynomial::of(dimension->subscripts.greatest) - least + 1);
      }
    }
    return entry;
  }

  [[nodiscard]] ir::Address address_of(const Reference& reference) const {
    ir::Address address{linear(reference.offset), {}, array_.table, {}};
    if (array_.root) {
      address.bytes.origin = graph_.binary(Op::kAdd, graph_.convert(ir::kLong, array_.root), address.bytes.origin);
    } else {
      address.entry = linear(entry_of(reference.rows));
    }
    for (const Value variable : reference.offset.variables()) {
      if (variable->op != Op::kIndex)
        address.gathered.emplace_back(reference.offset.coefficient(variable).value(graph_), variable);
    }
    return address;
  }

  // Whether `to` touches what `from` does in the cell that lies `tap` away.
  [[nodiscard]] bool lies_at(const Reference& from, const Reference& to, const Tap& tap) const {
    const auto gap = [&](const Polynomial& a, const Polynomial& b) {
      return b - a - stride(a, rank_ - 2) * tap.row - stride(a, rank_ - 1) * tap.column;
    };
    for (std::size_t d = 0; d < from.rows.size(); ++d) {
      const std::optional<long> rows = gap(from.rows[d], to.rows[d]).as_constant();
      if (!rows || (ring_ > 0 ? *rows % ring_ : *rows) != 0) return false;
    }
    return gap(from.offset, to.offset).is_zero();
  }

  [[nodiscard]] std::optional<Tap> nearest_tap(const Reference& from, const Reference& to) const {
    for (int length = 0; length <= SWELL_MAX_REACH + kMostColumns && (to.offset - from.offset).invariant(); ++length) {
      for (int row = -std::min(length, SWELL_MAX_REACH); row <= std::min(length, SWELL_MAX_REACH); ++row) {
        for (const int column : {std::abs(row) - length, length - std::abs(row)}) {
          if (std::abs(column) <= kMostColumns && lies_at(from, to, {row, column})) return Tap{row, column};
        }
      }
    }
    return std::nullopt;
  }

  [[nodiscard]] bool picks_rows(const Reference& reference, int axis) const {
    return std::ranges::any_of(reference.rows, [&](const Polynomial& row) { return !stride(row, axis).is_zero(); });
  }

  void join(const Reference& reference) {
    const ir::Access& access = nest_.accesses[reference.access];
    if (picks_rows(reference, rank_ - 1)) return;
    for (Draft& draft : drafts_) {
      const auto tap =
          draft.window.type == access.type ? nearest_tap(*draft.members[0].reference, reference) : std::nullopt;
      if (tap) return draft.members.push_back({&reference, &access, *tap});
    }
    const bool moves_down = !stride(reference.offset, rank_ - 2).is_zero(),
               changes_row = picks_rows(reference, rank_ - 2);
    Window window{.centre = {}, .type = access.type, .taps = {}};
    if (stride(reference.offset, rank_ - 1).is_zero()) {
      window.kind = Window::kPerRow;
    } else if (!moves_down && !changes_row) {
      window.kind = Window::kPerColumn;
      window.period = 1;
    } else if (changes_row) {
      window.period = ring_;
    }
    drafts_.push_back({window, {{&reference, &access, {}}}});
  }

  // Within a plane, two accesses must meet only where their taps say, or else both be made in memory.
  [[nodiscard]] bool kept_by_staging(const Conflict& conflict) const {
    const auto find = [&](int access) -> std::pair<const Draft*, Tap> {
      for (const Draft& draft : drafts_) {
        for (const Draft::Member& member : draft.members) {
          if (member.reference->access == access) return {draft.stageable ? &draft : nullptr, member.tap};
        }
      }
      return {};
    };
    const auto [draft, from] = find(conflict.store);
    const auto [other, to] = find(conflict.other);
    const auto is_in_cell = [&](int k) {
      return nest_.accesses[k].part == ir::Part::kCell && !ir::is_false(nest_.accesses[k].guard);
    };
    if ((!draft && !other) || !is_in_cell(conflict.store) || !is_in_cell(conflict.other)) return true;
    const isl::set ways = conflict.ways.intersect(findings_.polyhedra.distances(within_plane(rank_)));
    if (ways.is_empty()) return true;
    if (draft != other) return false;
    const int period = draft->window.period;
    std::string expected =
        fmt::format("(d{} {:+}){} = 0", rank_ - 2, to.row - from.row, period ? fmt::format(" mod {}", period) : "");
    if (draft->window.kind == Window::kGrid)
      expected += fmt::format(" and d{} = {}", rank_ - 1, from.column - to.column);
    return ways.is_subset(findings_.polyhedra.distances(expected));
  }

  const ir::Nest& nest_;
  const Findings& findings_;
  const Array& array_;
  ir::Graph& graph_;
  int rank_, ring_;
  std::vector<Draft> drafts_;
};

}  // namespace

void place_accesses(const Findings& findings, ir::LanePlan& plan) {
  for (const Array& array : findings.arrays.arrays) Placer(plan.nest, findings, array).place(plan);
}

std::vector<ir::Stream> find_streams(const ir::Nest& nest, const Findings& findings) {
  std::vector<ir::Stream> streams;
  for (const Array& array : findings.arrays.arrays) Placer(nest, findings, array).add_streams(streams);
  return streams;
}

}  // namespace swell::passes
