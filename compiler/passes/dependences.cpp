#include "passes/dependences.hpp"

#include <fmt/format.h>
#include <isl/set.h>

#include <algorithm>

namespace swell::passes {
namespace {

constexpr int kMostSkew = 16;
constexpr int kMostWeight = 1024;

std::string zero_before(int axis) {
  std::string constraints = "0 = 0";
  for (int k = 0; k < axis; ++k) constraints += fmt::format(" and d{} = 0", k);
  return constraints;
}

std::optional<long> finite(const isl::val& bound) {
  return bound.is_int() ? std::optional(bound.num_si()) : std::nullopt;
}

/// The distances from earlier cells to the later ones that conflict with them.
class Distances {
 public:
  Distances(const std::vector<Conflict>& conflicts, const Polyhedra& polyhedra, int rank)
      : polyhedra_(polyhedra), rank_(rank), forwards_(polyhedra.distances("1 = 0")), all_(forwards_) {
    for (int axis = 0; axis < rank; ++axis) forwards_ = forwards_.unite(led_by(axis));
    for (const Conflict& conflict : conflicts) all_ = all_.unite(of(conflict)).coalesce();
  }

  [[nodiscard]] isl::set of(const Conflict& conflict) const {
    return conflict.ways.unite(isl::manage(isl_set_neg(conflict.ways.copy()))).intersect(forwards_);
  }

  /// Those whose first nonzero part is on `axis`.
  [[nodiscard]] isl::set led_by(int axis) const {
    return polyhedra_.distances(fmt::format("{} and d{} > 0", zero_before(axis), axis));
  }
  [[nodiscard]] bool any(const isl::set& wanted) const { return !all_.is_disjoint(wanted); }

  /// Those led by `axis` for which weight * d[axis] + rest < least.
  [[nodiscard]] isl::set broken_by(int axis, long weight, const std::string& rest, int least) const {
    return led_by(axis).intersect(polyhedra_.distances(fmt::format("{}d{} + {} < {}", weight, axis, rest, least)));
  }

  /// The least weight up to `most` that breaks none.
  [[nodiscard]] std::optional<int> least_weight(int axis, const std::string& rest, int least, int most) const {
    if (any(broken_by(axis, most, rest, least))) return std::nullopt;
    int weight = 0;
    while (any(broken_by(axis, weight, rest, least))) ++weight;
    return weight;
  }

  [[nodiscard]] std::vector<std::vector<ir::DistanceRange>> ranges(const std::vector<Conflict>& conflicts) const {
    std::vector<std::vector<ir::DistanceRange>> found;
    for (const Conflict& conflict : conflicts) {
      of(conflict).foreach_basic_set([&](const isl::set& piece) {
        if (piece.is_empty()) return;
        std::vector<ir::DistanceRange>& range = found.emplace_back();
        for (int axis = 0; axis < rank_; ++axis)
          range.push_back({finite(piece.dim_min_val(axis)), finite(piece.dim_max_val(axis))});
      });
    }
    std::ranges::sort(found);
    found.erase(std::ranges::unique(found).begin(), found.end());
    return found;
  }

 private:
  const Polyhedra& polyhedra_;
  int rank_;
  isl::set forwards_, all_;
};

[[noreturn]] void blame(const ir::Nest& nest, const std::vector<Conflict>& conflicts, const Distances& distances,
                        const isl::set& broken, ir::Reason reason) {
  const auto culprit =
      std::ranges::find_if(conflicts, [&](const Conflict& c) { return !distances.of(c).is_disjoint(broken); });
  if (culprit->store < 0) throw ir::Refusal{reason, nest.directive.site};
  throw ir::Refusal{reason, nest.accesses[culprit->other].site, nest.accesses[culprit->store].site.text};
}

std::vector<long> hyperplane(const Distances& distances, int rank) {
  std::vector<long> weights(rank, 1);
  std::string rest = fmt::format("d{}", rank - 1);
  for (int axis = rank - 2; axis >= 0; --axis) {
    const std::optional<int> weight = distances.least_weight(axis, rest, 1, kMostWeight);
    if (!weight) return {};
    weights[axis] = *weight;
    rest += fmt::format(" + {}d{}", *weight, axis);
  }
  return weights;
}

}  // namespace

std::string within_plane(int rank) { return zero_before(rank - 2); }

std::vector<Conflict> find_conflicts(const ir::Nest& nest, const Arrays& found, Polyhedra& polyhedra) {
  std::vector<Conflict> conflicts;
  for (const Array& array : found.arrays) {
    const long period = array.table < 0 ? 0 : std::ssize(found.tables[array.table].ring);
    for (const Reference& store : array.references) {
      if (!nest.accesses[store.access].is_store || nest.accesses[store.access].is_variable) continue;
      for (const Reference& other : array.references) {
        if (nest.accesses[other.access].is_store && other.access < store.access) continue;
        const isl::set ways = polyhedra.touched(store, period)
                                  .apply_range(polyhedra.touched(other, period).reverse())
                                  .deltas()
                                  .project_out_all_params();
        if (!ways.is_empty()) conflicts.push_back({store.access, other.access, ways.coalesce()});
      }
    }
  }
  return conflicts;
}

std::vector<Conflict> promised_conflicts(const ir::Directive& directive, const Polyhedra& polyhedra) {
  std::vector<Conflict> conflicts;
  for (const std::vector<long>& distance : *directive.promise) {
    std::string constraints = "0 = 0";
    for (std::size_t axis = 0; axis < distance.size(); ++axis)
      constraints += fmt::format(" and d{} = {}", axis, distance[axis]);
    conflicts.push_back({-1, -1, polyhedra.distances(constraints)});
  }
  return conflicts;
}

bool has_pipeline(const Conflict& conflict, const Polyhedra& polyhedra, int rank) {
  const Distances distances({conflict}, polyhedra, rank);
  return !distances.any(rank == 1 ? distances.led_by(0) : distances.broken_by(0, kMostSkew, "d1", 0));
}

RowOrder choose_skews(const ir::Nest& nest, const std::vector<Conflict>& conflicts, const Polyhedra& polyhedra,
                      ir::Schedule& schedule) {
  const int rank = static_cast<int>(nest.loops.size());
  const Distances distances(conflicts, polyhedra, rank);
  schedule.distances = distances.ranges(conflicts);
  schedule.coupled = distances.any(distances.led_by(0));
  if (rank == 1) {
    if (schedule.coupled) blame(nest, conflicts, distances, distances.led_by(0), ir::Reason::kEveryCellDepends);
    return {};
  }
  const std::optional<int> tile_skew = distances.least_weight(0, "d1", 0, kMostSkew);
  if (!tile_skew) blame(nest, conflicts, distances, distances.broken_by(0, kMostSkew, "d1", 0), ir::Reason::kChain);
  const std::optional<int> row_skew = distances.least_weight(rank - 2, fmt::format("d{}", rank - 1), 1, kMostSkew + 1);
  schedule.row_skew = row_skew.value_or(0);
  schedule.rows_overlap = row_skew.has_value();
  schedule.least_skew = *tile_skew;
  schedule.tile_skew = rank == 2 ? *row_skew : *tile_skew;
  schedule.hyperplane = hyperplane(distances, rank);
  RowOrder order;
  for (const Conflict& conflict : conflicts) {
    const auto is_in_cell = [&](int k) { return nest.accesses[k].part == ir::Part::kCell; };
    const bool flows = conflict.other < 0 || (!nest.accesses[conflict.other].is_store && is_in_cell(conflict.store) &&
                                              is_in_cell(conflict.other));
    if (flows && !conflict.ways.is_disjoint(distances.led_by(rank - 1)))
      order.recurrences.emplace_back(conflict.store, conflict.other);
  }
  return order;
}

}  // namespace swell::passes
