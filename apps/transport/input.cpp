#include "transport/input.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <cmath>

#include "common/memory.hpp"
#include "swell/io/error.hpp"
#include "transport/input_materials.hpp"
#include "transport/input_mesh.hpp"
#include "transport/input_values.hpp"

namespace swell::transport {
namespace {

using io::TomlValue;

constexpr long kMostCellsOnAxis = 10'000'000, kMostAnglesOnAxis = 512;

std::vector<double> read_planes(const TomlValue& value) {
  if (!value.is_table()) return read_rising(value);
  const std::vector<double> edges = read_rising(value.allow({"edges", "cells"}).at("edges"));
  const std::vector<TomlValue> counts = value.at("cells").items();
  if (counts.size() + 1 != edges.size()) {
    value.at("cells").fail(
        fmt::format("has {} values, and the edges make {} intervals", counts.size(), edges.size() - 1));
  }
  std::vector<double> planes = {edges[0]};
  for (std::size_t k = 0; k < counts.size(); ++k) {
    const long count = counts[k].integer(1, kMostCellsOnAxis + 1 - std::ssize(planes));
    for (long cell = 1; cell <= count; ++cell) {
      planes.push_back(std::lerp(edges[k], edges[k + 1], static_cast<double>(cell) / static_cast<double>(count)));
    }
  }
  if (std::ranges::adjacent_find(planes) != planes.end())
    value.fail("the cells are too thin for their distance from 0");
  return planes;
}

void read_mesh(const TomlValue& table, Problem& problem) {
  table.allow({"x", "y", "z", "file"});
  for (int axis = 0; axis < (table.find("z") ? 3 : 2); ++axis)
    problem.planes.push_back(read_planes(table.at(kAxisNames[axis])));
}

void read_sides(const TomlValue& table, Problem& problem) {
  const io::Words keys(kSideNames, kSideNames + 2 * problem.planes.size());
  table.allow(keys);
  for (std::size_t k = 0; k < keys.size(); ++k) {
    if (const auto value = table.find(keys[k])) problem.sides[k / 2][k % 2] = read_side(*value, problem);
  }
}

std::vector<Angle> read_quadrature(const TomlValue& table) {
  table.allow({"type", "order", "polar", "azimuthal"});
  if (table.at("type").choice({"level-symmetric", "product"}) == 1) {
    table.allow({"type", "polar", "azimuthal"});
    return product_quadrature(static_cast<int>(table.at("polar").integer(1, kMostAnglesOnAxis)),
                              static_cast<int>(table.at("azimuthal").integer(1, kMostAnglesOnAxis)));
  }
  const long order = table.allow({"type", "order"}).at("order").integer(2, kMostLevelSymmetricOrder);
  if (order % 2 != 0) table.at("order").fail("must be even");
  return level_symmetric(static_cast<int>(order));
}

double read_between(const TomlValue& value, double least, double most) {
  if (value.number() < least || value.number() > most) value.fail(fmt::format("must be from {} to {}", least, most));
  return value.number();
}

void read_settings(const TomlValue& table, Settings& settings) {
  table.allow({"mode", "adjoint", "scheme", "fixup", "method", "acceleration", "legendre_order", "tolerance", "floor",
               "max_sweeps", "history"});
  if (const auto value = table.find("mode"))
    settings.is_eigenvalue = value->choice({"fixed-source", "eigenvalue"}) == 1;
  if (const auto value = table.find("adjoint")) settings.is_adjoint = value->boolean();
  if (const auto value = table.find("scheme")) {
    settings.scheme = settings.scheme == Scheme::kLinear ? static_cast<Scheme>(2 + value->choice({"linear"}))
                                                         : static_cast<Scheme>(value->choice({"diamond", "step"}));
  }
  if (const auto value = table.find("fixup")) settings.fixes_up = value->boolean();
  if (const auto value = table.find("method")) {
    settings.method = static_cast<Method>(value->choice({"gmres", "source-iteration"}));
  }
  settings.accelerates = settings.method == Method::kGmres;
  if (const auto value = table.find("acceleration")) settings.accelerates = value->choice({"none", "diffusion"}) == 1;
  if (const auto value = table.find("legendre_order")) {
    settings.legendre_order = static_cast<int>(value->integer(0, kMostLegendreOrder));
  }
  if (const auto value = table.find("tolerance")) settings.tolerance = read_between(*value, 1e-12, 0.1);
  if (const auto value = table.find("floor")) settings.floor = read_between(*value, 1e-250, 1);
  if (const auto value = table.find("max_sweeps")) settings.most_sweeps = value->integer(1, 1'000'000'000);
  if (const auto value = table.find("history")) settings.history = static_cast<int>(value->integer(1, 200));
}

// A box may reach beyond the mesh, but not cut a cell.
long plane_at(const TomlValue& value, const std::vector<double>& planes) {
  const double place = std::clamp(value.number(), planes.front(), planes.back());
  const auto above = std::max(std::ranges::lower_bound(planes, place), planes.begin() + 1), below = above - 1;
  const double share = (place - *below) / (*above - *below);
  if (share > 1e-4 && share < 1 - 1e-4) {
    value.fail(fmt::format("{} cuts the cells between {:.10g} and {:.10g}; give the mesh an edge there", place, *below,
                           *above));
  }
  return (share < 0.5 ? below : above) - planes.begin();
}

Region read_region(const TomlValue& table, const Problem& problem) {
  io::Words keys = {"name", "material", "source"};
  keys.insert(keys.end(), kAxisNames, kAxisNames + problem.dimensions());
  Region region = read_contents(table, table.allow(keys).at("material"), problem);
  for (int axis = 0; axis < problem.dimensions(); ++axis) {
    region.end[axis] = problem.cells_along(axis);
    const auto range = table.find(kAxisNames[axis]);
    if (!range) continue;
    read_range(*range);
    region.first[axis] = plane_at(range->items()[0], problem.planes[axis]);
    region.end[axis] = plane_at(range->items()[1], problem.planes[axis]);
    if (region.first[axis] == region.end[axis]) range->fail("lies outside the mesh");
  }
  return region;
}

void paint_regions(const TomlValue& regions, Problem& problem) {
  const Cells own = problem.own_cells();
  problem.cell_regions = problem.regions_in(own);
  long bare = std::ranges::find(problem.cell_regions, -1) - problem.cell_regions.begin();
  if (bare == std::ssize(problem.cell_regions)) return;
  std::vector<double> centre;
  for (int axis = 0; axis < problem.dimensions(); bare /= own[axis++].size()) {
    const long cell = own[axis].begin + bare % own[axis].size();
    centre.push_back(problem.planes[axis][cell] + problem.width(axis, cell) / 2);
  }
  regions.fail(fmt::format("the cell at ({:.10g}) is in no region, so it has no material", fmt::join(centre, ", ")));
}

// Between two mirrors, an axis along which nothing varies needs only one cell.
void merge_uniform_axes(Problem& problem) {
  for (int axis = 0; axis < problem.dimensions(); ++axis) {
    const auto spans = [&](const Region& region) {
      return region.end[axis] - region.first[axis] == problem.cells_along(axis);
    };
    if (!problem.has_two_mirrors(axis) || !std::ranges::all_of(problem.regions, spans)) continue;
    problem.planes[axis] = {problem.planes[axis].front(), problem.planes[axis].back()};
    for (Region& region : problem.regions) region.end[axis] = 1;
  }
}

Point read_probe(const TomlValue& value, const Problem& problem) {
  const std::vector<TomlValue> items = value.items();
  if (items.size() != problem.planes.size())
    value.fail(fmt::format("a point is a list of {} numbers", problem.dimensions()));
  Point point{};
  for (int axis = 0; axis < problem.dimensions(); ++axis) {
    point[axis] = read_between(items[axis], problem.planes[axis].front(), problem.planes[axis].back());
  }
  if (problem.mesh && problem.mesh->stencil(point).empty()) value.fail("lies outside the mesh");
  return point;
}

bool has_particles(const Problem& problem) {
  const auto has_any = [](const std::vector<double>& values) {
    return !values.empty() && std::ranges::max(values) > 0;
  };
  std::vector<bool> is_seen(problem.regions.size());
  for (const int region : problem.cell_regions) is_seen[region] = true;
  for (std::size_t k = 0; k < is_seen.size(); ++k) {
    const Region& region = problem.regions[k];
    const bool is_eigenvalue = problem.settings.is_eigenvalue;
    if (is_seen[k] && has_any(is_eigenvalue ? problem.materials[region.material].production : region.source))
      return true;
  }
  for (const auto& [low, high] : problem.sides) {
    if (has_any(low.incident) || has_any(high.incident)) return true;
  }
  return std::ranges::any_of(problem.surfaces, has_any, &Side::incident);
}

void decompose(Problem& problem, const Communicator& ranks, const app::RankOptions& options, bool is_on_device) {
  if (problem.mesh) {
    if (is_on_device && ranks.size() > 1) throw io::InputError("on a mesh, --device cuda is for one process");
    problem.decomposition = {ranks, 1, {1, 1, 1, 1}, {1, 1, 1, 1}};
    return;
  }
  const int axes = problem.dimensions();
  const Sizes fixed = options.fixed(ranks, axes);
  problem.kba = options.kba(cost_of(problem.moments()), is_on_device);
  if (axes == 2) {
    const Grid<2> grid{{problem.cells_along(1), problem.cells_along(0)}, problem.directions()};
    problem.decomposition = Partition<2>(ranks, grid, problem.faces(), {fixed[0], fixed[1]}, problem.kba);
  } else {
    const Grid<3> grid{{problem.cells_along(2), problem.cells_along(1), problem.cells_along(0)}, problem.directions()};
    problem.decomposition = Partition<3>(ranks, grid, problem.faces(), {fixed[0], fixed[1], fixed[2]}, problem.kba);
  }
}

Problem read_description(const TomlValue& root, const std::string& path) {
  root.allow({"title", "mesh", "boundary", "quadrature", "solver", "materials", "regions", "output"});
  Problem problem;
  if (const auto title = root.find("title")) problem.title = title->text();
  const bool has_file = root.at("mesh").find("file").has_value();
  has_file ? void(problem.settings.scheme = Scheme::kLinear) : read_mesh(root.at("mesh"), problem);
  problem.materials = read_materials(root.at("materials"), std::filesystem::path(path).parent_path());
  for (const Material& material : problem.materials) {
    const int order = std::min(static_cast<int>(material.scatter.size()) - 1, kMostLegendreOrder);
    problem.settings.legendre_order = std::max(problem.settings.legendre_order, order);
  }
  if (const auto solver = root.find("solver")) read_settings(*solver, problem.settings);
  problem.angles = root.find("quadrature") ? read_quadrature(root.at("quadrature")) : level_symmetric(8);
  if (has_file) {
    read_gmsh_problem(root, std::filesystem::path(path).parent_path(), problem);
  } else {
    if (const auto boundary = root.find("boundary")) read_sides(*boundary, problem);
    for (const TomlValue& region : root.at("regions").items()) problem.regions.push_back(read_region(region, problem));
  }
  if (const auto output = root.find("output")) {
    for (const TomlValue& probe : output->allow({"probes"}).at("probes").items())
      problem.probes.push_back(read_probe(probe, problem));
  }
  merge_uniform_axes(problem);
  return problem;
}

}  // namespace

Problem read_problem(const std::string& path, const Communicator& ranks, const app::RankOptions& options,
                     bool is_on_device) {
  std::optional<io::TomlFile> file;
  Problem problem;
  ranks.together([&] {
    problem = read_description(file.emplace(path).root(), path);
    decompose(problem, ranks, options, is_on_device);
    try {
      app::require_memory(bytes_needed(problem), ranks.ranks_on_node());
    } catch (const io::InputError& error) {
      file->root().at("mesh").fail(error.what());
    }
    if (!problem.mesh) paint_regions(file->root().at("regions"), problem);
  });
  const bool is_empty = !ranks.any(has_particles(problem));
  ranks.together([&] {
    if (!is_empty) return;
    file->root()
        .find("regions")
        .value_or(file->root().at("mesh"))
        .fail(problem.settings.is_eigenvalue
                  ? "no cell has a material with nu_fission"
                  : "no cell has a source, and no flux is incident; for k, set solver.mode = \"eigenvalue\"");
  });
  return problem;
}

}  // namespace swell::transport
