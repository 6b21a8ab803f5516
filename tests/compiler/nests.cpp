#include "nests.hpp"

#include <gmock/gmock.h>

#include <algorithm>
#include <sstream>

#include "support/temp_folder.hpp"

namespace swell::test {
namespace {

const char* const kHarness = R"(
#include <math.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
enum { SIZE = 200000 };
#define IN(type, name) static type name##_data[SIZE]; type* name = name##_data;
IN(double, a) IN(double, b) IN(float, f) IN(int, h) IN(unsigned, u) IN(short, s) IN(char, c) IN(long double, x)
static unsigned long hash;
static void add(const void* bytes, size_t size) { while (size--) hash = (hash ^ hash >> 31 ^ ((const unsigned char*)bytes)[size]) * 1000003; }
#define keep(value) do { double kept = (double)(value); add(&kept, sizeof kept); } while (0)
#define GRID for (int i = 1; i < m; i++) for (int j = 1; j < n; j++)
#define AT(array, di, dj) array[(i + (di)) * (n + 1) + j + (dj)]
#define MAX(p, q) ((p) > (q) ? (p) : (q))
static void run(const char* name, void (*nest)(int, int)) {
  static const int sizes[][2] = {{0, 4}, {4, 0}, {2, 2}, {5, 7}, {37, 53}, {101, 67}};
  for (int size = 0; size < 6; size++) {
    for (unsigned k = 0, r = 1; k < SIZE; k++, r = r * 1664525 + 1013904223) {
      x[k] = a[k] = 1 + (r >> 20) / 4099.0; f[k] = (float)(b[k] = (r >> 12) % 997 / 991.0);
      u[k] = r; h[k] = (int)(r >> 16) % 100; s[k] = (short)(r >> 22); c[k] = (char)(r >> 30);
    }
    nest(sizes[size][0], sizes[size][1]);
    for (int k = 0; k < SIZE; k += k < 20000 ? 1 : 7) keep(a[k] + 3 * b[k] + 5 * f[k] + 7. * h[k] + u[k] + 11 * s[k] + c[k] + x[k]);
  }
  printf("%s %lx\n", name, hash);
  hash = 0;
}
static inline double smaller(double p, double q) { if (p < q) return p; return q; }
static void opaque_cell(unsigned* at, int w) { *at += at[-1] / 2 + at[1 - w] * 3; }
void (*volatile opaque_pointer)(unsigned*, int) = opaque_cell;
struct Cell { float value; short weight; };
int global_best, global_i, global_j;
)";

std::string program_of(const std::vector<Nest>& nests, const std::string& prelude) {
  std::string text = kHarness + prelude, calls;
  for (const Nest& nest : nests) {
    text += "static void " + nest.name + "(int m, int n) {\n#line 1 \"" + nest.name + "\"\n" + nest.code + "\n}\n";
    calls += "run(\"" + nest.name + "\", " + nest.name + ");\n";
  }
  return text + "int main(void) {\n" + calls + "}\n";
}

// Of the nest, or of its batch if the expected path speaks of one.
std::string last_said(const std::string& messages, const Nest& nest) {
  const bool of_batch = nest.path.find("batch") != std::string::npos;
  std::istringstream lines(messages);
  std::string last;
  for (std::string line; std::getline(lines, line);) {
    if (line.starts_with("swell: " + nest.name + ":") && (!of_batch || line.find("sweeps") != std::string::npos))
      last = line;
  }
  return last;
}

// The two builds of some nests.
struct Programs {
  TempFolder folder;
  std::string warnings, expected;

  Programs(const Host& host, const std::vector<Nest>& nests, const std::string& source, const std::string& target,
           const std::string& prelude) {
    const bool is_cxx = source.ends_with(".cpp");
    folder.write(source, program_of(nests, prelude));
    const auto build = [&](Command command, const std::string& output) {
      command.insert(command.end(),
                     {"-O2", "-ffp-contract=off", "-Wall", "-Wextra", "-Wno-unused-function", "-Wno-unused-parameter",
                      "-Wno-unknown-pragmas", source, "-lm", "-o", output, is_cxx ? "-std=c++20" : "-std=gnu11"});
      const Result built = folder.run(command, with_emulated_gpu(host.environment()));
      EXPECT_TRUE(built.ok()) << built;
      return built.err;
    };
    build({is_cxx ? host.cxx : host.cc}, "serial");
    warnings = build({is_cxx ? swellcxx() : swellcc(), "-DSWELL_LEAST_WORK=0", "--swell-target=" + target}, "swell");
    EXPECT_THAT(warnings, testing::Not(testing::HasSubstr("internal error")));
    const Result serial = folder.run({"./serial"});
    EXPECT_TRUE(serial.ok()) << serial;
    expected = serial.out;
  }

  // Returns what it says.
  [[nodiscard]] std::string expect_serial_answer(const char* vector_bytes) const {
    const Result ran = folder.run({"./swell"}, {{"SWELL_STRESS", "1"},
                                                {"SWELL_VERBOSE", "1"},
                                                {"SWELL_VECTOR_BYTES", vector_bytes},
                                                {"OMP_NUM_THREADS", "3"},
                                                {"OMP_WAIT_POLICY", "passive"}});
    EXPECT_EQ(ran.out, expected) << vector_bytes;
    return ran.err;
  }
};

}  // namespace

void expect_serial_answers(const Host& host, const std::vector<Nest>& nests, const std::string& source,
                           const std::string& target, const std::string& prelude) {
  const Programs programs(host, nests, source, target, prelude);
  if (target != "openacc" && std::ranges::none_of(nests, &std::string::empty, &Nest::path)) {
    EXPECT_EQ(programs.warnings, "");
  }
  for (const char* width : {"64", "32", "16"}) {
    const std::string said = programs.expect_serial_answer(width);
    if (target == "openmp" || target == "openacc") return;
    for (const Nest& nest : nests) {
      if (nest.path.empty()) continue;
      EXPECT_THAT(last_said(said, nest), testing::HasSubstr(nest.path)) << nest.name;
    }
    if (target == "cuda") return;
  }
  EXPECT_EQ(programs.folder.run({"./swell"}).out, programs.expected);
  for (const char* sizes : {"strip = 1, tile = 1", "strip = 37, tile = 21", "strip = 5, tile = 9000, lanes = false"}) {
    programs.folder.write("m.toml", std::string("version = 1\nsweeps.'*' = { ").append(sizes).append(" }"));
    EXPECT_EQ(programs.folder.run({"./swell"}, {{"SWELL_MAPPING", "m.toml"}}).out, programs.expected) << sizes;
  }
}

std::vector<std::string> nests_off_the_gpu(const Host& host, const std::vector<Nest>& nests, const std::string& source,
                                           const std::string& prelude) {
  const std::string said = Programs(host, nests, source, "cuda", prelude).expect_serial_answer("64");
  std::vector<std::string> names;
  for (const Nest& nest : nests) {
    const bool is_parallel =
        nest.path.find("thread") != std::string::npos || nest.path.find("lanes") != std::string::npos;
    if (is_parallel && !last_said(said, {nest.name, {}, {}}).ends_with(kGpu)) names.push_back(nest.name);
  }
  return names;
}

}  // namespace swell::test
