// Around the nests themselves: testing promises, finding nests, unusual callers, and OpenACC.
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

// The mapping is sparse: only the pages of the cells are ever touched.
TEST(Callers, MayBeManyThreadsAndReachPastTwoGibicells) {
  const TempFolder folder;
  folder.write("x.c", R"(#include <pthread.h>
#include <stdio.h>
#include <sys/mman.h>
static const long stride = (1L << 25) + 192, first = (1L << 32) + 5;
static unsigned char* cells;
static void* sweep(void* start) {
  unsigned char** rows = (unsigned char**)(cells + (long)start * 8);
  long sum = 0;
  for (int i = 0; i < 150; i++) rows[i] = cells + (long)start + 300 + i * stride;
#pragma acc wavefront(2)
  for (long i = 1; i < 150; i++)
    for (long j = first + (long)start; j < first + (long)start + 200; j++)
      sum += cells[i * stride + j] = cells[(i - 1) * stride + j] * 3 + cells[i * stride + j - 1] + i + j;
#pragma acc wavefront(2)
  for (int i = 2; i < 150; i++)
    for (int j = 1; j < 200; j++) sum += rows[i][j] = rows[i - 1][j] * 5 + rows[i][j - 1] + j;
  return (void*)sum;
}
int main(void) {
  pthread_t threads[3];
  void* sums[6];
  cells = mmap(0, 10L << 30, PROT_READ | PROT_WRITE, MAP_PRIVATE | MAP_ANONYMOUS | MAP_NORESERVE, -1, 0);
  if (cells == MAP_FAILED) return 1;
  for (long k = 0; k < 3; k++) pthread_create(&threads[k], 0, sweep, (void*)(k * 1000));
#pragma omp parallel for num_threads(3)
  for (long k = 3; k < 6; k++) sums[k] = sweep((void*)(k * 1000));
  for (int k = 0; k < 3; k++) pthread_join(threads[k], &sums[k]);
  for (int k = 0; k < 6; k++) printf("%p\n", sums[k]);
}
)");
  ASSERT_TRUE(folder.run({"cc", "-fopenmp", "x.c", "-o", "serial"}).ok());
  ASSERT_TRUE(folder.run({swellcc(), "-O1", "-fopenmp", "x.c", "-o", "swell"}).ok());
  const Result expected = folder.run({"./serial"});
  ASSERT_TRUE(expected.ok()) << expected;
  const Result ran = folder.run({"./swell"}, {{"SWELL_STRESS", "1"}, {"SWELL_VERBOSE", "1"}, {"OMP_NUM_THREADS", "2"}});
  EXPECT_EQ(ran.out, expected.out);
  EXPECT_THAT(ran.err, testing::HasSubstr("on lanes"));
  EXPECT_THAT(ran.err, testing::Not(testing::HasSubstr("as written")));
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
