// The translator's messages, word for word.
#include <gmock/gmock.h>
#include <gtest/gtest.h>

#include <sstream>

#include "support/programs.hpp"
#include "support/temp_folder.hpp"

namespace swell::test {
namespace {

const std::string loops = "for (int i = 1; i < n; i++)\n  for (int j = 1; j < n; j++)\n";
const std::string cell = "a[i * n + j] += a[i * n + j - 1];";

// The text becomes the body of a function, and starts on line 3.
Result compile(const std::string& text, const std::string& name = "x.c", const Command& flags = {}) {
  const TempFolder folder;
  folder.write(name,
               "double g; void hidden(int); extern __thread int mine;\n"
               "double f(int n, double* a, double* b, int* k, double s, int t) {\n" +
                   text + "\nreturn s + t; }\n");
  Command command = {name.ends_with(".c") ? swellcc() : swellcxx(), "-c", name};
  command.insert(command.end(), flags.begin(), flags.end());
  Result result = folder.run(command);
  EXPECT_EQ(folder.exists("x.o"), result.ok());
  return result;
}

// Without the excerpts of source.
std::string headings(const std::string& messages) {
  std::istringstream stream(messages);
  std::string kept;
  for (std::string line; std::getline(stream, line);) kept += line.starts_with(' ') ? "" : line + '\n';
  return kept;
}

void expect_error(const std::string& text, const std::string& message) {
  const Result result = compile(text);
  EXPECT_NE(result.status, 0) << text;
  EXPECT_EQ(headings(result.err), "x.c:" + message + '\n');
}

void expect_serial(const std::string& text, const std::string& place, const std::string& cause,
                   const std::string& remedy, const std::string& name = "x.c") {
  const Result result = compile(text, name, {"-Werror"});
  EXPECT_TRUE(result.ok()) << result;
  const std::string directive =
      std::to_string(3 + std::count(text.begin(), text.begin() + text.rfind("#pragma acc"), '\n'));
  EXPECT_EQ(headings(result.err), name + ":" + place + ": warning: nest kept serial: " + cause + '\n' + name + ":" +
                                      directive + ":1: note: " + remedy + '\n');
}

std::string nest(const std::string& body, const std::string& clauses = "") {
  return "#pragma acc wavefront(2) " + clauses + '\n' + loops + body;
}

const std::string promise = "if a cell needs only cells at or before it on every axis, add 'depend(upwind)'";

TEST(Errors, ShowTheLineAndACaret) {
  EXPECT_EQ(compile("#pragma acc\twavefront(2) privat(s)\n" + loops + cell).err,
            "x.c:3:26: error: unknown clause 'privat'; the clauses are 'depend', 'private', 'reduction', 'async' and "
            "the data clauses\n"
            "    3 | #pragma acc\twavefront(2) privat(s)\n"
            "      |            \t             ^\n");
}

TEST(Errors, InTheDirective) {
  const auto expect = [](const std::string& words, const std::string& message) {
    expect_error("#pragma " + words + '\n' + loops + cell, message);
  };
  expect("swell wavefrnt(2)",
         "3:15: error: unknown directive 'wavefrnt'; write 'acc wavefront(N)' or 'swell wavefront(N)'");
  expect("acc WAVEFRONT(2)",
         "3:13: error: unknown directive 'WAVEFRONT'; write 'acc wavefront(N)' or 'swell wavefront(N)'");
  expect("acc wavefrnt(2)",
         "3:13: error: unknown directive 'wavefrnt'; write 'acc wavefront(N)' or 'swell wavefront(N)'");
  expect("acc parallel loop wavefront(2)",
         "3:13: error: unknown directive 'parallel'; write 'acc wavefront(N)' or 'swell wavefront(N)'");
  expect("acc wavefront", "3:22: error: expected '(' in the directive");
  expect("acc wavefront(2", "3:24: error: expected ')' in the directive");
  for (const std::string depth : {"", "0", "5", "-1", "n", "2.0", "99999999999999999999"}) {
    expect("acc wavefront(" + depth + ")", "3:23: error: the number of loops in 'wavefront(N)' must be 1, 2, 3 or 4");
  }
  expect("acc wavefront(2) depend(down)",
         "3:33: error: expected 'upwind' or a distance such as (1,0) in the directive");
  expect("acc wavefront(2) depend((1,n))", "3:36: error: expected an integer from -32767 to 32767 in the directive");
  expect("acc wavefront(2) depend((1))", "3:33: error: a distance must have one part for each of the 2 loops");
  expect("acc wavefront(2) depend((0,-1))",
         "3:33: error: a distance must lead to an earlier cell: its first nonzero part must be positive");
  expect("acc wavefront(2) reduction(/: s)",
         "3:36: error: unknown reduction operator '/'; the operators are + * min max & | ^ && ||");
  expect("acc wavefront(2) private()", "3:34: error: expected the name of a variable in the directive");
  expect("acc wavefront(2) private(q)", "3:34: error: no variable named 'q' is declared here");
  expect("acc wavefront(2) private(s) reduction(+: s)", "3:50: error: 's' is listed twice");
}

TEST(Errors, InWhatFollows) {
  expect_error("#pragma acc wavefront(3)\n" + loops + cell,
               "3:1: error: 'wavefront(3)' needs 3 nested loops, but there are only 2");
  expect_error("#pragma acc wavefront(1)\ns = 1;", "3:1: error: the directive must be followed by a 'for' loop");
  expect_error("{\n#pragma acc wavefront(1)\n}", "4:1: error: the directive must be followed by a 'for' loop");
}

TEST(KeptSerial, ForTheLoops) {
  const std::string directive = "#pragma acc wavefront(2)\n", outer = directive + "for (int i = 1; i < n; i++)\n";
  expect_serial(outer + "{ hidden(i); for (int j = 1; j < n; j++) " + cell + " }", "5:3",
                "Swell cannot follow 'hidden(i)' where it stands, between the loops",
                "move it into the innermost loop or out of the nest, or lower N");
  expect_serial(outer + "for (int j = 1; j < n; j *= 2) " + cell, "5:1",
                "this loop does not count an integer towards a bound in steps that are constant, 1 or -1",
                "write it like 'for (i = first; i < end; i++)'");
  expect_serial(outer + "for (int j = 1; j < k[j]; j++) " + cell, "5:1",
                "the bounds of the loop on 'j' may change within the nest",
                "compute them before the nest, and test any other limit in the body");
  expect_serial(nest("j += k[i];"), "6:1", "the index 'j' is assigned within its loop", "assign a copy of it");
  expect_serial(nest("if (a[j] < 0) break;"), "6:15", "'break' leaves the nest, so later cells must not run",
                "record the event in a flag, and act on it after the nest");
  expect_serial("#pragma acc wavefront(1)\nfor (int i = 1; i < n; i++) a[i] = a[i - 1];", "4:36",
                "through 'a[i - 1]' and the write to 'a[i]', each iteration of the one loop may need an earlier one",
                "a wavefront needs two loops or more; raise N if the body has another");
}

TEST(KeptSerial, ForWhatStandsBetweenTheLoops) {
  expect_serial(
      "#pragma acc wavefront(3)\nfor (int r = 0; r < n; r++) { b[r] = 0;\n" + loops + cell + " }", "4:31",
      "'b[r] = 0' writes memory, or reads what the nest writes, outside the two innermost loops or in a header",
      "put the directive above the loop that follows it, with a lower N");
  expect_serial(
      "#pragma acc wavefront(2)\nfor (int i = 1; i < n; i++) { double row[n];\nfor (int j = 1; j < n; j++) row[j] = "
      "a[j]; }",
      "4:38",
      "'row' cannot be kept for each row: it is a type, a class or a large or variable-length array, points to one, or "
      "shares its name",
      "declare it within the body or before the nest, or rename it");
}

TEST(KeptSerial, OffersToInsertThePromise) {
  EXPECT_THAT(compile("#pragma acc wavefront(2)\n" + loops + "hidden(i);").err,
              testing::EndsWith("    3 | #pragma acc wavefront(2)\n"
                                "      |                         ^\n"
                                "      |                          depend(upwind)\n"));
}

TEST(KeptSerial, ForTheAccesses) {
  expect_serial(nest("hidden(i);"), "6:1", "Swell cannot see what 'hidden(i)' reads and writes", promise);
  expect_serial(nest("((volatile double*)a)[i] = 1;"), "6:1",
                "Swell cannot follow what '((volatile double*)a)[i]' does", promise);
  expect_serial(nest("a[k[j]] = 1;"), "6:1", "which element 'a[k[j]]' touches is not known before the nest runs",
                promise);
  expect_serial(nest("a[i * n + j] = b[k[j]];"), "6:16",
                "'b[k[j]]' may read what 'a[i * n + j]' writes, as its index is not known before the nest runs",
                "if the arrays never overlap, declare both pointers 'restrict'");
  expect_serial(nest("if (k[j]) *a += 1;"), "6:11", "every cell may write the same '*a'",
                "gather a result in a local variable; declare scratch within the body, or list it in 'private'");
  expect_serial(nest("a[i * n + j] = a[(i - 1) * n + t];"), "6:16",
                "through 'a[(i - 1) * n + t]' and the write to 'a[i * n + j]', a cell may need a far later column of "
                "an earlier row",
                "check the indices, or reorder the loops; if the real distances are short, list them in 'depend(...)'");
}

TEST(KeptSerial, ForTheScalars) {
  expect_serial(nest("s = a[i * n + j] += s;"), "6:1", "each cell needs the 's' that the cell before it left",
                "if every cell assigns it before reading it, list it in 'private(s)'; if it only gathers a result, use "
                "'reduction'");
  expect_serial(nest("s += a[j], s += b[j];"), "6:1", "gathering 's' in another order could change its value",
                "if that is acceptable, add 'reduction(+: s)'");
  expect_serial(nest("s = s > a[j] ? s : a[j];"), "6:1", "gathering 's' in another order could change its value",
                "if that is acceptable, add 'reduction(max: s)'");
  expect_serial(nest("s *= a[j];", "reduction(+: s)"), "6:1",
                "the cells do not update 's' as its 'reduction' clause says", "make the clause and the body agree");
  expect_serial(nest("s = a[i * n + j] += s;", "private(s)"), "6:1",
                "'s' is private, but a cell reads it before writing it", "assign it at the top of the body");
  expect_serial(nest("{ g = i; hidden(j); }", "depend(upwind)"), "1:8",
                "each thread needs its own 'g', but other code may reach the original",
                "declare it within the nest, or work on a local copy");
  expect_serial(nest("{ b[0] = i; hidden(b[0]); }", "depend(upwind) private(b)"), "3:49",
                "'b' cannot be copied for each thread: it is a pointer to shared memory, a class or over 1 MiB",
                "declare the scratch as an array within the body");
  expect_serial(nest("a[i * n + j] = mine;"), "6:16", "'mine' is different in each thread",
                "copy it to a local variable before the nest");
}

TEST(KeptSerial, WhereAClauseCannotBeHonoured) {
  expect_serial(nest("if (a[j] > 0) t = j;", "private(t)"), "6:15",
                "only some cells assign 't', and it is read after the nest",
                "if its last value is not needed, declare it within the body");
  expect_serial(nest("hidden(j);", "depend(upwind) private(g)"), "3:49",
                "each thread needs its own 'g', but other code may reach the original",
                "declare it within the nest, or work on a local copy");
  expect_serial(nest("{ hidden(j); ++*k; }", "depend(upwind)"), "6:16", "every cell may write the same '*k'",
                "gather a result in a local variable; declare scratch within the body, or list it in 'private'");
  expect_serial("struct S { int sum; void f(int n) {\n" +
                    nest("{ hidden(j); sum++; }", "depend(upwind) reduction(+: sum)") + "}};",
                "7:14", "each thread needs its own 'sum', but other code may reach the original",
                "declare it within the nest, or work on a local copy", "x.cpp");
}

TEST(KeptSerial, WhereAPromiseOverlooksSharedScratch) {
  expect_serial("void split(double*);\n" + nest("split(&s);", "depend(upwind)"), "7:7",
                "this call may write 's', which all cells share",
                "if it is scratch, list it in 'private(s)'; if it is only read, pass it as const");
  expect_serial(nest("for (int q = 0; q < j; q++) hidden(b[q] = q);", "depend(upwind)"), "6:36",
                "every cell may write the same 'b[q]'",
                "gather a result in a local variable; declare scratch within the body, or list it in 'private'");
}

TEST(KeptSerial, ForTheSurroundings) {
  expect_serial("struct P { int x; }; auto [v] = P{1};\n" + nest("a[j] = v;"), "7:8",
                "'v' is a structured binding or a register struct, which threads cannot share",
                "copy it to a local variable before the nest", "x.cpp");
  expect_serial("struct __attribute__((scalar_storage_order(\"big-endian\"))) B { int x; };\n" + nest(cell), "3:23",
                "'scalar_storage_order' changes the layout of structs",
                "move the nest to a file that is compiled without it");
  EXPECT_EQ(
      headings(
          compile("auto h = [&](auto m) {\n" + nest("a[i * n + j] += a[i * n + j - m];") + "}; h(1); h(2L);", "x.cpp")
              .err),
      "x.cpp:4:1: warning: nest kept serial: its instantiations differ only in template arguments that cannot be named "
      "here\n"
      "x.cpp:4:1: note: declare those types before the template, at namespace scope\n"
      "x.cpp:4:1: note: in 'f(int, double *, double *, int *, double, int)::(anonymous class)::operator()<int>'\n");
  EXPECT_EQ(
      headings(compile("#pragma acc parallel\n{\n" + nest(cell) + "}", "x.c", {"-fopenacc"}).err),
      "x.c:5:1: warning: nest kept serial: the nest is in an OpenACC compute construct, whose data may be on a device\n"
      "x.c:5:1: note: compile this file without -fopenacc\n");
  EXPECT_EQ(
      headings(compile(nest("s += a[j];"), "x.c", {"--swell-target=openmp"}).err),
      "x.c:3:1: warning: nest kept serial: row pointers, index arrays, alternating buffers, sums in serial order and "
      "--swell-check need Swell's runtime\n"
      "x.c:3:1: note: use --swell-target=cpu\n");
  EXPECT_EQ(headings(compile(nest("hidden(j);", "depend(upwind)"), "x.cpp", {"--swell-target=openmp"}).err),
            "x.cpp:6:1: warning: nest kept serial: 'hidden(j)' may throw, which plain OpenMP cannot pass on\n"
            "x.cpp:3:1: note: declare what it calls 'noexcept', or use --swell-target=cpu\n");
}

TEST(KeptSerial, ForTheText) {
  expect_serial(nest("a[j] = __COUNTER__;"), "6:8", "'__COUNTER__' cannot be run by several threads",
                "move it out of the nest");
  expect_serial(nest("{ static int calls; calls++; }"), "6:3", "'static int calls;' cannot be run by several threads",
                "move it out of the nest");
  expect_serial(nest("{\n#define X\n}"), "7:1", "this preprocessor line is within the nest",
                "move it above the directive");
  expect_serial("#pragma GCC ivdep\n" + nest(cell), "4:1", "another pragma also applies to the loop",
                "remove that pragma");
  expect_serial("#define TWO " + cell + " s++\n" + nest("TWO;"), "4:1",
                "the nest begins or ends within a macro, or is in a header that Swell cannot rewrite",
                "write the directive and its loops in a source file or an ordinary header");
  expect_serial("_Pragma(\"omp flush\")\n" + nest(cell), "3:1", "Swell's threads would switch on this OpenMP pragma",
                "compile with -fopenmp, or put the pragma under '#ifdef _OPENMP'");
  expect_serial("#pragma acc wavefront(1)\nfor (int r = 0; r < n; r++)\n" + nest("a[(r * n + i) * n + j] = 1;"), "5:1",
                "the nest is within the cell of another", "remove one of the two directives");
}

TEST(KeptSerial, PastTheLimits) {
  std::string sum = "a[i * n + j] = 0";
  for (int term = 0; term < 1000; ++term) sum += " + b[j]";
  expect_serial(nest(sum + ";"), "3:1", "the body is beyond the limits of the analysis",
                "move the body to a function in another file, and " + promise);
}

TEST(KeptSerial, WhenOnlyTheHostCanParseIt) {
  const Result result = compile("int nested(void) { return 1; }\n" + nest(cell));
  EXPECT_TRUE(result.ok()) << result;
  EXPECT_EQ(headings(result.err),
            "x.c:3:18: warning: nest kept serial: Clang, which Swell reads source with, rejects this: function "
            "definition is not allowed here\n"
            "x.c:1:1: note: move the nest to a file that Clang can compile\n");
}

TEST(Report, SaysWhatWasDone) {
  EXPECT_EQ(compile(nest("t += (a[i * n + j] = a[i * n + j - 1] + a[(i - 1) * n + j + 1] * b[j]) > 0;"), "x.c",
                    {"--swell-report"})
                .err,
            "x.c:3:1: remark: wavefront(2) runs on threads and lanes\n"
            "x.c:3:1: note: distances: (0,1) (1,-1)\n"
            "x.c:3:1: note: skew 2 between tiles, and 2 between rows\n"
            "x.c:6:1: note: 't' is a sum\n"
            "x.c:3:1: note: runs as written if the indices of 'a[i * n + j]' leave their row\n"
            "x.c:3:1: note: runs as written if 'a[i * n + j]' may overlap 'b[j]'\n");
}

TEST(Report, NamesWhatKeepsANestOffTheLanes) {
  EXPECT_EQ(compile(nest("hidden(i);"), "x.c", {"--swell-report", "--swell-assume-upwind"}).err,
            "x.c:3:1: remark: wavefront(2) runs on threads\n"
            "x.c:3:1: note: distances, as promised: (0,1) (1,0)\n"
            "x.c:3:1: note: skew 1 between tiles, and 1 between rows\n"
            "x.c:6:1: note: not on lanes: Swell cannot see all that this touches\n"
            "    6 | hidden(i);\n"
            "      | ^\n");
}

}  // namespace
}  // namespace swell::test
