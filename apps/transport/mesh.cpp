#include "transport/mesh.hpp"

#include <metis.h>

#include <algorithm>
#include <boost/pending/disjoint_sets.hpp>
#include <cmath>

#include <fmt/core.h>
#include "swell/io/error.hpp"

namespace swell::transport {
namespace {

Vector3 operator-(const Vector3& a, const Vector3& b) { return {a[0] - b[0], a[1] - b[1], a[2] - b[2]}; }

std::vector<int> sorted_by(int count, const auto& key) {
  std::vector<std::pair<decltype(key(0)), int>> keys(count);
  for (int k = 0; k < count; ++k) keys[k] = {key(k), k};
  std::ranges::sort(keys);
  std::vector<int> order(count);
  std::ranges::transform(keys, order.begin(), [](const auto& pair) { return pair.second; });
  return order;
}

double longest_side(const TetMesh& mesh) { return std::ranges::max(mesh.greatest - mesh.least); }

}  // namespace

TetMesh::TetMesh(const io::GmshMesh& file, const std::string& path)
    : nodes(file.nodes), cells(file.tetrahedra), file_cells(file.tetrahedra), tags(file.tags) {
  constexpr std::size_t kMostCells = 20'000'000;
  if (cells.size() > kMostCells)
    throw io::InputError(path, 0, fmt::format("there are more than {} tetrahedra", kMostCells));
  least = greatest = nodes[cells[0][0]];
  for (const std::array<int, 4>& cell : cells) {
    for (int k = 0; k < 12; ++k) {
      const double coordinate = nodes[cell[k / 3]][k % 3];
      least[k % 3] = std::min(least[k % 3], coordinate), greatest[k % 3] = std::max(greatest[k % 3], coordinate);
    }
  }
  file_places = order_towards({1, 1, 1});
  for (int k = 0; k < size(); ++k) std::ranges::sort(cells[k] = file_cells[file_places[k]]);
  measure();
  connect(path);
}

// From the nodes of the face alone, so that its two cells get exactly opposite normals.
void TetMesh::measure() {
  for (int face = 0; face < 4 * size(); ++face) {
    const auto [a, b, c] = nodes_of(face);
    const Vector3 u = nodes[b] - nodes[a], v = nodes[c] - nodes[a];
    Vector3 normal = {u[1] * v[2] - u[2] * v[1], u[2] * v[0] - u[0] * v[2], u[0] * v[1] - u[1] * v[0]};
    const double height = dot(normal, nodes[a] - nodes[cells[face / 4][face % 4]]);
    for (double& part : normal) part *= std::copysign(0.5, height);
    normals.push_back(normal);
    if (face % 4 == 0) volumes.push_back(std::abs(height) / 6), starts.push_back(face);
  }
  starts.push_back(4 * size());
}

void TetMesh::connect(const std::string& path) {
  neighbours.assign(normals.size(), -1), twins = sides = neighbours;
  const auto fail = [&](int a, int b, const char* cause) {
    throw io::InputError(path, 0, fmt::format("tetrahedra {} and {} {}", tag_of(a / 4), tag_of(b / 4), cause));
  };
  const std::vector<int> order = sorted_by(4 * size(), [&](int face) { return nodes_of(face); });
  for (std::size_t k = 1; k < order.size(); ++k) {
    const int a = order[k - 1], b = order[k];
    if (nodes_of(a) != nodes_of(b)) continue;
    if (twins[a] >= 0 || dot(normals[a], normals[b]) > 0) fail(a, b, "overlap");
    twins[a] = b, twins[b] = a, neighbours[a] = b / 4, neighbours[b] = a / 4;
  }
  // Volumes that were meshed apart would have a vacuum between them.
  std::vector<std::tuple<std::array<long, 3>, int, int>> corners;
  for (int face = 0; face < 4 * size(); ++face) {
    for (int k = 0; k < 3 && twins[face] < 0; ++k) {
      const Vector3 at = nodes[nodes_of(face)[k]] - least;
      const auto rounded = [&](int axis) { return std::lround(at[axis] / longest_side(*this) * 1e11); };
      corners.push_back({{rounded(0), rounded(1), rounded(2)}, nodes_of(face)[k], face});
    }
  }
  std::ranges::sort(corners);
  for (std::size_t k = 1; k < corners.size(); ++k) {
    const auto& [place, node, face] = corners[k];
    if (place == get<0>(corners[k - 1]) && node != get<1>(corners[k - 1]))
      fail(get<2>(corners[k - 1]), face,
           "touch without sharing their nodes; join the volumes, as with Coherence or BooleanFragments");
  }
  // They need not have a corner in common, and may even lie within each other.
  boost::disjoint_sets_with_storage<> bodies(size());
  for (int face = 0; face < 4 * size(); ++face) {
    if (neighbours[face] >= 0) bodies.union_set(face / 4, neighbours[face]);
  }
  for (int cell = 1; cell < size(); ++cell) {
    if (bodies.find_set(cell) != bodies.find_set(0))
      fail(0, 4 * cell,
           "are in separate bodies, between which no particle could pass; join the volumes, as with BooleanFragments, "
           "and mesh any space between them");
  }
}

std::array<int, 3> TetMesh::nodes_of(int face) const {
  const std::array<int, 4>& cell = cells[face / 4];
  return {cell[vertex_of(face % 4, 0)], cell[vertex_of(face % 4, 1)], cell[vertex_of(face % 4, 2)]};
}

double TetMesh::area(int face) const { return std::sqrt(dot(normals[face], normals[face])); }

int TetMesh::axis_of(int face) const {
  for (int axis = 0; axis < 3; ++axis) {
    if (std::abs(normals[face][axis]) > (1 - 1e-14) * area(face)) return axis;
  }
  return -1;
}

Vector3 TetMesh::centre(int cell) const {
  Vector3 sum{};
  for (int k = 0; k < 12; ++k) sum[k % 3] += nodes[cells[cell][k / 3]][k % 3] / 4;
  return sum;
}

// Morton's curve, from the corner at which the octant enters.
std::vector<int> TetMesh::order_towards(const Vector3& direction) const {
  constexpr int kBits = 20;
  return sorted_by(size(), [&, scale = ((1 << kBits) - 1) / longest_side(*this)](int cell) {
    const Vector3 at = centre(cell) - least;
    unsigned long code = 0;
    for (int axis = 0; axis < 3; ++axis) {
      const auto steps = static_cast<unsigned long>(std::max(at[axis], 0.0) * scale) ^ (direction[axis] < 0 ? ~0UL : 0);
      for (int bit = 0; bit < kBits; ++bit) code |= (steps >> bit & 1) << (3 * bit + axis);
    }
    return code;
  });
}

// On a face or an edge, the mean of the cells that meet there.
std::vector<std::pair<long, double>> TetMesh::stencil(const Vector3& place) const {
  std::vector<std::pair<long, double>> terms;
  for (int cell = 0; cell < size(); ++cell) {
    const auto share = [&](int k) {
      return dot(normals[4 * cell + k], nodes[cells[cell][(k + 1) % 4]] - place) / (3 * volumes[cell]);
    };
    if (std::ranges::any_of(std::array{0, 1, 2, 3}, [&](int k) { return share(k) < -1e-9; })) continue;
    for (int k = 0; k < 4; ++k) terms.emplace_back(4L * cell + k, share(k));
  }
  for (auto& [point, weight] : terms) weight *= 4.0 / static_cast<double>(terms.size());
  return terms;
}

std::vector<int> partition_cells(const TetMesh& mesh, int ranks, std::span<const std::pair<int, int>> pairs) {
  // METIS is made for many cells in each part.
  constexpr long kLeastCells = 16;
  std::vector<idx_t> starts = {0}, adjacent, parts(mesh.size());
  for (int face = 0; face < 4 * mesh.size(); ++face) {
    if (mesh.neighbours[face] >= 0) adjacent.push_back(mesh.neighbours[face]);
    if (face % 4 == 3) starts.push_back(static_cast<idx_t>(adjacent.size()));
  }
  idx_t cells = mesh.size(), constraints = 1, count = static_cast<idx_t>(std::min<long>(ranks, cells / kLeastCells)),
        cut = 0;
  if (count > 1 && METIS_PartGraphKway(&cells, &constraints, starts.data(), adjacent.data(), nullptr, nullptr, nullptr,
                                       &count, nullptr, nullptr, nullptr, &cut, parts.data()) != METIS_OK) {
    throw std::runtime_error("METIS could not partition the mesh");
  }
  boost::disjoint_sets_with_storage<> joined(mesh.size());
  for (const auto& [a, b] : pairs) joined.union_set(a, b);
  std::vector<int> owners(mesh.size());
  for (int cell = 0; cell < mesh.size(); ++cell) owners[cell] = static_cast<int>(parts[joined.find_set(cell)]);
  return owners;
}

}  // namespace swell::transport
