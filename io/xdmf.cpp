#include "io/xdmf.hpp"

#include <fmt/format.h>

#include <pugixml.hpp>
#include <sstream>

#include "swell/io/error.hpp"

namespace swell::io {
namespace {

constexpr double kFormatVersion = 1;

std::filesystem::path index_path(std::filesystem::path path) { return path.replace_extension(".xdmf"); }

std::string listed(const std::vector<long>& sizes) { return fmt::format("{}", fmt::join(sizes, " ")); }

pugi::xml_node element(pugi::xml_node parent, const char* name,
                       std::initializer_list<std::pair<const char*, std::string>> attributes) {
  pugi::xml_node made = parent.append_child(name);
  for (const auto& [key, value] : attributes) made.append_attribute(key) = value.c_str();
  return made;
}

}  // namespace

void check_dataset_path(const std::filesystem::path& path) {
  if (path.extension() != ".h5" && path.extension() != ".hdf5") throw InputError(path, 0, "the name must end in .h5");
  if (path.filename().string().find(':') != std::string::npos)
    throw InputError(path, 0, "XDMF allows no colon in a name");
  const OutputFile data(path), index(index_path(path));
}

DatasetWriter::DatasetWriter(const std::filesystem::path& path, Dataset dataset) : index_(index_path(path)) {
  pugi::xml_document index;
  const pugi::xml_node grid = element(element(index, "Xdmf", {{"Version", "2.0"}}).append_child("Domain"), "Grid",
                                      {{"Name", "mesh"}, {"GridType", "Uniform"}});
  std::vector<ArrayShape> arrays;
  const auto add_array = [&](pugi::xml_node parent, const std::string& name, const std::vector<long>& sizes,
                             bool is_integer = false) {
    arrays.push_back({name, sizes, is_integer});
    element(parent, "DataItem",
            {{"Dimensions", listed(sizes)},
             {"NumberType", is_integer ? "Int" : "Float"},
             {"Precision", "8"},
             {"Format", "HDF"}})
        .text() = fmt::format("{}:/{}", path.filename().string(), name).c_str();
  };

  std::vector<long> nodes, cells;
  if (!dataset.tetrahedra.empty()) {
    dataset.planes.clear();
    cells = {std::ssize(dataset.tetrahedra)};
    add_array(element(grid, "Topology", {{"TopologyType", "Tetrahedron"}, {"NumberOfElements", listed(cells)}}),
              "tetrahedra", {cells[0], 4}, true);
    add_array(element(grid, "Geometry", {{"GeometryType", "XYZ"}}), "nodes", {std::ssize(dataset.nodes), 3});
  } else {
    // Readers lay a two-dimensional mesh in the y-z plane, so it is given one cell along z.
    dataset.planes.resize(3, {0, 1});
    for (const std::vector<double>& axis : dataset.planes)
      nodes.insert(nodes.begin(), std::ssize(axis)), cells.insert(cells.begin(), std::ssize(axis) - 1);
    element(grid, "Topology", {{"TopologyType", "3DRectMesh"}, {"Dimensions", listed(nodes)}});
    const pugi::xml_node geometry = element(grid, "Geometry", {{"GeometryType", "VXVYVZ"}});
    for (int axis = 0; axis < 3; ++axis) add_array(geometry, std::string(1, "xyz"[axis]), {nodes[2 - axis]});
  }
  for (const std::string& name : dataset.fields)
    add_array(element(grid, "Attribute", {{"Name", name}, {"AttributeType", "Scalar"}, {"Center", "Cell"}}), name,
              cells);

  dataset.attributes.emplace(dataset.attributes.begin(), "format_version", kFormatVersion);
  data_.emplace(path, dataset.attributes, arrays);
  for (const std::vector<double>& axis : dataset.planes) data_->append(axis);
  std::vector<long> corners;
  for (const std::array<int, 4>& cell : dataset.tetrahedra) corners.insert(corners.end(), cell.begin(), cell.end());
  data_->append(corners);
  data_->append({reinterpret_cast<const double*>(dataset.nodes.data()), 3 * dataset.nodes.size()});
  std::ostringstream text;
  index.save(text, "  ");
  index_.write(text.str());
}

}  // namespace swell::io
