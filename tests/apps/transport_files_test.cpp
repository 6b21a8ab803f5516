// What swell transport reads and writes.
#include <H5Cpp.h>

#include <pugixml.hpp>

#include "transport_fixture.hpp"

namespace swell::test {
namespace {

using testing::HasSubstr;

const std::string kProblem = R"([mesh]
x = { edges = [0, 1, 3], cells = [2, 1] }
y = [0, 1, 2]
[solver]
tolerance = 1e-9
[materials.fuel]
total = [1, 2]
scatter = [[0.5, 0.25],
           [0, 1]]
scatter_p1 = [[0.1, -0.05], [0, 0.2]]
nu_fission = [0.1, 0.4]
chi = [0.75, 0.25]
[[regions]]
material = "fuel"
x = [0, 3]
source = [1, 0]
[output]
probes = [[2, 0.5]]
)";

std::string edited(std::string text, const std::string& from, const std::string& to) {
  return text.replace(text.find(from), from.size(), to);
}

TEST_F(Transport, NamesTheLineOfEachMistake) {
  struct Case {
    std::string from, to, message;
  };
  std::string deep = "a";
  for (int k = 0; k < 100'000; ++k) deep += ".a";
  const Case cases[] = {
      {"tolerance", "tolerence", ":5: solver.tolerence: unknown key; the keys here are mode, adjoint,"},
      {"[solver]", "[solvers]", ":4: solvers: unknown key"},
      {"[0, 1]]", "[0, -1]]", ":9: materials.fuel.scatter: -1 is negative"},
      {"[0, 1]]", "[1]]", ":9: materials.fuel.scatter: has 1 values, and needs one for each of the 2 groups"},
      {"[1, 2]", "[1, nan]", ":7: materials.fuel.total: must be a finite number"},
      {"0.75", "0.5", ":12: materials.fuel.chi: adds up to 0.75, not to 1"},
      {"chi = [0.75, 0.25]", "", ":6: materials.fuel: \"chi\" is missing"},
      {"x = [0, 3]", "x = [0, 1]", ":13: regions: the cell at (2, 0.5) is in no region, so it has no material"},
      {"x = [0, 3]", "x = [0, 2]", ":15: regions.x: 2 cuts the cells between 1 and 3"},
      {"x = [0, 3]", "z = [0, 3]", ":15: regions.z: unknown key"},
      {"\"fuel\"", "\"Fuel\"", ":14: regions.material: no material is called \"Fuel\""},
      {"[1, 0]", "[0, 0]", ":13: regions: no cell has a source"},
      {"tolerance = 1e-9", "mode = 'eigenvalue'", ":16: regions.source: an eigenvalue problem has no fixed source"},
      {"tolerance = 1e-9", "scheme = 'linear'", ":5: solver.scheme: must be one of \"diamond\", \"step\""},
      {"[0, 1, 2]", "[0, 2, 1]", ":3: mesh.y: each value must be above the one before"},
      {"[2, 1]", "[2]", ":2: mesh.x.cells: has 1 values, and the edges make 2 intervals"},
      {"[2, 0.5]", "[4, 0.5]", ":18: output.probes: must be from 0 to 3"},
      {"y = [0, 1, 2]", "y = {edges = [0, 2], cells = 9000000}\nz = {edges = [0, 2], cells = 9000000}", "GB of memory"},
      {"1e-9", "1e-9 1", ":5: "},
      {"tolerance", deep, ":5: a key has more than 256 parts"},
  };
  for (const auto& [from, to, message] : cases) {
    const Result result =
        run(edited(message == "GB of memory" ? edited(kProblem, "0.5]]\n", "0.5, 1]]\n") : kProblem, from, to));
    EXPECT_EQ(result.status, 2) << result;
    EXPECT_THAT(result.err, testing::StartsWith("swell: error: problem.toml:"));
    EXPECT_THAT(result.err, HasSubstr(message));
  }
}

TEST_F(Transport, ReadsFilesAsPeopleSaveThem) {
  std::string text = "\xEF\xBB\xBF";
  for (const char c : edited(edited(kProblem, "[solver]", "[Solver]\n\nSCHEME = 'Diamond'"), "total", "Total")) {
    text += c == '\n' ? std::string("\r\n") : std::string(1, c);
  }
  EXPECT_EQ(probe(solve(text)), probe(solve(kProblem)));
}

// The same material as kProblem's, laid out as OpenMC's Python interface writes it.
void write_library(const std::string& path, bool has_chi, const char* format = "legendre") {
  const H5::H5File file(path, H5F_ACC_TRUNC);
  const auto text = [](const H5::H5Object& object, const char* name, const std::string& value) {
    const H5::StrType type(H5::PredType::C_S1, value.size());
    object.createAttribute(name, type, {}).write(type, value);
  };
  const auto integer = [](const H5::H5Object& object, const char* name, long value) {
    object.createAttribute(name, H5::PredType::NATIVE_LONG, {}).write(H5::PredType::NATIVE_LONG, &value);
  };
  const auto numbers = [](const H5::Group& group, const char* name, const std::vector<double>& values,
                          hsize_t rows = 1) {
    const hsize_t sizes[] = {values.size() / rows, rows};
    group.createDataSet(name, H5::PredType::NATIVE_DOUBLE, {rows > 1 ? 2 : 1, sizes})
        .write(values.data(), H5::PredType::NATIVE_DOUBLE);
  };
  text(file, "filetype", "mgxs");
  integer(file, "energy_groups", 2);
  const H5::Group entry = file.createGroup("fuel"), data = entry.createGroup("294K"),
                  scatter = data.createGroup("scatter_data");
  text(entry, "scatter_format", format);
  text(entry, "scatter_shape", "[G][G'][Order]");
  integer(entry, "order", 1);
  numbers(entry.createGroup("kTs"), "294K", {0.0253});
  numbers(data, "total", {1, 2});
  if (has_chi) numbers(data, "chi", {0.75, 0.25});
  has_chi ? numbers(data, "nu-fission", {0.1, 0.4}) : numbers(data, "nu-fission", {0.075, 0.025, 0.3, 0.1}, 2);
  numbers(scatter, "g_min", {1, 2});
  numbers(scatter, "g_max", {2, 2});
  numbers(scatter, "scatter_matrix", {0.5, 0.1, 0.25, -0.05, 1, 0.2});
}

TEST_F(Transport, ReadsOpenMcLibraries) {
  const auto with = [](const std::string& keys) {
    return kProblem.substr(0, kProblem.find("total")) + keys + "\n" + kProblem.substr(kProblem.find("[[regions]]"));
  };
  for (const bool has_chi : {true, false}) {
    write_library(folder.path("mgxs.h5"), has_chi);
    EXPECT_NEAR(probe(solve(with("library = 'mgxs.h5'")), 0, 1), probe(solve(kProblem), 0, 1), 1e-12);
  }
  write_library(folder.path("bins.h5"), true, "histogram");
  const auto without = [&](const char* file, const std::string& name, const std::vector<hsize_t>& zeros = {}) {
    write_library(folder.path(file), true);
    const H5::Group data = H5::H5File(folder.path(file), H5F_ACC_RDWR).openGroup("fuel/294K");
    data.unlink(name);
    if (!zeros.empty())
      data.createDataSet(name, H5::PredType::NATIVE_DOUBLE, {static_cast<int>(zeros.size()), zeros.data()});
  };
  without("barren.h5", "chi", {2}), without("shaped.h5", "scatter_data/scatter_matrix", {2, 3});
  without("bare.h5", "scatter_data"), without("unborn.h5", "chi");
  H5::H5File(folder.path("unborn.h5"), H5F_ACC_RDWR).moveLink("fuel/294K/nu-fission", "fuel/294K/fission");
  folder.write("cut.h5", folder.read("mgxs.h5").substr(0, 3000));
  for (const auto& [keys, message] :
       {std::pair{"library = 'mgxs.h5'\nname = 'water'", "water: no such entry; there are fuel"},
        {"library = 'mgxs.h5'\ntemperature = 600", "the temperature must be one of 294K"},
        {"library = 'bins.h5'", "scatter_format is \"histogram\""},
        {"library = 'barren.h5'", "chi is all zero"},
        {"library = 'shaped.h5'", "scatter_matrix must be flat"},
        {"library = 'bare.h5'", "scatter_data is missing"},
        {"library = 'unborn.h5'", "fission must be given as nu-fission"},
        {"library = 'cut.h5'", "not a whole multigroup library"},
        {"library = 'none.h5'", "No such file"}}) {
    const Result result = run(with(keys));
    EXPECT_EQ(result.status, 2);
    EXPECT_THAT(result.err, testing::AllOf(HasSubstr("problem.toml:7: materials.fuel.library: "), HasSubstr(message)));
  }
}

TEST_F(Transport, WritesTheFluxWithAnIndex) {
  const std::string name = "a <b> & c";
  const Result result = run(kProblem, {"-o", name + ".h5", "--json"});
  ASSERT_TRUE(result.ok()) << result;
  EXPECT_THAT(folder.files(), testing::ElementsAre(name + ".h5", name + ".xdmf", "problem.toml"));
  const H5::DataSet set = H5::H5File(folder.path(name + ".h5"), H5F_ACC_RDONLY).openDataSet("flux_2");
  ASSERT_EQ(set.getSpace().getSimpleExtentNpoints(), 6);
  double flux[2][3];
  set.read(flux, H5::PredType::NATIVE_DOUBLE);
  EXPECT_EQ(flux[0][2], probe(Json::parse(result.out), 0, 1));
  pugi::xml_document index;
  ASSERT_TRUE(index.load_file(folder.path(name + ".xdmf").c_str()));
  EXPECT_EQ(index.select_node("//Attribute[@Name='flux_2']/DataItem").node().child_value(), name + ".h5:/flux_2");

  EXPECT_EQ(run(kProblem, {"-o", "absent/flux.h5"}).status, 2);
  EXPECT_EQ(run(kProblem, {"-o", "problem.toml"}).status, 2);
}

TEST_F(Transport, KeepsTheOldFluxWhenTheDiskIsFull) {
  folder.write("flux.h5", "old");
  folder.write("problem.toml", kProblem);
  const Result result = folder.run(
      {"sh", "-c", "trap '' XFSZ; ulimit -f 4; exec \"$0\" transport problem.toml -o flux.h5", swell_command()});
  EXPECT_EQ(result.status, 1) << result;
  EXPECT_THAT(result.err, HasSubstr("flux.h5: cannot write"));
  EXPECT_EQ(folder.read("flux.h5"), "old");
  EXPECT_THAT(folder.files(), testing::ElementsAre("flux.h5", "problem.toml"));
}

}  // namespace
}  // namespace swell::test
