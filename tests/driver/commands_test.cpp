#include "driver/commands.hpp"

#include <gtest/gtest.h>

#include <algorithm>

#include "driver/emit.hpp"
#include "driver/errors.hpp"
#include "driver/link_scan.hpp"
#include "support/temp_folder.hpp"

namespace swell::driver {
namespace {

const Toolchain tools{{"cc"}, "/p/translate", "/p/include", "/p/libswell.a"};

CommandLine line_of(const std::string& text) { return parse_command_line(unquote(text), Wrapper::cc); }

Unit first_unit(const CommandLine& line) { return {*std::ranges::find_if(line.arguments, is_source)}; }

Unit translated_unit(const CommandLine& line) {
  Unit unit = first_unit(line);
  unit.treatment = Treatment::translated;
  unit.generated = "/t/a.c";
  return unit;
}

TEST(Commands, MacrosFollowTheDialectAlone) {
  const auto line = line_of("-c a.c -O2 -DX -include b.h -march=native -Wall -MD -std=c11 -fuse-ld=gold");
  EXPECT_EQ(macro_arguments(line, first_unit(line), "m"),
            unquote("-O2 -march=native -std=c11 -w -x c -dM -E /dev/null -o m"));
}

TEST(Commands, TheTranslatorGetsWhatChangesMeaningInOrder) {
  const auto line = line_of("--swell-report -w -g -DX -O2 a.c -Wp,-MD,d,-UX -I b -lm -o a -mllvm -x");
  EXPECT_EQ(translate_arguments(line, first_unit(line), tools, "m", "o"),
            unquote("--source=a.c --language=c --output=o --target=cpu --host-macros=m --report --quiet -- "
                    "-DX -O2 -Wp,-UX -I b -isystem /p/include"));
}

TEST(Commands, CheckReachesTheTranslatorAlone) {
  const auto line = line_of("--swell-check -c a.c");
  EXPECT_EQ(line.host_words, unquote("-c a.c"));
  EXPECT_EQ(
      translate_arguments(line, first_unit(line), tools, "m", "o"),
      unquote("--source=a.c --language=c --output=o --target=cpu --host-macros=m --check -- -isystem /p/include"));
}

TEST(Commands, TheGeneratedFileStandsInForTheOriginal) {
  const auto line = line_of("-c -iquote q s/a.c -MD -o a.o");
  EXPECT_EQ(compile_arguments(line, translated_unit(line), tools),
            unquote("-iquote s/ -iquote q -c -o a.o -isystem /p/include -fopenmp -U_OPENMP "
                    "-ffile-prefix-map=/t/=s/ /t/a.c"));
}

TEST(Commands, AnInstallInUsrLeavesTheSearchOrderAlone) {
  const Toolchain in_usr{{"cc"}, "/usr/translate", "/usr/include", "/usr/libswell.a"};
  const auto line = line_of("-c a.c");
  Words words = compile_arguments(line, translated_unit(line), in_usr);
  append(words, translate_arguments(line, first_unit(line), in_usr, "m", "o"));
  append(words, preprocess_arguments(line, first_unit(line), in_usr, "o"));
  EXPECT_EQ(std::ranges::count(words, "-isystem"), 0);
}

TEST(Commands, TheUsersOpenMpAndPrefixMapAreRespected) {
  const auto line = line_of("-c -fopenmp -ffile-prefix-map=/src=. /src/s/a.c");
  EXPECT_EQ(compile_arguments(line, translated_unit(line), tools),
            unquote("-iquote /src/s/ -fopenmp -ffile-prefix-map=/src=. -c -isystem /p/include "
                    "-ffile-prefix-map=/t/=./s/ /t/a.c"));
}

TEST(Commands, AnUntouchedSourceGetsNothingExtra) {
  const auto line = line_of("-c -MD -x c a b.c");
  EXPECT_EQ(compile_arguments(line, first_unit(line), tools), unquote("-MD -c -x c a"));
  EXPECT_FALSE(dependency_arguments(line, first_unit(line), tools));
}

TEST(Commands, FullyNamedDependenciesNeedOnlyThePreprocessor) {
  const auto line = line_of("-c a.c -MD -MT t -MF d -o a.o");
  EXPECT_EQ(dependency_arguments(line, translated_unit(line), tools),
            unquote("-MD -MT t -MF d -w -E -o /dev/null a.c"));
}

TEST(Commands, TheLinkKeepsTheOrderOfInputs) {
  const auto line = line_of("-O2 -DX x.o -x c a -x none -lz y.a -o p");
  Unit unit = translated_unit(line);
  unit.object = "/t/a.o";
  EXPECT_EQ(link_arguments(line, {unit}, tools, true),
            unquote("-O2 x.o /t/a.o -lz y.a -o p /p/libswell.a -Wl,--as-needed -lstdc++ -lm -fopenmp"));
}

TEST(Commands, APartialLinkGetsNoRuntime) {
  EXPECT_EQ(link_arguments(line_of("-r a.o -o b.o"), {}, tools, true), unquote("-r a.o -o b.o"));
}

TEST(Emit, GoesBesideTheOutput) {
  const auto path = [](const std::string& text) { return emit_path(line_of(text), first_unit(line_of(text)).source); };
  EXPECT_EQ(path("s/a.b.cc"), "a.b.swell.cc");
  EXPECT_EQ(path("s/a.c -o out/p"), "out/a.swell.c");
  EXPECT_EQ(path("-x c++ - -o /dev/null"), "stdin.swell.cpp");
}

TEST(Emit, RefusesClashingNames) {
  for (const char* text : {"--swell-emit a/x.c b/x.c", "--swell-emit=f a.c b.c", "--swell-emit=f a.c -o ./f"}) {
    EXPECT_THROW(check_emit_paths(line_of(text)), UsageError) << text;
  }
}

TEST(LinkScan, LooksInsideObjectsAndStaticLibraries) {
  const test::TempFolder folder;
  folder.write("plain.o", "swell swelling");
  folder.write("empty.o", "");
  folder.write("c.o", "swell swell_run");
  folder.write("libcxx.a", "_ZN5swell3runEv");
  folder.write("libthin.a", "!<thin>\n");
  folder.write("libshared.so", "swell_run");
  const auto needs = [](const Words& words) {
    return link_inputs_may_need_runtime(parse_command_line(words, Wrapper::cc));
  };
  EXPECT_FALSE(needs({folder.path("plain.o"), folder.path("empty.o"), folder.path("libshared.so"), "absent.o"}));
  EXPECT_TRUE(needs({folder.path("c.o")}));
  EXPECT_TRUE(needs({folder.path("libthin.a")}));
  EXPECT_TRUE(needs({"-lcxx", "-L", folder.path()}));
  EXPECT_TRUE(needs({"-L", folder.path(), "-Wl,-l:libcxx.a"}));
  EXPECT_TRUE(needs({"-Wl,--whole-archive," + folder.path("libcxx.a")}));
}

}  // namespace
}  // namespace swell::driver
