#include "transport/input_mesh.hpp"

#include <fmt/format.h>

#include <boost/algorithm/string/predicate.hpp>
#include <climits>
#include <map>
#include <numeric>

#include "io/text.hpp"
#include "transport/input_values.hpp"
#include "transport/mesh.hpp"

namespace swell::transport {
namespace {

using Group = io::GmshMesh::PhysicalGroup;
using io::TomlValue;

class MeshReader {
 public:
  MeshReader(const std::string& path, Problem& problem)
      : file_(io::read_gmsh(path)),
        mesh_(std::make_shared<TetMesh>(file_, path)),
        problem_(problem),
        cell_at_(mesh_->size()) {
    problem.mesh = mesh_;
    for (int axis = 0; axis < 3; ++axis) {
      problem.planes.push_back({mesh_->least[axis], mesh_->greatest[axis]});
    }
    for (int cell = 0; cell < mesh_->size(); ++cell) cell_at_[mesh_->file_places[cell]] = cell;
    problem.cell_regions.assign(mesh_->size(), -1);
  }

  void read_boundary(const TomlValue& table) {
    std::map<std::array<int, 3>, int> outer;
    for (int face = 0; face < 4 * mesh_->size(); ++face) {
      if (mesh_->twins[face] < 0) outer[mesh_->nodes_of(face)] = face;
    }
    for (const auto& [key, value] : table.entries()) {
      const Side& side = problem_.surfaces.emplace_back(read_side(value, problem_));
      for (const int face : faces_named(key, value, outer)) {
        if (side.reflects && mesh_->axis_of(face) < 0)
          value.fail(fmt::format("a mirror must be normal to x, y or z, and that of tetrahedron {} is not",
                                 mesh_->tag_of(face / 4)));
        mesh_->sides[face] = static_cast<int>(problem_.surfaces.size()) - 1;
      }
    }
  }

  // A physical volume with the name of a material is a region, unless the file's own regions replace it.
  void read_regions(const TomlValue& root) {
    for (const Group& group : file_.groups) {
      const int material = find_material(problem_, group.name);
      if (group.dimension == 3 && material >= 0)
        add_region({group.name, material, std::vector<double>(problem_.groups())}, cells_of(group.elements));
    }
    const auto automatic = static_cast<int>(problem_.regions.size());
    const auto regions = root.find("regions");
    for (const TomlValue& table : regions ? regions->items() : std::vector<TomlValue>()) read_region(table);
    const auto bare = std::ranges::find(problem_.cell_regions, -1);
    if (bare != problem_.cell_regions.end()) {
      regions.value_or(root.at("mesh"))
          .fail(fmt::format("tetrahedron {} is in no region, so it has no material; {}",
                            mesh_->tag_of(static_cast<int>(bare - problem_.cell_regions.begin())), listed(3)));
    }
    require_one_material(root.at("mesh"), automatic);
    drop_empty_regions();
  }

 private:
  // Of all groups with this name, else with that in any letter case, else with this tag.
  [[nodiscard]] std::optional<std::vector<int>> elements_of(int dimension, const std::string& name) const {
    std::optional<std::vector<int>> elements;
    for (int pass = 0; pass < 3 && !elements; ++pass) {
      for (const Group& group : file_.groups) {
        const bool fits = pass == 0   ? group.name == name
                          : pass == 1 ? boost::iequals(group.name, name)
                                      : std::to_string(group.tag) == name;
        if (group.dimension != dimension || !fits) continue;
        if (!elements) elements.emplace();
        elements->insert(elements->end(), group.elements.begin(), group.elements.end());
      }
    }
    return elements;
  }

  // Only the file's own regions can settle which of two materials a cell has.
  void require_one_material(const TomlValue& place, int automatic) const {
    for (const Group& group : file_.groups) {
      const int material = find_material(problem_, group.name);
      if (group.dimension != 3 || material < 0) continue;
      for (const int cell : cells_of(group.elements)) {
        const int region = problem_.cell_regions[cell];
        if (region >= automatic || problem_.regions[region].material == material) continue;
        place.fail(
            fmt::format("tetrahedron {} is in both {} and {}; take it out of one, or give it a material in [[regions]]",
                        mesh_->tag_of(cell), io::shown(group.name), io::shown(problem_.regions[region].name)));
      }
    }
  }

  [[nodiscard]] std::string listed(int dimension) const {
    constexpr std::size_t kMostShown = 20;
    std::vector<std::string> names;
    for (const Group& group : file_.groups) {
      if (group.dimension == dimension && names.size() <= kMostShown)
        names.push_back(names.size() < kMostShown ? io::shown(group.name) : "...");
    }
    const char* const kind = dimension == 3 ? "volumes" : "surfaces";
    return names.empty() ? fmt::format("the mesh has no physical {}", kind)
                         : fmt::format("the physical {} are {}", kind, fmt::join(names, ", "));
  }

  [[nodiscard]] std::vector<int> faces_named(const std::string& key, const TomlValue& value,
                                             const std::map<std::array<int, 3>, int>& outer) const {
    std::vector<int> faces;
    if (const auto triangles = elements_of(2, key)) {
      for (const int triangle : *triangles) {
        std::array<int, 3> nodes = file_.triangles[triangle];
        std::ranges::sort(nodes);
        if (!outer.contains(nodes)) value.fail("this surface is not all on the outside of the mesh");
        faces.push_back(outer.at(nodes));
      }
      return faces;
    }
    const long side =
        std::ranges::find_if(kSideNames, [&](std::string_view name) { return boost::iequals(name, key); }) - kSideNames;
    if (side == 6) value.fail("neither a physical surface nor x_min, x_max and so on; " + listed(2));
    const auto is_on_it = [&](int node) {
      return std::abs(mesh_->nodes[node][side / 2] - problem_.planes[side / 2][side % 2]) <= slack();
    };
    for (const auto& [nodes, face] : outer) {
      if (std::ranges::all_of(nodes, is_on_it)) faces.push_back(face);
    }
    if (faces.empty()) value.fail("no face of the mesh lies in this plane");
    return faces;
  }

  [[nodiscard]] double slack() const { return 1e-7 * problem_.diameter(); }

  [[nodiscard]] std::vector<int> cells_of(std::span<const int> elements) const {
    std::vector<int> cells(elements.size());
    std::ranges::transform(elements, cells.begin(), [&](int element) { return cell_at_[element]; });
    return cells;
  }

  void add_region(Region region, std::span<const int> cells) {
    for (const int cell : cells) problem_.cell_regions[cell] = static_cast<int>(problem_.regions.size());
    problem_.regions.push_back(std::move(region));
  }

  void read_region(const TomlValue& table) {
    const auto named = table.allow({"name", "group", "material", "source", "x", "y", "z"}).find("group");
    std::vector<int> cells(named ? 0 : mesh_->size());
    std::iota(cells.begin(), cells.end(), 0);
    const bool is_name = named && named->is_text();
    const std::string group = is_name ? named->text() : named ? std::to_string(named->integer(0, INT_MAX)) : "";
    if (named) {
      const auto elements = elements_of(3, group);
      if (!elements) named->fail("no such physical volume; " + listed(3));
      cells = cells_of(*elements);
    }
    Region region = read_contents(table, is_name && !table.find("material") ? *named : table.at("material"), problem_);
    if (named && !table.find("name")) region.name = group;
    std::array<std::vector<double>, 3> box = {problem_.planes[0], problem_.planes[1], problem_.planes[2]};
    for (int axis = 0; axis < 3; ++axis) {
      if (const auto range = table.find(kAxisNames[axis])) box[axis] = read_range(*range);
    }
    const auto holds = [&](const Vector3& at, double margin) {
      return std::ranges::all_of(std::array{0, 1, 2}, [&](int axis) {
        return at[axis] >= box[axis][0] - margin && at[axis] <= box[axis][1] + margin;
      });
    };
    std::erase_if(cells, [&](int cell) {
      const bool is_inside = holds(mesh_->centre(cell), 0);
      for (const int node : mesh_->cells[cell]) {
        if (holds(mesh_->nodes[node], is_inside ? slack() : -slack()) != is_inside)
          table.fail(fmt::format("the box cuts tetrahedron {}", mesh_->tag_of(cell)));
      }
      return !is_inside;
    });
    if (cells.empty()) table.fail("holds no tetrahedron");
    add_region(std::move(region), cells);
  }

  void drop_empty_regions() {
    std::vector<int> places(problem_.regions.size(), -1);
    for (const int region : problem_.cell_regions) places[region] = 0;
    std::vector<Region> kept;
    for (std::size_t k = 0; k < places.size(); ++k) {
      if (places[k] == 0) places[k] = static_cast<int>(kept.size()), kept.push_back(problem_.regions[k]);
    }
    problem_.regions = std::move(kept);
    for (int& region : problem_.cell_regions) region = places[region];
  }

  io::GmshMesh file_;
  std::shared_ptr<TetMesh> mesh_;
  Problem& problem_;
  std::vector<int> cell_at_;  // Each place of the file.
};

}  // namespace

void read_gmsh_problem(const TomlValue& root, const std::filesystem::path& folder, Problem& problem) {
  MeshReader reader(folder / root.at("mesh").allow({"file"}).at("file").text(), problem);
  if (const auto boundary = root.find("boundary")) reader.read_boundary(*boundary);
  reader.read_regions(root);
}

}  // namespace swell::transport
