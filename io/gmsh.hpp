/// Meshes of tetrahedra in Gmsh's formats 2.2 and 4.1, as text or binary.
#pragma once

#include <array>
#include <string>
#include <vector>

namespace swell::io {

struct GmshMesh {
  struct PhysicalGroup {
    int dimension;
    long tag;
    std::string name;           ///< Its tag, if it has none.
    std::vector<int> elements;  ///< Among the triangles or the tetrahedra.
  };

  std::vector<std::array<double, 3>> nodes;
  std::vector<std::array<int, 4>> tetrahedra;  ///< Each has a positive volume, and is listed once.
  std::vector<long> tags;                      ///< Of those, for messages.
  std::vector<std::array<int, 3>> triangles;
  std::vector<PhysicalGroup> groups;
};

/// Throws InputError, which names an element that is inverted, flat or of another kind.
GmshMesh read_gmsh(const std::string& path);

}  // namespace swell::io
