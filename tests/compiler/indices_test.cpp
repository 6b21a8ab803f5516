// Loops whose dependences go through index arrays.
#include <gmock/gmock.h>

#include <thread>

#include "nests.hpp"
#include "support/temp_folder.hpp"

namespace swell::test {
namespace {

// A matrix of m * n rows on a grid, whose pattern is not symmetric. Its values are in b.
const char* const kMatrix = R"c(
static int start[7000], column[40000], *row_columns[7000];
static double* row_values[7000];
struct entry { int column; float value; };
static struct entry entries[40000];
static int matrix(int m, int n, int shift) {
  int i, k = 0;
  for (i = 0; i < m * n; start[++i] = k) {
    row_columns[i] = column + k, row_values[i] = b + k;
    if (i >= n) column[k++] = i - n;
    if (i % n > 0) column[k++] = i - 1;
    if (i % 5 == 0 && i + n + shift < m * n) column[k++] = i + n + shift;
    column[k++] = i;
  }
  for (i = 0; i < k; i++) entries[i].column = column[i], entries[i].value = f[i];
  return m * n;
}
#define ROWS const int rows = matrix(m, n, 0);
#define TWICE for (int turn = 0; turn < 2; turn++)
#define ENTRIES for (int k = start[i]; k < start[i + 1]; k++)
#define WAVEFRONT _Pragma("acc wavefront(1)")
static int column_at(int k) { if (k < 0) return 0; return column[k]; }
)c";

const char* const kCached = "its indices are unchanged";

const std::vector<Nest> kLoops = {
    {"forward", kCached, R"(ROWS TWICE WAVEFRONT for (int i = 0; i < rows; i++) {
       double sum = f[i]; ENTRIES if (column[k] != i) sum -= 0.3 * b[k] * a[column[k]]; a[i] = sum / 2; })"},
    {"row_pointers", kCached, R"(ROWS TWICE WAVEFRONT for (int i = rows - 1; i >= 0; i--) {
       const double* const values = row_values[i]; const int* const columns = row_columns[i]; double sum = 1;
       for (int j = 0; j < start[i + 1] - start[i]; j++) { int at = columns[j]; sum -= 0.3 * values[j] * a[at]; }
       a[i] = sum; })"},
    {"old_style", kCached, R"(ROWS int i = 0, k = 0; double sum = 0; TWICE WAVEFRONT for (i = 0; i < rows; i += 1) {
       sum = 1; k = start[i]; while (column[k] != i) { sum -= 0.3 * a[column[k]]; k++; } a[i] = sum; }
       keep(i); keep(k); keep(sum);)"},
    {"residual", kCached, R"c(ROWS double squares = 0, most = 0; TWICE
       _Pragma("acc wavefront(1) reduction(+: squares)") for (int i = 0; i < rows; i++) {
         double sum = 1; ENTRIES { if (column[k] == i) continue; sum -= 0.3 * a[column_at(k)]; }
         squares += sum * sum; if (sum > most) most = sum; if (sum > 0.2) a[i] = sum; }
       keep(squares); keep(most);)c"},
    {"by_columns", kCached, R"(ROWS TWICE WAVEFRONT for (int i = rows - 1; i >= 0; i--) {
       a[i] /= 2; ENTRIES if (column[k] < i - 1) { a[column[k]] -= 0.3 * a[i]; if (i >= 2 * n) a[column[k] - n] *= 0.9; } })"},
    {"blocks", kCached, R"(ROWS TWICE WAVEFRONT for (int i = 0; i < rows; i++) {
       double sums[2] = {1, 2}; ENTRIES for (int p = 0; p < 2; p++) sums[p] -= 0.2 * entries[k].value * a[2 * entries[k].column + 1 - p];
       a[2 * i] = sums[0], a[2 * i + 1] = sums[1], f[i] += 1; })"},
    {"integers", kCached,
     R"(ROWS TWICE WAVEFRONT for (int i = 0; i < rows; i++) ENTRIES u[i] = u[i] * 31 + u[column[k]];)"},
    {"one_index_changes", "inspected", R"(ROWS for (int turn = 0; turn < 9 && rows > 0; turn++) {
       WAVEFRONT for (int i = 0; i < rows; i++) ENTRIES u[i] = u[i] * 31 + u[column[k]];
       column[start[rows - 1 - turn * rows / 9]] = rows - 1 - turn * rows / 9 > 0 ? rows - 2 - turn * rows / 9 : 0;
       column[start[turn * rows / 9]] = rows - 1; })"},
    {"long_stencil_changes", "inspected", R"(for (int k = 0; k < 2 * m * n; k++) h[k] = k / 2 + k % 2 * n;
       for (int turn = 0; turn < 4; turn++) {
         WAVEFRONT for (int i = 0; i < m; i++) for (int k = 2 * n * i; k < 2 * n * (i + 1); k++) u[i] = u[i] * 31 + u[m + h[k]] + (h[k] < 0 ? 1 : 0);
         for (int i = 1; i < m; i += 9) h[2 * n * i + 2 * n - 3] = i - 1 - m - turn % 2 * (i > 1); })"},
    {"own_indices", "it writes what its indices", R"(ROWS for (int i = 0; i < rows; i++) h[i] = i == 0 ? 0 : 1 << 30;
       WAVEFRONT for (int i = 1; i < rows; i++) h[i] = column[h[i - 1]] % 3;)"},
    {"branch_on_result", "it writes what its indices", R"(ROWS WAVEFRONT for (int i = 0; i < rows; i++)
       ENTRIES { if (a[column[k]] > 1.9) break; a[i] += 0.1; })"},
};

using Indices = HostTest;

TEST_P(Indices, InC) { expect_serial_answers(GetParam(), kLoops, "loops.c", "cpu", kMatrix); }

TEST_P(Indices, InCxx) {
  std::vector<Nest> loops = kLoops;
  loops.push_back({"vectors", kCached, R"(ROWS Csr<int> csr{{start, start + rows + 1}, {column, column + start[rows]}};
    std::vector<double> v(a, a + rows); TWICE csr.relax(v); for (double value : v) keep(value);)"});
  expect_serial_answers(GetParam(), loops, "loops.cpp", "cpu", std::string(kMatrix) + R"(
    #include <vector>
    template <class Index> struct Csr {
      std::vector<Index> starts, columns;
      void relax(std::vector<double>& v) const {
        #line 1 "vectors"
        #pragma acc wavefront(1)
        for (std::size_t i = 0; i < v.size(); ++i)
          for (Index k = starts[i]; k < starts[i + 1]; ++k) v[i] -= 0.3 * v[columns[k]];
      }
    };
  )");
}

// Without SWELL_STRESS, which would hide the refusal.
TEST_P(Indices, SkippingTheDiagonalLeavesThemInOnePiece) {
  const TempFolder folder;
  folder.write("a.c", R"(
    static int column[600000];
    static double x[200000];
    int main(void) {
      for (int k = 0; k < 600000; k++) column[k] = (k / 3 + k % 3 * 190000) % 200000;
      for (int turn = 0; turn < 2; turn++) {
        #pragma acc wavefront(1)
        for (int i = 0; i < 200000; i++)
          for (int k = 3 * i; k < 3 * i + 3; k++) if (column[k] != i) x[i] += 1 - 0.3 * x[column[k]];
      }
    })");
  ASSERT_TRUE(folder.run({swellcc(), "-O2", "a.c"}, GetParam().environment()).ok());
  if (std::thread::hardware_concurrency() < 2) GTEST_SKIP() << "one processor inspects nothing";
  EXPECT_THAT(folder.run({"./a.out"}, {{"SWELL_VERBOSE", "1"}, {"OMP_NUM_THREADS", "2"}}).err,
              testing::HasSubstr("inspected"));
}

INSTANTIATE_TEST_SUITE_P(Hosts, Indices, testing::ValuesIn(hosts()), testing::PrintToStringParamName());

}  // namespace
}  // namespace swell::test
