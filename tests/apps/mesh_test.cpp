// swell transport on tetrahedra.
#include <H5Cpp.h>

#include <numbers>

#include "transport/mesh.hpp"
#include "transport_fixture.hpp"

namespace swell::test {
namespace {

using testing::HasSubstr;

class OnMesh : public Transport {
 protected:
  /// The unit cube, as six tetrahedra for each of its little cubes. Its layers turn about the z axis by up to `twist`.
  static std::string cube_mesh(int side, double twist = 0) {
    const int nodes = side + 1;
    std::string text = fmt::format(
        "$MeshFormat\n2.2 0 8\n$EndMeshFormat\n$PhysicalNames\n1\n3 7 \"a\"\n$EndPhysicalNames\n$Nodes\n{}\n",
        nodes * nodes * nodes);
    for (int k = 0; k < nodes * nodes * nodes; ++k) {
      const int steps[] = {k % nodes, k / nodes % nodes, k / nodes / nodes};
      const double x = 1.0 * steps[0] / side - 0.5, y = 1.0 * steps[1] / side - 0.5, z = 1.0 * steps[2] / side,
                   turn = twist * z;
      text += fmt::format("{} {} {} {}\n", k + 1, 0.5 + x * std::cos(turn) - y * std::sin(turn),
                          0.5 + x * std::sin(turn) + y * std::cos(turn), z);
    }
    text += fmt::format("$EndNodes\n$Elements\n{}\n", 6 * side * side * side);
    for (int k = 0; k < 6 * side * side * side; ++k) {
      const int strides[] = {1, nodes, nodes * nodes}, cell = k / 6,
                first = 1 + cell % side + cell / side % side * nodes + cell / side / side * nodes * nodes;
      int second = first + strides[k % 3], third = second + strides[(k + 1 + k % 6 / 3) % 3];
      if (k % 6 >= 3) std::swap(second, third);
      text += fmt::format("{} 4 2 7 1 {} {} {} {}\n", k + 1, first, second, third, first + 1 + nodes + nodes * nodes);
    }
    return text + "$EndElements\n";
  }

  void gmsh(const std::string& geometry, Command flags) const {
    flags.insert(flags.begin(), {"gmsh", "-3", "-v", "1", geometry});
    const Result made = folder.run(flags);
    ASSERT_TRUE(made.ok()) << made;
  }

  static constexpr const char* kTwoGroups = R"(
      mesh.file = 'a.msh'
      quadrature = {type = 'product', polar = 5, azimuthal = 3}
      materials.a = {total = [1, 2], scatter = [[0.3, 0.2], [0.1, 1.6]], scatter_p1 = [[0.1, 0], [0, 0.2]]}
      output.probes = [[0.4, 0.6, 0.3]]
      )";
};

TEST_F(OnMesh, AnAbsorberConvergesAtSecondOrder) {
  // A beam of S2: half of the directions come in.
  const double exact = 0.5 * (1 - std::exp(-2 * std::numbers::sqrt3)) / (2 * std::numbers::sqrt3);
  const auto errors = [&](int side) {
    folder.write("a.msh", cube_mesh(side));
    const Json summary = solve(mirrors({"y_min", "y_max", "z_min", "z_max"}) + R"(
        mesh.file = 'a.msh'
        boundary.x_min.incident = [1]
        quadrature = {type = 'level-symmetric', order = 2}
        solver.tolerance = 1e-9
        materials.a.total = [2]
        output.probes = [[0.5, 0.5, 0.5]])");
    return std::pair(summary["regions"][0]["flux"][0].get<double>() / exact - 1,
                     probe(summary) / (0.5 * std::exp(-std::numbers::sqrt3)) - 1);
  };
  const auto [coarse_mean, coarse] = errors(4);
  const auto [fine_mean, fine] = errors(8);
  EXPECT_LT(std::abs(fine_mean), 1e-4);
  EXPECT_LT(std::abs(fine), 0.025);
  EXPECT_GT(coarse_mean / fine_mean, 4);
  EXPECT_NEAR(std::log2(coarse / fine), 2, 0.25);
}

TEST_F(OnMesh, TakedaInEveryFormat) {
  const std::string examples = SWELL_SOURCE_FOLDER "/examples/transport/";
  std::filesystem::copy(examples + "takeda_mesh.toml", folder.path());
  const auto k = [&](Command flags) {
    flags.insert(flags.end(), {"-o", "takeda.msh"});
    gmsh(examples + "takeda.geo", flags);
    return solve(folder.read("takeda_mesh.toml"))["k"].get<double>();
  };
  // The grid's solver gives 0.96242.
  EXPECT_NEAR(k({}), 0.96242, 5e-4);
  const double coarse = k({"-clscale", "4", "-format", "msh41", "-save_parametric"});
  EXPECT_NEAR(k({"-clscale", "4", "-format", "msh41", "-bin"}), coarse, 1e-7);
  EXPECT_NEAR(k({"-clscale", "4", "-format", "msh22"}), coarse, 1e-7);
  EXPECT_NEAR(k({"-clscale", "4", "-format", "msh22", "-bin"}), coarse, 1e-7);
}

TEST_F(OnMesh, AgreesWithTheGridOnAnisotropicScatteringAndTheAdjoint) {
  folder.write("a.msh", cube_mesh(8));
  for (const char* solver : {"", "solver.adjoint = true\n"}) {
    const std::string rest =
        solver + mirrors({"x_max", "y_min"}) +
        "regions = [{material = 'a'}, {name = 'b', material = 'a', source = [1, 0.5], z = [0, 0.5]}]";
    const Json mesh = solve(kTwoGroups + rest),
               grid = solve(cube(1, 32) + std::strstr(kTwoGroups, "quadrature") + rest);
    for (const int k : {0, 1, 2, 3})
      EXPECT_NEAR(
          mesh["regions"][k / 2]["flux"][k % 2].get<double>() / grid["regions"][k / 2]["flux"][k % 2].get<double>(), 1,
          3e-3);
  }
}

TEST_F(OnMesh, NeedsFewSweepsInThickMedia) {
  folder.write("a.msh", cube_mesh(6));
  for (const double total : {6, 600, 60'000}) {
    const Json summary =
        solve(mirrors({"x_min"}) + fmt::format("mesh.file = 'a.msh'\nmaterials.a = {{total = [{}], scatter = [[{}]]}}\n"
                                               "regions = [{{group = 'a', source = [1]}}]",
                                               total, total * 0.9999));
    EXPECT_LE(summary["sweeps"], 60) << total;
  }
}

// A flux that is the same everywhere is exact, whatever the order of the cells.
TEST_F(OnMesh, LagsCycles) {
  folder.write("a.msh", cube_mesh(6, 2.5));
  const transport::TetMesh mesh(io::read_gmsh(folder.path("a.msh")), "");
  const Vector3 steep{0.15, 0.15, 0.977};
  EXPECT_THROW(Graph(mesh.faces(), {&steep, 1}), Cycle);
  folder.write("a.geo", "Merge \"a.msh\"; CreateTopology; Physical Surface(\"skin\") = Surface{:};\n");
  gmsh("a.geo", {"-o", "a.msh"});
  const Json summary = solve(R"(
      mesh.file = 'a.msh'
      quadrature = {type = 'product', polar = 8, azimuthal = 2}
      boundary.skin.incident = [4]
      materials.a = {total = [1], scatter = [[0.5]]}
      regions = [{group = 'a', source = [2]}]
      output.probes = [[0.5, 0.6, 0.5]])");
  EXPECT_NEAR(probe(summary), 4, 1e-5);
}

TEST_F(OnMesh, GivesTheSameOnThreadsRanksAndADevice) {
  folder.write("a.msh", cube_mesh(6, 2.5));
  folder.write("problem.toml", kTwoGroups + mirrors({"z_min", "z_max"}) +
                                   "regions = [{group = 'a', source = [1, 0]}]\nsolver.tolerance = 1e-3");
  const Command flags = {"transport", "problem.toml", "--json", "-o", "flux.h5"};
  const auto with = [&](const char* program, Command more, const Environment& environment = {}) {
    more.insert(more.begin(), flags.begin(), flags.end()), more.insert(more.begin(), program);
    return untimed(folder.run(more, environment));
  };
  const Json expected = with(swell_command().c_str(), {}, {{"OMP_NUM_THREADS", "1"}});
  const std::string flux = folder.read("flux.h5");
  EXPECT_EQ(
      H5::H5File(folder.path("flux.h5"), H5F_ACC_RDONLY).openDataSet("flux_2").getSpace().getSimpleExtentNpoints(),
      6 * 216);
  EXPECT_THAT(folder.read("flux.xdmf"), HasSubstr("TopologyType=\"Tetrahedron\" NumberOfElements=\"1296\""));
  EXPECT_EQ(with(swell_command().c_str(), {"--checkpoint=saved.h5"}), expected);
#ifdef SWELL_HAS_MPI
  for (const int ranks : {2, 5}) {
    EXPECT_EQ(untimed(folder.run(on_ranks(ranks, flags))), expected);
    EXPECT_TRUE(folder.read("flux.h5") == flux);
  }
  const Json resumed = untimed(folder.run(on_ranks(3, {"transport", "problem.toml", "--json", "--restart=saved.h5"})));
  EXPECT_LE(resumed["sweeps"], expected["sweeps"].get<int>() + 4);
#endif
  EXPECT_NEAR(probe(with(SWELL_EMULATED, {"--device=cuda"})) / probe(expected), 1, 1e-8);
}

TEST_F(OnMesh, TakesGroupsThatOverlapOrShareAName) {
  folder.write("a.geo", R"(SetFactory("OpenCASCADE"); Box(1) = {0, 0, 0, 1, 1, 1}; Mesh.MeshSizeMin = 1;
      Physical Volume("a", 1) = {1}; Physical Volume("b", 2) = {1};
      Physical Surface("side") = {1, 2, 3}; Physical Surface("twin") = {4, 5, 6};
      )");
  gmsh("a.geo", {"-o", "a.msh"});
  std::string mesh = folder.read("a.msh");
  folder.write("a.msh", "$Comments\nby hand\n$EndComments\n" + mesh.replace(mesh.find("twin"), 4, "side"));
  const std::string problem = R"(mesh.file = 'a.msh'
      boundary.side.incident = [3]
      materials = {a.total = [1], b.total = [2]}
      output.probes = [[0.4, 0.6, 0.3]]
      )";
  const Result contested = run(problem);
  EXPECT_EQ(contested.status, 2);
  EXPECT_THAT(contested.err, HasSubstr("is in both \"a\" and \"b\""));
  // The flux is the same everywhere only if all six sides are lit.
  EXPECT_NEAR(probe(solve(problem + "regions = [{group = 2, material = 'a', source = [3]}]")), 3, 1e-9);
}

TEST_F(OnMesh, RefusesTheCheckpointOfOtherSurfacesOrRegions) {
  folder.write("a.msh", cube_mesh(2));
  const auto resume = [&](const char* side, const char* range) {
    return run(
        kTwoGroups + mirrors({side}) +
            fmt::format("regions = [{{group = 'a'}}, {{name = 'b', group = 'a', source = [1, 0], x = {}}}]", range),
        {"--checkpoint=saved.h5"});
  };
  ASSERT_TRUE(resume("x_min", "[0, 0.5]").ok());
  EXPECT_THAT(resume("x_max", "[0, 0.5]").err, HasSubstr("another problem"));
  EXPECT_THAT(resume("x_min", "[0.5, 1]").err, HasSubstr("another problem"));
  EXPECT_TRUE(resume("x_min", "[0, 0.5]").ok());
  H5::H5File(folder.path("saved.h5"), H5F_ACC_RDWR).removeAttr("placing");
  EXPECT_TRUE(resume("x_min", "[0, 0.5]").ok());
}

TEST_F(OnMesh, NamesWhatIsWrong) {
  const std::string mesh = cube_mesh(1),
                    problem = "mesh.file = 'a.msh'\nmaterials.a.total = [1]\nregions = [{group = 'a', source = [1]}]\n";
  const auto edited = [](std::string text, const std::string& from, const std::string& to) {
    return text.replace(text.find(from), from.size(), to);
  };
  const std::tuple<std::string, std::string, const char*> cases[] = {
      {edited(mesh, "1 1 2 4 8", "1 1 4 2 8"), problem, "a.msh:21: tetrahedron 1 is inverted"},
      {edited(mesh, "1 1 2 4 8", "1 1 2 4 3"), problem, "a.msh:21: tetrahedron 1 is flat"},
      {edited(mesh, "1 4 2 7", "1 5 2 7"), problem, "a.msh:21: element 1 is a hexahedron"},
      {edited(mesh, "1 1 2 4 8", "1 1 2 4 9"), problem, "a.msh:21: element 1 has node 9, which does not exist"},
      {edited(mesh, "2.2", "4.0"), problem, "a.msh:2: the format is \"4.0\""},
      {edited(mesh, "$Nodes\n8", "$Nodes\n8000000000000"), problem, "a.msh:18: a node's tag must be a whole number"},
      {mesh.substr(0, mesh.size() - 20), problem, "a.msh:26: a node's tag is missing"},
      {edited(edited(mesh, "$Nodes\n8", "$Nodes\n9\n9 0 0 0"), "1 1 2 4 8", "1 9 2 4 8"), problem,
       "touch without sharing their nodes"},
      {edited(edited(mesh, "$Nodes\n8", "$Nodes\n12\n9 .1 .1 .1\n10 .2 .1 .1\n11 .1 .2 .1\n12 .1 .1 .2"),
              "$Elements\n6", "$Elements\n7\n7 4 2 7 1 9 10 11 12"),
       problem, "are in separate bodies"},
      {edited(mesh, "2 1 0 0", "2 1,0 0 0"), problem, "a.msh:11: a node has too many numbers"},
      {edited(mesh, "$Nodes", "$ParametricNodes"), problem, "a.msh:8: the nodes are parametric"},
      {mesh, edited(problem, "group = 'a'", "group = 'b'"),
       ":3: regions.group: no such physical volume; the physical volumes are \"a\""},
      {mesh, edited(problem, "source", "x = [0, 0.5], source"), ":3: regions: the box cuts tetrahedron"},
      {mesh, problem + "boundary.top = 'vacuum'", ":4: boundary.top: neither a physical surface nor"},
      {mesh, problem + "solver.scheme = 'step'", ":4: solver.scheme: must be"},
      {mesh, "mesh.file = 'a.msh'\nmaterials.b.total = [1]", "is in no region"}};
  for (const auto& [file, text, message] : cases) {
    folder.write("a.msh", file);
    const Result result = run(text);
    EXPECT_EQ(result.status, 2) << result;
    EXPECT_THAT(result.err, HasSubstr(message));
  }
}

}  // namespace
}  // namespace swell::test
