// `async` nests: which run as one batch, and that the answer is the serial one either way.
#include <gmock/gmock.h>

#include "nests.hpp"
#include "support/temp_folder.hpp"

namespace swell::test {
namespace {

const char* const kTogether = "a batch of";
const char* const kSteered = "a sweep writes what steers the batch";

const char* const kShared = R"(
#define ASYNC _Pragma("acc wavefront(2) async")
#define MIX(v, di, dj) AT(v, 0, 0) += AT(v, di, 0) * 3 + AT(v, 0, dj) + AT(v, -(di), 0) / 2
)";

const std::vector<Nest> batches = {
    {"separate_grids", kTogether, R"(
      for (int q = 0; q < 50; q++) {
        unsigned* const v = u + q * 3000;
        const int rows = m / 4 + h[q] % 3, n = 20 + q;
        if (q % 7 == 3) continue;
        #pragma acc wavefront(2) async(q)
        for (int i = 1; i < rows; i++) for (int j = 1; j < n; j++) MIX(v, -1, -1);
      }
      #pragma acc wait
      )"},
    {"one_grid_again", kTogether, R"(
      for (int t = 0; t < 40; t++)
        ASYNC GRID MIX(u, -1, -1);)"},
    {"shifted_grids", kTogether, R"(
      for (int t = 0; t < 12; t++) {
        unsigned *to = u + t * 7 % 12 * 1001, *from = u + 60000 - t * 2003 % 9000;
        ASYNC GRID AT(to, 0, 0) += AT(to, -1, 0) * 3 + AT(from, 1, 0);
        ASYNC for (int i = m; i > 0; i--) for (int j = 1; j < n; j++) AT(from, 0, 0) = AT(from, 0, -1) + AT(to, 0, 0);
      })"},
    {"quadrants_into_one_array", kTogether, R"(
      for (int q = 0; q < 4; q++) {
        double *across = a + q * 400, *down = across + 200;
        #pragma acc wavefront(2) async(q) reduction(+: b[0:SIZE])
        for (int y = 0; y < m; y++) for (int z = 0; z < n; z++) {
          const int i = q & 2 ? m - 1 - y : y, j = q & 1 ? n - 1 - z : z;
          AT(b, 0, 0) += across[i] = down[j] = (across[i] + down[j] + AT(f, 0, 0)) / 2.1;
        }
      })"},
    {"old_style", kTogether, R"(int q, i, j; unsigned t, pair[2];
      for (q = 0; q < 6; q++) {
        #pragma acc wavefront(2) async private(pair)
        for (i = 1; i < m; i++) { unsigned left = q; for (j = i / 2 + 1; j < n; j++) {
          t = AT(u, -1, 0) + left; pair[t & 1] = t; pair[~t & 1] = j;
          AT(u, 0, 0) += left = pair[0] * 3 + pair[1];
        } }
      })"},
    {"ranks", kTogether, R"(
      #pragma acc wavefront(3) async
      for (int t = 0; t < 3; t++) GRID MIX(u, -1, -1);
      #pragma acc wavefront(1) async
      for (int i = 0; i < m * n; i++) h[i] = (int)(u[i] >> 20);
      ASYNC GRID AT(a, 0, 0) = (AT(a, -1, 0) + AT(a, 0, -1) + AT(h, 0, 0)) / 3;)"},
    {"variable_length_arrays", kTogether, R"(const int side = 6;
      unsigned (*v)[side][n + 1][3] = (void*)u;
      for (int t = 0; t < 3; t++) {
        #pragma acc wavefront(4) async
        for (int i = 1; i < m; i++) for (int k = 1; k < side; k++) for (int j = 1; j < n; j++) for (int l = 1; l < 3; l++)
          v[i][k][j][l] += v[i - 1][k][j][l] * 3 + v[i][k - 1][j][l] + v[i][k][j - 1][l - 1];
      })"},
    {"steered_between", kSteered, R"(
      for (int t = 0; t < 5; t++) {
        const unsigned k = u[n + 2];
        ASYNC GRID AT(u, 0, 0) += AT(u, -1, 0) * k + AT(u, 0, -1);
      })"},
    {"steered_by_a_stale_index", kSteered, R"(if (m > 1 && n > 1) h[n + 2] = 1 << 30;
      ASYNC GRID AT(h, 0, 0) = (AT(h, -1, 0) + AT(h, 0, -1)) & 15;
      ASYNC for (int i = 1; i < m; i++) for (int j = 1; j < 2 + (s[h[n + 2]] & 31); j++) MIX(u, -1, -1);)"},
    {"steered_by_a_later_sweep", kSteered, R"(
      ASYNC GRID AT(a, 0, 0) = (AT(a, -1, 0) + AT(a, 0, -1)) * b[n + 2] / 2;
      ASYNC GRID AT(b, 0, 0) = (AT(b, -1, 0) + AT(b, 0, -1)) / 2;)"},
    {"steered_by_a_variable", kSteered, R"(int* p = &global_i; global_i = 3;
      #pragma acc wavefront(1) async
      for (int i = 0; i < (m > 0); i++) p[i] = 9;
      ASYNC for (int i = 1; i < global_i; i++) for (int j = 1; j < n; j++) MIX(u, -1, -1);)"},
    {"with_overlapping_arrays", "runs as written", R"(
      for (int t = 0; t < 3; t++) {
        unsigned* v = u + (t == 2 ? 1 : 50000);
        ASYNC GRID AT(u, 0, 0) += AT(v, -1, 0) * 3 + AT(u, 0, -1);
      })"},
    {"with_a_result", kLanes, R"(unsigned sum = 0; int t;
      for (t = 0; t < 3; t++) ASYNC GRID sum += MIX(u, -1, -1);
      for (t = 0; t < 3; t++) ASYNC GRID MIX(u, -1, -1);
      keep(sum + t);)"},
};

using Batches = HostTest;

TEST_P(Batches, GiveTheSerialAnswer) { expect_serial_answers(GetParam(), batches, "x.c", "cpu", kShared); }

TEST_P(Batches, TakeContainersAndMembers) {
  const char* const prelude = R"(#include <vector>
struct Grids {
  static const int kFirst = 1, kSecond = 2;
  std::vector<std::vector<unsigned>> all;
  int m, n;
  void sweep();
};)";
  expect_serial_answers(GetParam(), {{"members", kTogether, R"(
    Grids grids{{5, {u, u + 20000}}, m, n};
    grids.sweep();
    for (const auto& grid : grids.all) add(grid.data(), 4 * grid.size());
  }
  void Grids::sweep() {
    for (std::size_t q = 0; q < all.size(); ++q) {
      auto& v = all[q];
      const int rows = m - (q & 1 ? kFirst : kSecond);
      #pragma acc wavefront(2) async
      for (int i = 1; i < rows; i++) for (int j = 1; j < n; j++) AT(v, 0, 0) += AT(v, -1, 0) * 3 + AT(v, 0, -1);
    })"}},
                        "x.cpp", "cpu", prelude);
}

INSTANTIATE_TEST_SUITE_P(Hosts, Batches, testing::ValuesIn(hosts()), testing::PrintToStringParamName());

TEST(BatchReport, SaysWhatKeepsSweepsApart) {
  const TempFolder folder;
  folder.write("x.c", R"(#define SWEEP _Pragma("acc wavefront(2) async")
#define GRID for (int i = 1; i < 99; i++) for (int j = 1; j < 99; j++)
int f(int a[][99], int** rows, void hidden(void)) {
  int sum = 0;
  SWEEP GRID a[i][j] += a[i][j - 1];
  SWEEP GRID a[i][j] += a[i - 1][j];
#pragma acc wait
  SWEEP GRID a[i][j] += a[i][j - 1];
  for (int t = 0; t < 2; t++) { hidden();
    SWEEP GRID a[i][j] += a[i][j - 1];
  }
#pragma swell wait
  for (int t = 0; t < 2; t++) SWEEP GRID sum += a[i][j] += a[i][j - 1];
#pragma swell wait
  for (int t = 0; t < 2; t++) SWEEP GRID rows[i][j] += rows[i][j - 1];
  return sum;
}
)");
  const Result result = folder.run({swellcc(), "-Wall", "-Wextra", "-Werror", "--swell-report", "-c", "x.c"});
  EXPECT_TRUE(result.ok()) << result;
  EXPECT_THAT(
      result.err,
      testing::EndsWith(
          "x.c:5:3: remark: the sweeps of 2 nests, from this one on, run as one batch\n"
          "x.c:8:3: remark: this 'async' nest overlaps no other sweep\n"
          "x.c:8:3: note: no other 'async' nest follows it directly\n"
          "x.c:10:5: remark: this 'async' nest overlaps no other sweep\n"
          "x.c:9:33: note: not every thread can repeat 'hidden()'\n"
          "x.c:13:31: remark: this 'async' nest overlaps no other sweep\n"
          "x.c:13:42: note: the value of 'sum' may be needed afterwards\n"
          "x.c:15:31: remark: this 'async' nest overlaps no other sweep\n"
          "x.c:15:31: note: what a nest touches is hidden, or found through row pointers or row lengths in memory\n"));
}

}  // namespace
}  // namespace swell::test
