// Includes point one way.
#include <gtest/gtest.h>

#include <filesystem>
#include <fstream>
#include <map>
#include <regex>
#include <set>

namespace {

namespace fs = std::filesystem;
using Layers = std::map<std::string, std::set<std::string>>;

// The first folder of a path within the project's include paths; a file of its own is a layer too.
std::string layer_of(const fs::path& path) {
  auto part = path.begin();
  if (*part == "swell") ++part;
  return *part;
}

void expect_layered(const std::string& folder, const Layers& may_include, const std::set<std::string>& guarded) {
  const fs::path root = fs::path(SWELL_SOURCE_FOLDER) / folder;
  const std::regex include(R"(^#include ([<"])(.*)[>"])");
  int checked = 0;
  for (const fs::directory_entry& entry : fs::recursive_directory_iterator(root)) {
    if (!entry.is_regular_file() || entry.path().extension() == ".txt") continue;
    const std::string layer = layer_of(entry.path().lexically_relative(root));
    ASSERT_TRUE(may_include.contains(layer)) << entry.path();
    std::ifstream file(entry.path());
    std::smatch match;
    for (std::string line; std::getline(file, line);) {
      if (!std::regex_search(line, match, include)) continue;
      const std::string used = layer_of(match.str(2));
      if (used == layer || (match[1] == "<" && !guarded.contains(used))) continue;
      EXPECT_TRUE(may_include.at(layer).contains(used)) << entry.path() << " includes " << match[2];
      ++checked;
    }
  }
  EXPECT_GT(checked, 0);
}

const std::set<std::string> guarded = {"clang", "llvm", "isl", "hwy", "omp.h", "cuda_runtime.h", "mpi.h"};

TEST(Layers, OfTheLibrary) {
  const Layers layers = {
      {"abi.h", {}},
      {"lanes.h", {}},
      {"gpu.h", {}},
      {"inspect.h", {}},
      {"swell.h", {}},
      {"swell.f90", {}},
      {"c", {"swell.h", "cpu", "sparse"}},
      {"sparse", {"core", "plan", "cpu"}},
      {"eigen.hpp", {"sparse"}},
      {"align", {"core", "plan", "cpu"}},
      {"align.hpp", {"align", "cpu"}},
      {"core", {}},
      {"io", {"core"}},
      {"machine", {"io", "omp.h"}},
      {"trace", {"core", "io", "machine"}},
      {"spaces", {"core", "cpu", "cuda", "io", "mpi", "trace", "omp.h"}},
      {"spaces.hpp", {"spaces"}},
      {"plan", {"abi.h", "core", "machine", "omp.h"}},
      {"reference", {"core"}},
      {"cpu", {"abi.h", "inspect.h", "lanes.h", "core", "plan", "reference", "trace", "hwy", "omp.h"}},
      {"cuda", {"gpu.h", "core", "plan", "trace", "cuda", "cuda_runtime.h"}},
      {"mpi", {"core", "plan", "cpu", "machine", "trace", "swell.hpp", "omp.h", "mpi.h"}},
      {"mpi.hpp", {"mpi", "mpi.h"}},
      {"swell.hpp", {"core", "cpu", "cuda", "reference", "sparse"}}};
  expect_layered("include", layers, guarded);
  expect_layered("src", layers, guarded);
}

TEST(Layers, OfTheApplications) {
  expect_layered(
      "apps",
      {{"common", {"core", "cuda", "machine", "mpi", "sparse", "io"}},
       {"minisweep", {"core", "mpi", "swell.hpp", "io", "common"}},
       {"transport", {"core", "cuda", "mpi", "sparse", "swell.hpp", "io", "common"}},
       {"align", {"align.hpp", "cuda", "swell.hpp", "io", "common"}},
       {"wavebench", {"machine", "io", "common"}},
       {"solve", {"sparse", "io", "common"}},
       {"machine", {"core", "cpu", "cuda", "mpi", "plan", "io", "common", "omp.h"}},
       {"trace", {"core", "plan", "io", "common"}},
       {"tune", {"machine", "trace", "io", "common"}},
       {"no_cuda.cpp", {"align", "machine", "minisweep", "transport"}},
       {"main.cpp", {"io", "align", "machine", "trace", "tune", "minisweep", "solve", "transport", "wavebench"}}},
      guarded);
}

TEST(Layers, OfTheCompiler) {
  expect_layered("compiler",
                 {{"ir", {}},
                  {"frontend", {"ir", "clang", "llvm"}},
                  {"passes", {"ir", "isl", "abi.h"}},
                  {"diag", {"ir"}},
                  {"emit", {"ir", "diag", "abi.h"}},
                  {"translate", {"frontend", "passes", "emit", "diag"}},
                  {"driver", {}}},
                 guarded);
}

}  // namespace
