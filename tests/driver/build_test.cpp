// The ways in which people and build systems call a compiler.

#include "project.hpp"

namespace swell::test {
namespace {

using testing::HasSubstr;
using testing::Not;

using Build = Project;
INSTANTIATE_TEST_SUITE_P(Hosts, Build, testing::ValuesIn(hosts()), testing::PrintToStringParamName());

TEST_P(Build, InOneCommand) {
  ASSERT_THAT(cc("-O2 -Wall -Wextra -Werror -std=c11 -Isrc -MMD src/main.c src/sweep.c src/sweep.h -Lout -lm"),
              SucceedsQuietly());
  EXPECT_TRUE(is_translated("a.out"));
  expect_serial_answer("./a.out");
}

TEST_P(Build, AsCxx) {
  ASSERT_THAT(run(swellcxx(), "-x c++ src/main.c src/sweep.c -static-libstdc++ -oprogram"), SucceedsQuietly());
  EXPECT_THAT(run("readelf", "-d program").out, Not(HasSubstr("libstdc++")));
  expect_serial_answer("./program");
}

TEST_P(Build, ThroughAnArchive) {
  ASSERT_THAT(cc("-c src/main.c src/sweep.c"), SucceedsQuietly());
  ASSERT_THAT(run("ar", "rcs out/libsweep.a sweep.o"), Succeeds());
  ASSERT_THAT(cc("src/main.c -L out -lsweep -o program"), SucceedsQuietly());
  expect_serial_answer("./program");
}

TEST_P(Build, ASharedLibraryStandsAlone) {
  ASSERT_THAT(cc("-shared -fPIC src/sweep.c -o libsweep.so"), SucceedsQuietly());
  ASSERT_THAT(run(GetParam().cc, "src/main.c ./libsweep.so -o program"), Succeeds());
  expect_serial_answer("./program");
}

TEST_P(Build, Statically) {
  if (GetParam().name == "clang") GTEST_SKIP() << "LLVM ships no static libomp";
  ASSERT_THAT(cc("-static src/main.c src/sweep.c -o program"), Succeeds());
  expect_serial_answer("./program");
}

TEST_P(Build, ForTheOpenMpTarget) {
  ASSERT_THAT(cc("--swell-target=openmp -c src/sweep.c"), SucceedsQuietly());
  ASSERT_THAT(cc("src/main.c sweep.o -o program"), SucceedsQuietly());
  expect_serial_answer("./program");
}

TEST_P(Build, FromStandardInput) {
  ASSERT_THAT(cc("-Isrc -g -c -x c - -o sweep.o", sweep_source), SucceedsQuietly());
  EXPECT_TRUE(is_translated("sweep.o"));
  EXPECT_THAT(folder.read("sweep.o"), Not(HasSubstr(temporaries.path().string())));
  ASSERT_THAT(cc("-Isrc sweep.o -x c - -o program", main_source), SucceedsQuietly());
  expect_serial_answer("./program");
}

TEST_P(Build, WithAwkwardNamesInAResponseFile) {
  std::filesystem::rename(folder.path("src"), folder.path("it's a $folder"));
  folder.write("arguments", R"("it's a $folder/main.c" it\'s\ a\ $folder/sweep.c -o "my program" --swell-target=cpu)");
  ASSERT_THAT(cc("@arguments"), SucceedsQuietly());
  write_project(folder);
  expect_serial_answer("./my program");
}

TEST_P(Build, WithAVeryLongCommand) {
  std::string flags;
  for (int i = 0; i < 400; ++i) flags += " -Wl,-L" + std::string(200, 'x');
  folder.write("arguments", flags);
  ASSERT_THAT(cc("src/main.c src/sweep.c @arguments"), SucceedsQuietly());
  expect_serial_answer("./a.out");
}

TEST_P(Build, ThroughAComputedInclude) {
  folder.write("src/either.c", "#include PART\n");
  folder.write("src/plain.h", "#ifdef _OPENMP\n#error\n#endif\nint x;\n");
  EXPECT_THAT(cc(R"(-c src/either.c '-DPART="plain.h"')"), SucceedsQuietly());
  // A nest outside the main file is either translated or warned about; it is never passed over in silence.
  const Result result = cc(R"(-c src/either.c '-DPART="sweep.c"')");
  ASSERT_THAT(result, Succeeds());
  EXPECT_TRUE(is_translated("either.o") || result.err.find("kept serial") != std::string::npos);
}

TEST_P(Build, ALibraryClient) {
  folder.write("client.cpp", "#include <swell/abi.h>\n#ifndef _OPENMP\n#error\n#endif\nint main() {}\n");
  EXPECT_THAT(run(swellcxx(), "-std=c++20 client.cpp"), SucceedsQuietly());
  EXPECT_THAT(run(swellcxx(), "-std=c++20 -M client.cpp").out, HasSubstr("swell/abi.h"));
}

TEST_P(Build, WithMake) {
  folder.write("Makefile", "VPATH = src\nCFLAGS = -O2 -MMD -MP\nmain: main.o sweep.o\n-include *.d\n");
  const std::string compiler = driver::quote({"CC=" + swellcc()});
  ASSERT_THAT(run("make", compiler), Succeeds());
  EXPECT_TRUE(is_translated("sweep.o"));
  expect_serial_answer("./main");
  EXPECT_EQ(run("make", "-q sweep.o " + compiler).status, 0);
  EXPECT_EQ(run("make", "-q -W src/sweep.h sweep.o " + compiler).status, 1);
}

TEST_P(Build, WithCMake) {
  folder.write("CMakeLists.txt",
               "cmake_minimum_required(VERSION 3.25)\nproject(P C)\nadd_library(sweep src/sweep.c)\n"
               "add_executable(program src/main.c)\ntarget_link_libraries(program sweep)\n");
  ASSERT_THAT(run("cmake", "-B out " + driver::quote({"-DCMAKE_C_COMPILER=" + swellcc()})), Succeeds());
  ASSERT_THAT(run("cmake", "--build out"), Succeeds());
  EXPECT_TRUE(is_translated("out/libsweep.a"));
  expect_serial_answer("out/program");
}

}  // namespace
}  // namespace swell::test
