#include "transport/problem.hpp"

#include <algorithm>

namespace swell::transport {

Spans in_sweep_axes(const Cells& cells, int dimensions) {
  Spans box;
  for (int axis = 0; axis < SWELL_MAX_RANK; ++axis)
    box[axis] = axis < dimensions ? cells[dimensions - 1 - axis] : Span{0, 1};
  return box;
}

Cells Problem::own_cells() const {
  Cells own;
  for (int axis = 0; axis < 3; ++axis)
    own[axis] = axis < dimensions() ? decomposition.own()[dimensions() - 1 - axis] : Span{0, 1};
  return own;
}

std::vector<int> Problem::regions_in(const Cells& box) const {
  std::vector<int> found(box[0].size() * box[1].size() * box[2].size(), -1);
  for (int k = 0; k < std::ssize(regions); ++k) {
    Cells part;
    for (int axis = 0; axis < 3; ++axis)
      part[axis] = shifted(overlap(box[axis], {regions[k].first[axis], regions[k].end[axis]}), -box[axis].begin);
    for (long z = part[2].begin; z < part[2].end && part[0].size() > 0; ++z) {
      for (long y = part[1].begin; y < part[1].end; ++y)
        std::fill_n(&found[(z * box[1].size() + y) * box[0].size() + part[0].begin], part[0].size(), k);
    }
  }
  return found;
}

// On a mesh each direction has its own order, so only groups can share the lanes.
Packing Problem::packing() const {
  Packing made(Faces<double>{groups(), faces().angles, 1, mesh ? Across::kGroups : Across::kBest});
  if (mesh) made.block = static_cast<int>(std::min<unsigned long>(made.block, std::bit_ceil<unsigned long>(groups())));
  return made;
}

std::vector<Direction> Problem::directions() const {
  unsigned ascending_first = 0;
  for (int axis = 0; axis < dimensions(); ++axis) {
    if (!sides[axis][0].reflects && sides[axis][1].reflects) ascending_first |= 1U << (dimensions() - 1 - axis);
  }
  return all_directions(dimensions(), ascending_first);
}

double Problem::diameter() const {
  double longest = 0;
  for (const std::vector<double>& axis : planes) longest = std::max(longest, axis.back() - axis.front());
  return longest;
}

Problem adjoint_of(Problem problem) {
  const long groups = problem.groups();
  const auto turn = [groups](std::vector<double>& matrix) {
    std::ranges::reverse(matrix);
    for (long from = 0; from < groups && !matrix.empty(); ++from) {
      for (long to = 0; to < from; ++to) std::swap(matrix[from * groups + to], matrix[to * groups + from]);
    }
  };
  for (Material& material : problem.materials) {
    std::ranges::reverse(material.total);
    std::ranges::reverse(material.fission);
    std::ranges::for_each(material.scatter, turn);
    turn(material.production);
  }
  for (Region& region : problem.regions) std::ranges::reverse(region.source);
  for (auto& pair : problem.sides) {
    for (Side& side : pair) std::ranges::reverse(side.incident);
  }
  for (Side& side : problem.surfaces) std::ranges::reverse(side.incident);
  return problem;
}

std::optional<Problem> criticality_of(const Problem& problem) {
  const auto multiplies = [&](int region) {
    return !problem.materials[problem.regions[region].material].production.empty();
  };
  if (problem.settings.is_eigenvalue || !problem.ranks().any(std::ranges::any_of(problem.cell_regions, multiplies)))
    return std::nullopt;
  Problem made = problem;
  made.settings.is_eigenvalue = true;
  made.settings.tolerance = 1e-3;
  made.settings.floor = 1e-3;
  for (Region& region : made.regions) std::ranges::fill(region.source, 0.0);
  for (auto& [low, high] : made.sides) low.incident = high.incident = {};
  for (Side& side : made.surfaces) side.incident = {};
  return made;
}

namespace {

// In reals.
struct Sizes {
  double cells, state, mirrored;
};

// All that belongs to the directions counts as mirrored: the plans, the angular flux, and the faces on the boundary.
Sizes sizes_on_mesh(const Problem& problem) {
  const Packing packing = problem.packing();
  const TetMesh& mesh = *problem.mesh;
  const auto groups = static_cast<double>(packing.blocks() * packing.block),
             directions = 8 * static_cast<double>(problem.angles.size());
  const double share = 1.0 / problem.ranks().size(), cells = share * mesh.size();
  const auto outer = static_cast<double>(std::ranges::count(mesh.twins, -1));
  const auto mirrors = static_cast<double>(
      std::ranges::count_if(mesh.sides, [&](int side) { return side >= 0 && problem.surfaces[side].reflects; }));
  return {4 * cells, 4 * cells * groups * static_cast<double>(problem.moments()),
          cells * (directions + 4.0 * kMostInSet * packing.block) +
              share * directions * (2 * outer + 1.5 * mirrors * groups) + 100.0 * mesh.size()};
}

Sizes sizes_of(const Problem& problem) {
  if (problem.mesh) return sizes_on_mesh(problem);
  const Packing packing = problem.packing();
  const Cells own = problem.own_cells();
  const auto groups = static_cast<double>(packing.blocks() * packing.block);
  double cells = 1, mirrored = 0, lagged = 0;
  for (int axis = 0; axis < 3; ++axis) cells *= static_cast<double>(own[axis].size());
  for (int axis = 0; axis < problem.dimensions(); ++axis) {
    const double side = cells / static_cast<double>(std::max(own[axis].size(), 1L)) * groups *
                        static_cast<double>(packing.padded_angles << (problem.dimensions() - 1));
    const auto& [low, high] = problem.sides[axis];
    const bool has_high = own[axis].end == problem.cells_along(axis);
    if ((low.reflects ? own[axis].begin == 0 : high.reflects && has_high) && !problem.is_uniform(axis))
      mirrored += side;
    if (problem.lags(axis) && has_high) lagged += side;
  }
  return {cells, cells * groups * static_cast<double>(problem.moments()) + lagged, mirrored};
}

}  // namespace

double bytes_swept(const Problem& problem) {
  const auto [cells, state, mirrored] = sizes_of(problem);
  return sizeof(double) * (2 * state + mirrored + cells);
}

double bytes_needed(const Problem& problem) {
  const Settings& settings = problem.settings;
  const auto [cells, state, mirrored] = sizes_of(problem);
  const double states =
      settings.method == Method::kGmres ? (settings.is_eigenvalue ? 3 : 2) * (settings.history + 2) + 3 : 5;
  // For each group, the diffusion operator on all levels and its vectors.
  const double per_cell = static_cast<double>(problem.groups()) * (settings.accelerates ? 12 : 3) + 16;
  return sizeof(double) * (states * state + mirrored + per_cell * cells);
}

}  // namespace swell::transport
