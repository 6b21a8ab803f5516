// What surrounds a nest: headers, macros, line ends, language modes and the user's own OpenMP.
#include <gmock/gmock.h>
#include <gtest/gtest.h>

#include <regex>

#include "support/programs.hpp"
#include "support/temp_folder.hpp"

namespace swell::test {
namespace {

using testing::HasSubstr;

const std::string sweep = R"(
static void sweep(unsigned* u, int n) {
  int i, j;
#pragma acc wavefront(2)
  for (i = 1; i < n; i++)
    for (j = 1; j < n; j++) u[i * n + j] += u[i * n + j - 1] * FACTOR + u[(i - 1) * n + j] + __LINE__;
}
)";
const std::string factor = "#define FACTOR 3\n";
const std::string main_function = R"(
#include <stdio.h>
static unsigned grid[200 * 200];
int main(void) {
  grid[200] = 1;
  sweep(grid, 200);
  printf("%u %d\n", grid[200 * 200 - 1], __LINE__);
  return 0;
}
)";

std::string replaced(const std::string& text, const std::string& pattern, const std::string& with) {
  return std::regex_replace(text, std::regex(pattern), with);
}

class Sources : public testing::TestWithParam<Host> {
 protected:
  /// Builds `name` both ways, and expects one output, no message, and the nest on lanes.
  void expect_same(const std::string& text, Command flags = {}, const std::string& name = "main.c") {
    const bool is_c = name.ends_with(".c");
    folder_.write(name, text);
    flags.insert(flags.begin(), {is_c ? GetParam().cc : GetParam().cxx, "-O1", name, "-o", "program"});
    Command serial = flags;
    serial.emplace_back("-w");
    ASSERT_TRUE(folder_.run(serial).ok());
    const Result expected = folder_.run({"./program"});
    flags[0] = is_c ? swellcc() : swellcxx();
    const Result built = folder_.run(flags, GetParam().environment());
    ASSERT_TRUE(built.ok()) << built;
    EXPECT_EQ(built.err, "");
    const Result ran = folder_.run({"./program"}, {{"SWELL_VERBOSE", "1"}, {"SWELL_STRESS", "1"}});
    EXPECT_EQ(ran.out, expected.out);
    EXPECT_THAT(ran.err, HasSubstr("cells in tiles"));
  }

  TempFolder folder_;
};

TEST_P(Sources, AsWindowsSavesThem) {
  expect_same("\xEF\xBB\xBF" +
              replaced(factor + replaced(sweep, "acc wave", "acc /* c */ \\\n wave") + main_function, "\n", "\r\n"));
}

TEST_P(Sources, InStrictModes) {
  const std::string program = factor + sweep + main_function;
  const Command strict = {"-Wall", "-Wextra", "-Wshadow", "-Wcast-qual", "-pedantic-errors", "-Werror"};
  for (const auto& [standard, name] : {std::pair{"-std=c89", "main.c"},
                                       {"-std=c17", "main.c"},
                                       {"-std=c++11", "main.cpp"},
                                       {"-std=c++20", "main.cpp"}}) {
    Command flags = strict;
    flags.emplace_back(standard);
    expect_same(program, flags, name);
  }
}

TEST_P(Sources, WithTheDirectiveInAMacro) {
  expect_same(factor + "#define DEPTH 2\n#define WAVE _Pragma(\"acc wavefront(DEPTH)\")\n" +
                  replaced(sweep, "#pragma.*", "WAVE") + main_function,
              {"-Wall", "-Werror"});
}

TEST_P(Sources, WithTheNestInAHeader) {
  folder_.write("lib/factor.h",
                "#pragma once\n" + factor + "struct Once { int x; };\nstatic inline int unused(void) { return 0; }");
  folder_.write(
      "lib/sweep.h",
      "#ifndef SWEEP\n#define SWEEP\n#include \"factor.h\" // why\nstatic const int spare = 0;\n" + sweep + "#endif");
  expect_same("#include <sweep.h>\n#include \"lib/factor.h\"\n#include <sweep.h>\n" + main_function,
              {"-Ilib", "-Wall", "-Werror"});
}

TEST_P(Sources, WithTheNestInAHeaderThatCannotMove) {
  folder_.write("lib/sweep.h", "#if __has_include(\"sweep.h\")\n" + factor + sweep + "#endif\n");
  folder_.write("main.c", "#include \"lib/sweep.h\"\n" + main_function);
  const Result built = folder_.run({swellcc(), "main.c"}, GetParam().environment());
  EXPECT_TRUE(built.ok());
  EXPECT_THAT(built.err, HasSubstr("lib/sweep.h:6:1: warning: nest kept serial: a header would have to be rewritten"));
}

TEST_P(Sources, WhoseHeaderHasANamesakeBesideThem) {
  folder_.write("src/config.h", "#define FACTOR 5\n");
  folder_.write("lib/config.h", factor);
  folder_.write("lib/inner/api.h", "#include \"config.h\"\n");
  expect_same("#include <inner/api.h>\n" + sweep + main_function, {"-Ilib"}, "src/main.c");
}

TEST_P(Sources, ThatAskWhichCompilerItIs) {
  expect_same(
      "#include <math.h>\n#if defined(__clang__) || defined(_OPENMP)\n#define FACTOR 5\n#else\n#define FACTOR "
      "__GNUC__\n#endif\n" +
      sweep + main_function);
}

TEST_P(Sources, WithMacrosNamedLikeSwellsOwnWords) {
  expect_same(factor + "#define num_threads 4\n#define columns )\n#define row (\n" + sweep + main_function,
              {"-Drows=1", "-Dlanes=2", "-Dblock"});
}

TEST_P(Sources, WithOpenMpThatIsSwitchedOff) {
  expect_same(
      factor + sweep +
      replaced(main_function, "return 0;", "\n#pragma omp parallel num_threads(2)\nputs(\"once\");\nreturn 0;"));
}

TEST_P(Sources, WithTheirOwnParallelRegions) {
  expect_same(factor + sweep +
                  replaced(main_function, "sweep\\(grid",
                           "\n#pragma omp parallel num_threads(2)\n#pragma omp single\nsweep(grid"),
              {"-fopenmp"});
}

TEST_P(Sources, WithTheNestInARegionThatSharesNothing) {
  expect_same(factor +
                  replaced(replaced(sweep, "  int i, j;",
                                    "#pragma omp parallel default(none) shared(u, n)\n#pragma omp single\n{ int i, j;"),
                           "__LINE__;", "1; }") +
                  main_function,
              {"-fopenmp"});
}

TEST_P(Sources, UnderFlagsAndAttributesThatChangeCode) {
  expect_same(factor + "__attribute__((target(\"arch=core2\")))" + sweep + main_function,
              {"-fshort-enums", "-funsigned-char", "-fwrapv"});
}

TEST_P(Sources, WhoseHiddenCellThrows) {
  expect_same(R"(
#include <cstdio>
void (*volatile pointer)(int) = [](int i) { if (i >= 90) throw i; };
int main() try {
  void (*cell)(int) = pointer;
#pragma acc wavefront(2) depend(upwind)
  for (int i = 0; i < 200; i++)
    for (int j = 0; j < 200; j++) cell(i);
} catch (int i) {
  std::printf("%d\n", i);
})",
              {}, "main.cpp");
}

TEST_P(Sources, EmittedForOpenMpNeedNothingOfSwell) {
  expect_same(factor + "#define schedule(a, b) +\n#define static\n" + sweep + main_function);
  const Result expected = folder_.run({"./program"});
  ASSERT_TRUE(
      folder_.run({swellcc(), "--swell-target=openmp", "--swell-emit=kept.c", "-c", "main.c"}, GetParam().environment())
          .ok());
  EXPECT_THAT(folder_.read("kept.c"), HasSubstr("#pragma omp for"));
  for (const char* flag : {"-fopenmp", "-O1"}) {
    ASSERT_TRUE(folder_.run({GetParam().cc, flag, "-DSWELL_LEAST_WORK=0", "kept.c", "-o", "kept"}).ok());
    EXPECT_EQ(folder_.run({"./kept"}).out, expected.out);
  }
}

INSTANTIATE_TEST_SUITE_P(Hosts, Sources, testing::ValuesIn(hosts()), testing::PrintToStringParamName());

}  // namespace
}  // namespace swell::test
