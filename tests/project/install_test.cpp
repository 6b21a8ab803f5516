// Other projects, built against an install that has been moved since.
#include <gmock/gmock.h>
#include <gtest/gtest.h>

#include "support/temp_folder.hpp"

namespace swell::test {
namespace {

using testing::HasSubstr;

const std::string examples = SWELL_SOURCE_FOLDER "/examples/";

class Install : public testing::Test {
 protected:
  void SetUp() override {
    succeed({CMAKE, "--install", SWELL_BUILD_FOLDER, "--prefix", folder.path("first")});
    std::filesystem::rename(folder.path("first"), prefix);
    folder.write("weight.h", "#define WEIGHT 2\n");
    folder.write("sweep.c", R"(#include <stdio.h>
#include "weight.h"
static unsigned u[300][300];
int main(void) {
#pragma acc wavefront(2)
  for (int i = 1; i < 300; i++)
    for (int j = 1; j < 300; j++) u[i][j] = (u[i - 1][j] < u[i][j - 1] ? u[i - 1][j] : u[i][j - 1]) + WEIGHT;
  printf("%u\n", u[299][299]);
}
)");
  }

  void succeed(const Command& command, const Environment& environment = {}) const {
    const Result result = folder.run(command, environment);
    EXPECT_TRUE(result.ok()) << result;
  }

  void expect_on_lanes(const std::string& program, const std::string& output) const {
    const Result ran = folder.run({program}, {{"SWELL_VERBOSE", "1"}, {"SWELL_STRESS", "1"}});
    EXPECT_EQ(ran.out, output);
    EXPECT_THAT(ran.err, HasSubstr("on lanes"));
  }

  void expect_rebuilt_after_a_change(const Command& build, const std::string& program) const {
    succeed(build);
    expect_on_lanes(program, "598\n");
    folder.write("weight.h", "#define WEIGHT 3\n");
    std::filesystem::last_write_time(
        folder.path("weight.h"), std::filesystem::last_write_time(folder.path(program)) + std::chrono::milliseconds(1));
    succeed(build);
    expect_on_lanes(program, "897\n");
  }

  TempFolder folder;
  std::string prefix = folder.path("moved here");
};

TEST_F(Install, ThroughFindPackage) {
  folder.write("CMakeLists.txt", R"(cmake_minimum_required(VERSION 3.25)
project(Client C CXX)
find_package(Swell REQUIRED)
add_executable(sweep sweep.c)
swell_add_wavefronts(sweep)
add_executable(edit EXCLUDE_FROM_ALL ")" +
                                     examples + R"(edit_distance.cpp")
target_link_libraries(edit PRIVATE Swell::swell)
)");
  for (const std::string generator : {"Unix Makefiles", "Ninja"}) {
    folder.write("weight.h", "#define WEIGHT 2\n");
    succeed({CMAKE, "-B", generator, "-G", generator, "-DCMAKE_PREFIX_PATH=" + prefix});
    expect_rebuilt_after_a_change({CMAKE, "--build", generator}, "./" + generator + "/sweep");
  }
  succeed({CMAKE, "--build", "Ninja", "--target", "edit"});
  expect_on_lanes("./Ninja/edit", "distance 1500\n");
}

#if SWELL_HAS_MPI
TEST_F(Install, WithMpi) {
  folder.write("CMakeLists.txt", R"(cmake_minimum_required(VERSION 3.25)
project(Client CXX)
find_package(Swell REQUIRED COMPONENTS mpi)
add_executable(stencil ")" + examples +
                                     R"(ranks/stencil.cpp")
target_link_libraries(stencil PRIVATE Swell::mpi)
)");
  succeed({CMAKE, "-B", "out", "-DCMAKE_PREFIX_PATH=" + prefix});
  succeed({CMAKE, "--build", "out"});
  succeed({std::string(SWELL_SOURCE_FOLDER) + "/tests/mpi/launch", "2", "out/stencil", "8", "2", "2"});
}
#endif

TEST_F(Install, HasManualsAndCompletion) {
  EXPECT_THAT(folder.read("moved here/share/man/man1/swell-tune.1"), HasSubstr("Example:"));
  EXPECT_THAT(folder.run({prefix + "/bin/swellcc", "--help"}).out, HasSubstr("Example:"));
  const auto completed = [&](const Command& words) {
    Command command = {"bash", "-c",
                       R"(source "$0"; COMP_WORDS=("$@") COMP_CWORD=$(($# - 1)); _swell; echo "${COMPREPLY[*]}")",
                       prefix + "/share/bash-completion/completions/swell", prefix + "/bin/" + words[0]};
    command.insert(command.end(), words.begin() + 1, words.end());
    return folder.run(command).out;
  };
  EXPECT_EQ(completed({"swell", "tr"}), "trace transport\n");
  EXPECT_EQ(completed({"swell", "solve", "--pre"}), "--precond\n");
  EXPECT_EQ(completed({"swell", "minisweep", "--state", "r"}), "rough\n");
  EXPECT_EQ(completed({"swellcc", "--swell-re"}), "--swell-report\n");
}

TEST_F(Install, FromTheDebianPackage) {
  succeed({CPACK, "--config", std::string(SWELL_BUILD_FOLDER) + "/CPackConfig.cmake", "-B", "made", "-D",
           "CPACK_DEBIAN_COMPRESSION_TYPE=zstd"});
  succeed({"sh", "-c", "dpkg-deb -x made/swell_*.deb root"});
  succeed({"root/usr/bin/swellcc", "-O2", "sweep.c", "-o", "sweep"});
  expect_on_lanes("./sweep", "598\n");
  EXPECT_THAT(folder.run({"sh", "-c", "dpkg-deb -f made/swell_*.deb Depends"}).out, HasSubstr("libclang-cpp19"));
}

TEST_F(Install, AsCMakesCompiler) {
  folder.write("CMakeLists.txt",
               "cmake_minimum_required(VERSION 3.25)\nproject(Client C)\nadd_executable(sweep sweep.c)\n");
  succeed({CMAKE, "-B", "out", "-DCMAKE_C_COMPILER=" + prefix + "/bin/swellcc"});
  expect_rebuilt_after_a_change({CMAKE, "--build", "out"}, "./out/sweep");
}

TEST_F(Install, AsMakesCompiler) {
  folder.write("Makefile", "CFLAGS = -O2 -MMD\nsweep: sweep.o\n-include sweep.d\n");
  expect_rebuilt_after_a_change({"make", "CC='" + prefix + "/bin/swellcc'"}, "./sweep");
}

TEST_F(Install, ThroughPkgConfig) {
  succeed({"sh", "-c", R"(eval c++ -std=c++20 '"$0"' $(pkg-config --cflags --libs swell) -o edit)",
           examples + "edit_distance.cpp"},
          {{"PKG_CONFIG_PATH", prefix + "/lib/pkgconfig"}});
  expect_on_lanes("./edit", "distance 1500\n");
}

TEST_F(Install, TheWrapperFindsTheLibrary) {
  succeed({prefix + "/bin/swellc++", "-std=c++20", examples + "edit_distance.cpp", "-o", "edit"});
  expect_on_lanes("./edit", "distance 1500\n");
}

}  // namespace
}  // namespace swell::test
