#include "passes/scans.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <set>

#include "ir/substitute.hpp"
#include "passes/updates.hpp"

namespace swell::passes {
namespace {

using ir::Op;
using ir::Value;

bool has_independent_cells(const ir::Nest& nest, const Findings& findings) {
  const int last = nest.rank() - 1;
  const isl::set along_row = findings.polyhedra.distances(
      fmt::format("{0} and d{1} = 0 and (d{2} < 0 or d{2} > 0)", within_plane(nest.rank()), last - 1, last));
  return std::ranges::all_of(findings.conflicts, [&](const Conflict& conflict) {
    return nest.accesses[conflict.store].part != ir::Part::kCell ||
           nest.accesses[conflict.other].part != ir::Part::kCell || conflict.ways.is_disjoint(along_row);
  });
}

// The loads that may be made early; empty if an access does not suit vectors.
std::optional<std::set<Value>> steady_loads(const ir::Nest& nest, const Findings& findings) {
  std::set<Value> loads;
  const Axis& column = findings.space.axes.back();
  for (const Array& array : findings.arrays.arrays) {
    for (const Reference& reference : array.references) {
      const ir::Access& access = nest.accesses[reference.access];
      const long stride = (reference.offset.coefficient(column.index) * column.step).as_constant().value_or(-1);
      const bool suits = ir::is_true(access.guard) && !array.gathered && (stride == 0 || stride == access.type.bytes);
      if (!suits && access.part == ir::Part::kCell) return std::nullopt;
      if (suits && !array.written) loads.insert(access.value);
    }
  }
  return loads;
}

}  // namespace

std::vector<ir::Scan> find_scans(const ir::Nest& nest, const Findings& findings) {
  if (nest.rank() == 1 || nest.has_inner_loop || nest.inexact) return {};
  const std::optional<std::set<Value>> loads = steady_loads(nest, findings);
  std::vector<ir::Scan> scans;
  for (int k = 0; loads && k < std::ssize(nest.scalars); ++k) {
    const ir::Scalar& scalar = nest.scalars[k];
    const ir::Role& role = findings.schedule.roles[k];
    const ir::Passage& cell = scalar.in_cell();
    if (scalar.form == ir::Scalar::kStorage || role.ordered) return {};
    if (!cell.head || !role.per_row) continue;
    if (!role.recurs || !scalar.type.is_integer() || scalar.type.bytes < 4) return {};
    const Updates updates(cell.head, cell.end, false);
    if (updates.folds != std::set{ir::Fold::kSum} || updates.irregular || updates.unseen || !updates.assigned.empty())
      return {};
    const Value term = ir::substitute(*nest.graph, cell.end, {{cell.head, nest.graph->constant(scalar.type, 0)}});
    const auto is_late = [&](Value part) {
      return part->op == Op::kCarried || part->op == Op::kOpaque || part->op == Op::kInnerIndex ||
             (part->op == Op::kLoad && !loads->contains(part));
    };
    if (ir::depends_on(term, is_late)) return {};
    scans.push_back({k, term});
  }
  return !scans.empty() && has_independent_cells(nest, findings) ? scans : std::vector<ir::Scan>{};
}

}  // namespace swell::passes
