// The core of takeda_mesh.toml: gmsh -3 takeda.geo
SetFactory("OpenCASCADE");
Box(1) = {0, 0, 0, 15, 15, 15};
Box(2) = {15, 0, 0, 5, 5, 25};
Box(3) = {0, 0, 0, 25, 25, 25};
BooleanFragments{Volume{1, 2, 3}; Delete;}{}
Physical Volume("core") = {1};
Physical Volume("rod") = {2};
Physical Volume("reflector") = {3};
e = 1e-3;
Physical Surface("symmetry") = {Surface In BoundingBox{-e, -e, -e, e, 26, 26},
  Surface In BoundingBox{-e, -e, -e, 26, e, 26}, Surface In BoundingBox{-e, -e, -e, 26, 26, e}};
Mesh.MeshSizeMin = 1.25;
Mesh.MeshSizeMax = 1.25;
