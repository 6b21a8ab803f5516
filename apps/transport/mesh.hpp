/// A mesh of tetrahedra, which every rank holds whole.
#pragma once

#include "io/gmsh.hpp"
#include "swell/core/graph.hpp"

namespace swell::transport {

/// Face k of a cell lies opposite its vertex k, and has the number `4 * cell + k`. A cell's vertices are in ascending
/// order, so two cells list those of their shared face alike.
struct TetMesh {
  std::vector<Vector3> nodes;
  std::vector<std::array<int, 4>> cells;  ///< Along a space-filling curve.
  std::vector<double> volumes;
  std::vector<int> file_places;                ///< Of the cells.
  std::vector<std::array<int, 4>> file_cells;  ///< As the file has them.
  std::vector<long> tags;                      ///< Of those.
  std::vector<int> starts, neighbours;         ///< As in Mesh.
  std::vector<int> twins;                      ///< The same face of the neighbour, or -1.
  std::vector<Vector3> normals;
  std::vector<int> sides;  ///< Of the faces: their place in Problem::surfaces, or -1.
  Vector3 least{}, greatest{};

  /// Throws io::InputError if the cells do not fit together.
  TetMesh(const io::GmshMesh& file, const std::string& path);

  [[nodiscard]] int size() const { return static_cast<int>(cells.size()); }
  [[nodiscard]] Mesh faces() const { return {starts, neighbours, normals}; }
  [[nodiscard]] long tag_of(int cell) const { return tags[file_places[cell]]; }
  [[nodiscard]] std::array<int, 3> nodes_of(int face) const;
  [[nodiscard]] double area(int face) const;
  /// The axis that a face is normal to, or -1.
  [[nodiscard]] int axis_of(int face) const;
  [[nodiscard]] Vector3 centre(int cell) const;
  /// The cells nearly in the order in which an octant meets them.
  [[nodiscard]] std::vector<int> order_towards(const Vector3& direction) const;
  /// The points, four to a cell, and their weights for the value at a place. Empty outside the mesh.
  [[nodiscard]] std::vector<std::pair<long, double>> stencil(const Vector3& place) const;

 private:
  void measure();
  void connect(const std::string& path);
};

/// The k-th vertex of a cell's face.
constexpr int vertex_of(int face, int k) { return k + (k >= face); }

constexpr double dot(const Vector3& a, const Vector3& b) { return a[0] * b[0] + a[1] * b[1] + a[2] * b[2]; }

/// The rank of each cell, by METIS. Cells of one of the `pairs` get the same.
std::vector<int> partition_cells(const TetMesh& mesh, int ranks, std::span<const std::pair<int, int>> pairs);

}  // namespace swell::transport
