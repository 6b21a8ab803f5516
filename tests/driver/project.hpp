#pragma once

#include <gmock/gmock.h>

#include "driver/words.hpp"
#include "support/programs.hpp"
#include "support/temp_folder.hpp"

namespace swell::test {

/// The directive is on line 4, and the body on line 7.
constexpr const char* sweep_source = R"(#include "sweep.h"

void sweep(int m, int n, double *a) {
#pragma acc wavefront(2)
  for (int i = 1; i < m - 1; i++)
    for (int j = 1; j < n - 1; j++)
      a[i * n + j] = WEIGHT * (a[(i - 1) * n + j] + a[i * n + j - 1] + a[(i + 1) * n + j] + a[i * n + j + 1]);
}
)";

constexpr const char* sweep_header = R"(#define WEIGHT 0.25
void sweep(int m, int n, double *a);
)";

constexpr const char* main_source = R"(#include <stdio.h>
#include "sweep.h"
#ifdef _OPENMP
#error OpenMP reached a source with no directive
#endif
enum { M = 701, N = 809 };
static double a[M * N];
int main(void) {
  double sum = 0;
  for (int i = 0; i < M * N; i++) a[i] = i % 17;
  sweep(M, N, a);
  for (int i = 0; i < M * N; i++) sum += a[i] * (i % 5);
  printf("%a\n", sum);
  return 0;
}
)";

inline void write_project(const TempFolder& folder) {
  folder.write("src/sweep.c", sweep_source);
  folder.write("src/sweep.h", sweep_header);
  folder.write("src/main.c", main_source);
  std::filesystem::create_directory(folder.path("out"));
}

/// `arguments` is cut into words as in a response file.
inline Command command(const std::string& program, const std::string& arguments) {
  Command words = {program};
  driver::append(words, driver::unquote(arguments));
  return words;
}

MATCHER(Succeeds, "") { return arg.ok(); }
MATCHER(SucceedsQuietly, "") { return arg.ok() && arg.err.empty(); }

/// A small C program with one nest, built with the real wrappers over each host.
class Project : public testing::TestWithParam<Host> {
 protected:
  Project() { write_project(folder); }

  void TearDown() override { EXPECT_TRUE(std::filesystem::is_empty(temporaries.path())); }

  Result run(const std::string& program, const std::string& arguments = "", const std::string& input = "") const {
    Environment environment = GetParam().environment();
    environment["TMPDIR"] = temporaries.path();
    return folder.run(command(program, arguments), environment, input);
  }

  Result cc(const std::string& arguments, const std::string& input = "") const {
    return run(swellcc(), arguments, input);
  }

  void expect_serial_answer(const std::string& program) const {
    ASSERT_THAT(run(GetParam().cc, "src/main.c src/sweep.c -o serial"), Succeeds());
    const Result result = run(program);
    EXPECT_THAT(result, SucceedsQuietly());
    EXPECT_EQ(result.out, run("./serial").out);
  }

  bool is_translated(const std::string& file) const { return folder.read(file).find("swell_") != std::string::npos; }

  TempFolder folder;
  TempFolder temporaries;
};

}  // namespace swell::test
