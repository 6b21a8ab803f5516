#include "io/gmsh.hpp"

#include <algorithm>
#include <climits>
#include <cmath>
#include <cstdint>
#include <cstring>
#include <map>

#include <fmt/core.h>
#include "io/text.hpp"
#include "swell/io/error.hpp"

namespace swell::io {
namespace {

enum ElementType { kLine = 1, kTriangle = 2, kTetrahedron = 4, kPoint = 15 };

const char* name_of_type(long type) {
  static const std::map<long, const char*> names = {{3, "a quadrangle"},
                                                    {5, "a hexahedron"},
                                                    {6, "a prism"},
                                                    {7, "a pyramid"},
                                                    {8, "a second-order line"},
                                                    {9, "a second-order triangle"},
                                                    {11, "a second-order tetrahedron"}};
  return names.contains(type) ? names.at(type) : "of a higher order";
}

// Nothing is allocated for a count until its items have been read.
class GmshReader {
 public:
  explicit GmshReader(const std::string& path) : path_(path), text_(path), scanner_(text_, text_.bytes()) {}

  GmshMesh read() {
    while (scanner_.find_word() && Scanner(scanner_).word() == "$Comments") read_section("$Comments", "$EndComments");
    if (!scanner_.find_word() || scanner_.word() != "$MeshFormat")
      scanner_.fail("this is not a Gmsh mesh, which begins with $MeshFormat");
    read_format();
    while (scanner_.find_word()) {
      const std::string section(scanner_.word());
      if (!section.starts_with('$')) scanner_.fail(fmt::format("a section should begin here, not {}", shown(section)));
      if (section == "$PartitionedEntities") scanner_.fail("the mesh is partitioned; save it whole");
      if (section == "$ParametricNodes")
        scanner_.fail("the nodes are parametric; save the mesh without that, or as 4.1");
      read_section(section, "$End" + section.substr(1));
    }
    if (mesh_.tetrahedra.empty())
      throw InputError(path_, 0,
                       "there are no tetrahedra; mesh in three dimensions, and put each volume in a physical group");
    merge_repeats();
    return std::move(mesh_);
  }

 private:
  void read_format() {
    scanner_.find_word();
    const std::string_view version = scanner_.word();
    is_old_ = version == "2.2";
    if (!is_old_ && version != "4.1")
      scanner_.fail(fmt::format("the format is {}; save the mesh as 2.2 or 4.1", shown(version)));
    is_binary_ = scanner_.integer("the file type", 0, 1) == 1;
    scanner_.integer("the data size", 8, 8);
    begin_data();
    if (is_binary_ && raw<std::int32_t>() != 1) scanner_.fail("the file has another byte order than this machine");
    require_word("$EndMeshFormat");
  }

  void read_section(const std::string& section, const std::string& end) {
    if (section == "$PhysicalNames") {
      read_names();
    } else if (section == "$Entities" && !is_old_) {
      read_entities();
    } else if (section == "$Nodes") {
      is_old_ ? read_old_nodes() : read_nodes();
      std::ranges::sort(node_tags_);
      const auto twice = std::ranges::adjacent_find(node_tags_, {}, &std::pair<long, int>::first);
      if (twice != node_tags_.end()) scanner_.fail(fmt::format("node {} is listed twice", twice->first));
    } else if (section == "$Elements") {
      is_old_ ? read_old_elements() : read_elements();
    } else {
      scanner_.skip(std::min(scanner_.rest().find(end), scanner_.rest().size()));
    }
    require_word(end);
  }

  void require_word(const std::string& word) {
    if (!scanner_.find_word() || scanner_.word() != word) scanner_.fail(fmt::format("{} should be here", shown(word)));
  }

  void begin_data() {
    scanner_.require_line_end();
    if (is_binary_ && !scanner_.rest().empty()) scanner_.skip(1);
  }

  template <class T>
  T raw() {
    T value;
    if (scanner_.rest().size() < sizeof value) scanner_.fail("the file is cut short");
    std::memcpy(&value, scanner_.rest().data(), sizeof value);
    scanner_.skip(sizeof value);
    return value;
  }

  long written(const char* what, long least = 0) {
    return scanner_.find_word(), scanner_.integer(what, least, LONG_MAX);
  }
  long small(const char* what) { return is_binary_ ? raw<std::int32_t>() : written(what, INT_MIN); }
  long large(const char* what) {
    return !is_binary_ ? written(what) : is_old_ ? raw<std::int32_t>() : raw<std::int64_t>();
  }
  double real(const char* what) { return is_binary_ ? raw<double>() : (scanner_.find_word(), scanner_.real(what)); }

  int group_of(long dimension, long tag) {
    const auto [place, is_new] = group_places_.try_emplace({dimension, std::abs(tag)}, mesh_.groups.size());
    if (is_new) mesh_.groups.push_back({static_cast<int>(dimension), std::abs(tag), std::to_string(std::abs(tag)), {}});
    return place->second;
  }

  void read_names() {
    for (long count = written("the number of names"); count > 0; --count) {
      const long dimension = written("a dimension"), tag = written("a physical tag");
      const std::string_view line = scanner_.rest_of_line();
      const std::size_t open = line.find('"'), close = line.rfind('"');
      if (open == close) scanner_.fail("a physical name must be in quotes");
      mesh_.groups[group_of(dimension, tag)].name = line.substr(open + 1, close - open - 1);
    }
  }

  void read_entities() {
    begin_data();
    long counts[4];
    for (long& count : counts) count = large("a number of entities");
    for (int dimension = 0; dimension < 4; ++dimension) {
      for (long k = 0; k < counts[dimension]; ++k) {
        std::vector<int>& groups = entity_groups_[{dimension, small("an entity's tag")}];
        for (int bound = 0; bound < (dimension == 0 ? 3 : 6); ++bound) real("a coordinate");
        for (long left = large("a number of physical tags"); left > 0; --left)
          groups.push_back(group_of(dimension, small("a physical tag")));
        for (long left = dimension > 0 ? large("a number of bounding entities") : 0; left > 0; --left)
          small("an entity's tag");
      }
    }
  }

  void read_node_tag() {
    if (node_tags_.size() == INT_MAX) scanner_.fail("there are too many nodes");
    node_tags_.emplace_back(large("a node's tag"), static_cast<int>(node_tags_.size()));
  }

  void read_coordinates() {
    for (double& coordinate : mesh_.nodes.emplace_back()) {
      coordinate = real("a coordinate");
      if (!(std::abs(coordinate) < 1e50)) scanner_.fail("a coordinate is not a number below 1e50");
    }
  }

  void end_node() {
    if (!is_binary_ && scanner_.has_word())
      scanner_.fail("a node has too many numbers; decimals need a point, not a comma");
  }

  void read_old_nodes() {
    long count = written("the number of nodes");
    for (begin_data(); count > 0; --count) read_node_tag(), read_coordinates(), end_node();
  }

  long read_block_count() {
    begin_data();
    const long blocks = large("the number of blocks");
    for (int k = 0; k < 3; ++k) large("a count or a tag");
    return blocks;
  }

  void read_nodes() {
    for (long blocks = read_block_count(); blocks > 0; --blocks) {
      const long dimension = small("a dimension");
      small("an entity's tag");
      const long parameters = small("the parametric flag") != 0 ? dimension : 0, count = large("a number of nodes");
      for (long k = 0; k < count; ++k) read_node_tag();
      for (long k = 0; k < count; ++k) {
        read_coordinates();
        for (long parameter = 0; parameter < parameters; ++parameter) real("a parameter");
        end_node();
      }
    }
  }

  void read_old_elements() {
    long count = written("the number of elements"), type = 0, tags = 0;
    begin_data();
    for (long in_block = 0; count > 0; --count, --in_block) {
      if (is_binary_ && in_block <= 0) type = small(""), in_block = small(""), tags = small("");
      const long tag = large("an element's tag");
      if (!is_binary_) type = small("an element's type"), tags = small("a number of tags");
      std::vector<int> groups;
      for (long k = 0; k < tags; ++k) {
        const long physical = small("a tag");
        if (k == 0 && physical != 0 && (type == kTriangle || type == kTetrahedron))
          groups = {group_of(type == kTriangle ? 2 : 3, physical)};
      }
      read_element(tag, type, groups);
    }
  }

  void read_elements() {
    for (long blocks = read_block_count(); blocks > 0; --blocks) {
      const long dimension = small("a dimension");
      const std::vector<int>& groups = entity_groups_[{dimension, small("an entity's tag")}];
      const long type = small("an element's type");
      for (long count = large("a number of elements"); count > 0; --count)
        read_element(large("an element's tag"), type, groups);
    }
  }

  void read_element(long tag, long type, const std::vector<int>& groups) {
    if (type != kPoint && type != kLine && type != kTriangle && type != kTetrahedron) {
      scanner_.fail(fmt::format("element {} is {} (type {}); only first-order tetrahedra are supported", tag,
                                name_of_type(type), type));
    }
    std::array<int, 4> nodes{};
    const int dimension = type == kPoint ? 0 : type == kTetrahedron ? 3 : static_cast<int>(type);
    for (int k = 0; k <= dimension; ++k) {
      const long node = large("a node's tag");
      const auto found = std::ranges::lower_bound(node_tags_, std::pair(node, 0));
      if (found == node_tags_.end() || found->first != node)
        scanner_.fail(fmt::format("element {} has node {}, which does not exist", tag, node));
      nodes[k] = found->second;
    }
    if (!is_binary_) scanner_.require_line_end();
    if (dimension < 2) return;
    for (const int group : groups) {
      if (mesh_.groups[group].dimension != dimension) continue;
      mesh_.groups[group].elements.push_back(
          static_cast<int>(dimension == 2 ? mesh_.triangles.size() : mesh_.tetrahedra.size()));
    }
    if (dimension == 2) return mesh_.triangles.push_back({nodes[0], nodes[1], nodes[2]});
    check_volume(tag, nodes);
    mesh_.tetrahedra.push_back(nodes), mesh_.tags.push_back(tag);
  }

  void check_volume(long tag, const std::array<int, 4>& nodes) const {
    double edges[3][3], volume = 0, size = 0;
    for (int k = 0; k < 9; ++k)
      edges[k / 3][k % 3] = mesh_.nodes[nodes[k / 3 + 1]][k % 3] - mesh_.nodes[nodes[0]][k % 3];
    for (int k = 0; k < 3; ++k) {
      const double plus = edges[0][k] * edges[1][(k + 1) % 3] * edges[2][(k + 2) % 3];
      const double minus = edges[0][k] * edges[1][(k + 2) % 3] * edges[2][(k + 1) % 3];
      volume += plus - minus, size += std::abs(plus) + std::abs(minus);
    }
    if (std::abs(volume) <= 1e-14 * size) scanner_.fail(fmt::format("tetrahedron {} is flat", tag));
    if (volume < 0) scanner_.fail(fmt::format("tetrahedron {} is inverted: its volume is {:.3g}", tag, volume / 6));
  }

  // Format 2.2 lists an element again for each physical group that it is in.
  void merge_repeats() {
    std::vector<std::pair<std::array<int, 4>, int>> keys;
    for (std::array<int, 4> nodes : mesh_.tetrahedra) std::ranges::sort(nodes), keys.emplace_back(nodes, keys.size());
    std::ranges::sort(keys);
    std::vector<int> places(keys.size());
    for (std::size_t k = 0; k < keys.size(); ++k)
      places[keys[k].second] =
          k > 0 && keys[k].first == keys[k - 1].first ? places[keys[k - 1].second] : keys[k].second;
    int count = 0;
    for (int k = 0; k < std::ssize(places); ++k) {
      if (places[k] == k) mesh_.tetrahedra[count] = mesh_.tetrahedra[k], mesh_.tags[count] = mesh_.tags[k];
      places[k] = places[k] == k ? count++ : places[places[k]];
    }
    mesh_.tetrahedra.resize(count), mesh_.tags.resize(count);
    std::erase_if(mesh_.groups, [](const GmshMesh::PhysicalGroup& group) { return group.elements.empty(); });
    for (GmshMesh::PhysicalGroup& group : mesh_.groups) {
      for (int& element : group.elements) element = group.dimension == 3 ? places[element] : element;
    }
  }

  std::string path_;
  Text text_;
  Scanner scanner_;
  bool is_old_ = false, is_binary_ = false;
  GmshMesh mesh_;
  std::vector<std::pair<long, int>> node_tags_;
  std::map<std::pair<long, long>, int> group_places_;
  std::map<std::pair<long, long>, std::vector<int>> entity_groups_;
};

}  // namespace

GmshMesh read_gmsh(const std::string& path) { return GmshReader(path).read(); }

}  // namespace swell::io
