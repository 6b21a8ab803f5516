// A block with a bore and a cavity, for swell-sparse and swell-mesh-sweep: gmsh -3 part.geo -clmax 0.02
SetFactory("OpenCASCADE");
Box(1) = {0, 0, 0, 2, 1, 1};
Cylinder(2) = {0.5, 0.5, -1, 0, 0, 3, 0.25};
Sphere(3) = {1.4, 0.5, 0.5, 0.3};
BooleanDifference(4) = {Volume{1}; Delete;}{Volume{2, 3}; Delete;};
Physical Volume("steel") = {4};
