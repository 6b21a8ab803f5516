// What the translator does besides rewriting: testing promises, and finding nests.
#include <gmock/gmock.h>
#include <gtest/gtest.h>

#include "support/programs.hpp"
#include "support/temp_folder.hpp"

namespace swell::test {
namespace {

// Each cell reads the one above and to its right.
const char* const kPromised = R"(#include <stdio.h>
static unsigned u[12][12];
static void cell(int i, int j) { u[i][j] = u[i - 1][j + 1] * 3 + u[i][j - 1] + i + j; }
void (*volatile hidden)(int, int) = cell;
int main(void) {
  void (*run)(int, int) = hidden;
#pragma acc wavefront(2) depend(PROMISE)
  for (int i = 1; i < 11; i++)
    for (int j = 1; j < 11; j++) run(i, j);
  printf("%u\n", u[10][10]);
}
)";

TEST(Check, AFalsePromiseChangesTheResultAndATrueOneDoesNot) {
  const TempFolder folder;
  folder.write("x.c", kPromised);
  ASSERT_TRUE(folder.run({"cc", "x.c", "-o", "serial"}).ok());
  ASSERT_TRUE(folder.run({swellcc(), "--swell-check", "-DPROMISE=(1,-1),(0,1)", "x.c", "-o", "true"}).ok());
  ASSERT_TRUE(folder.run({swellcc(), "--swell-check", "-DPROMISE=upwind", "x.c", "-o", "false"}).ok());
  const std::string expected = folder.run({"./serial"}).out;
  std::set<std::string> wrong;
  for (const char* seed : {"", "1", "2", "3"}) {
    const Result ran = folder.run({"./true"}, {{"SWELL_SEED", seed}, {"SWELL_VERBOSE", "1"}});
    EXPECT_EQ(ran.out, expected);
    EXPECT_EQ(ran.err, "swell: x.c:7: shuffled; 1 thread(s)\n");
    wrong.insert(folder.run({"./false"}, {{"SWELL_SEED", seed}}).out);
  }
  EXPECT_FALSE(wrong.contains(expected));
  EXPECT_GT(wrong.size(), 1);
}

TEST(Suggest, ListsTheWavefrontsThatLackADirective) {
  const TempFolder folder;
  folder.write("x.c", R"(void hidden(void);
void f(int n, double* a, const double* b) {
  for (int t = 0; t < 9; t++)
    for (int i = 1; i < n; i++)
      for (int j = 1; j < n; j++) a[i * n + j] += a[i * n + j - 1] + a[(i - 1) * n + j];
  for (int t = 0; t < 9; t++) {
    hidden();
    for (int i = 1; i < n; i++)
      for (int j = 1; j < n; j++) a[i * n + j] += sizeof(int) * a[i * n + j - 1] + a[(i - 1) * n + j];
  }
  for (int i = 1; i < n; i++)
    for (int j = 1; j < n; j++) a[i * n + j] = b[i * n + j - 1];
#pragma acc wavefront(2)
  for (int i = 1; i < n; i++)
    for (int j = 1; j < n; j++) a[i * n + j] += a[i * n + j - 1] + a[(i - 1) * n + j];
}
)");
  const Result result = folder.run({swellcc(), "--swell-suggest", "x.c"});
  EXPECT_TRUE(result.ok());
  EXPECT_EQ(result.err,
            "x.c:3:3: remark: this nest can run on threads and lanes; put the directive above it\n"
            "    3 |   for (int t = 0; t < 9; t++)\n"
            "      |   ^\n"
            "      |   #pragma acc wavefront(3)\n"
            "x.c:8:5: remark: this nest can run on threads and lanes; put the directive above it\n"
            "    8 |     for (int i = 1; i < n; i++)\n"
            "      |     ^\n"
            "      |     #pragma acc wavefront(2)\n");
}

TEST(OpenAcc, ItsOwnDirectivesMayStandAroundAndWithinANest) {
  const TempFolder folder;
  folder.write("x.c", R"(#pragma acc routine seq
static double half(double x) { return x / 2; }
void f(int n, double (*a)[99][16]) {
#pragma acc parallel copy(a[0:n])
  {
#pragma acc wavefront(2) async(1) reduction(+: a[0:n])
    for (int i = 1; i < n; i++)
      for (int j = 1; j < 99; j++) {
#pragma acc loop independent vector collapse(1)
        for (int g = 0; g < 16; g++) a[i][j][g] += half(a[i - 1][j][g] + a[i][j - 1][g]);
      }
  }
#pragma swell wait
}
)");
  const Result result = folder.run({swellcc(), "-Wall", "-Werror", "--swell-report", "-c", "x.c"});
  EXPECT_TRUE(result.ok()) << result;
  EXPECT_THAT(result.err, testing::StartsWith("x.c:6:1: remark: wavefront(2) runs on threads\n"));
}

}  // namespace
}  // namespace swell::test
