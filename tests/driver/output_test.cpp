// What the driver leaves behind must be what the host would have left.

#include "project.hpp"

namespace swell::test {
namespace {

using testing::ContainsRegex;
using testing::HasSubstr;
using testing::Not;

using Output = Project;
INSTANTIATE_TEST_SUITE_P(Hosts, Output, testing::ValuesIn(hosts()), testing::PrintToStringParamName());

TEST_P(Output, FileNamesAndDependenciesAreTheHosts) {
  for (const char* arguments : {
           "-c src/sweep.c src/main.c -MD",
           "-S src/sweep.c -MMD -MP",
           "-c src/sweep.c -o 'out/a $b.o' -MMD",
           "-c src/sweep.c -o out/x.o -MD -MT t -MQ '$q' -MF out/deps.d",
           "-c src/sweep.c -o out/x.o -Wp,-MD,out/deps.d",
           "-c src/sweep.c -o out/x.o -MMD -g -gsplit-dwarf -ftest-coverage",
           "-fsyntax-only src/sweep.c src/main.c",
           "src/main.c src/sweep.c -MMD",
           "src/main.c src/sweep.c -MMD -o out/program -g -gsplit-dwarf -ftest-coverage",
       }) {
    SCOPED_TRACE(arguments);
    const TempFolder ours;
    const TempFolder theirs;
    write_project(ours);
    write_project(theirs);
    ASSERT_THAT(ours.run(command(swellcc(), arguments), GetParam().environment()), SucceedsQuietly());
    ASSERT_THAT(theirs.run(command(GetParam().cc, arguments)), Succeeds());
    ASSERT_EQ(ours.files(), theirs.files());
    for (const std::string& file : ours.files()) {
      if (!file.ends_with(".d")) continue;
      EXPECT_EQ(ours.read(file), theirs.read(file));
    }
  }
}

TEST_P(Output, PreprocessingAndQuestionsGoStraightToTheHost) {
  for (const char* arguments : {"-E src/sweep.c", "-MM src/sweep.c src/main.c", "--version", "-v", "", "-c absent.c",
                                "-c -", "-c src/sweep.c src/main.c -o both.o"}) {
    const Result ours = cc(arguments);
    const Result theirs = run(GetParam().cc, arguments);
    EXPECT_EQ(std::tie(ours.status, ours.out, ours.err), std::tie(theirs.status, theirs.out, theirs.err)) << arguments;
  }
}

TEST_P(Output, AProgramWithNoLiveDirectiveIsTheHostsByteForByte) {
  folder.write("dead.c", "#if 0\n#pragma acc wavefront(2)\n#endif\nint main(void) { return 0; }\n");
  ASSERT_THAT(cc("-g dead.c -o ours"), SucceedsQuietly());
  ASSERT_THAT(run(GetParam().cc, "-g dead.c -o theirs"), Succeeds());
  EXPECT_TRUE(folder.read("ours") == folder.read("theirs"));
}

TEST_P(Output, ObjectsAreReproducibleAndPointAtTheUsersLines) {
  ASSERT_THAT(cc("-g -c src/sweep.c -o first.o"), SucceedsQuietly());
  ASSERT_THAT(cc("-g -c src/sweep.c -o second.o"), SucceedsQuietly());
  EXPECT_TRUE(folder.read("first.o") == folder.read("second.o"));
  EXPECT_THAT(folder.read("first.o"), Not(HasSubstr(temporaries.path().string())));
  EXPECT_THAT(run("readelf", "--debug-dump=decodedline first.o").out, ContainsRegex("sweep\\.c +7 "));
}

TEST_P(Output, HostDiagnosticsPointAtTheUsersLines) {
  folder.write("src/sweep.c", std::string(sweep_source) + "void later(void) { int unused; }\n");
  const Result result = cc("-Wall -Werror -c src/sweep.c");
  EXPECT_EQ(result.status, 1);
  EXPECT_THAT(result.err, HasSubstr("src/sweep.c:9:24: error"));
  EXPECT_FALSE(folder.exists("sweep.o"));
}

TEST_P(Output, TheHostReportsSyntaxErrors) {
  folder.write("src/sweep.c", std::string(sweep_source) + "int broken = ;\n");
  const Result result = cc("-c src/sweep.c src/main.c");
  EXPECT_EQ(result.status, 1);
  EXPECT_EQ(result.err, run(GetParam().cc, "-c src/sweep.c").err);
  EXPECT_TRUE(folder.exists("main.o"));
}

TEST_P(Output, EmittedSourceCanBeKeptAndBuilt) {
  const Result result = cc("--swell-emit src/main.c src/sweep.c -o out/program");
  ASSERT_THAT(result, Succeeds());
  EXPECT_EQ(result.err,
            "src/main.c: note: nothing generated; copied the source to 'out/main.swell.c'\n"
            "src/sweep.c: note: wrote the generated source to 'out/sweep.swell.c'\n");
  EXPECT_EQ(folder.read("out/main.swell.c"), main_source);
  ASSERT_THAT(cc("-Isrc out/main.swell.c out/sweep.swell.c -o kept"), SucceedsQuietly());
  expect_serial_answer("./kept");
}

TEST_P(Output, NeverOverwritesASource) {
  EXPECT_EQ(cc("--swell-emit=./src/sweep.c -c src/sweep.c").status, 2);
  EXPECT_EQ(cc("src/main.c src/sweep.c -o src/sweep.c").status, 2);
  EXPECT_EQ(folder.read("src/sweep.c"), sweep_source);
}

}  // namespace
}  // namespace swell::test
