#include "driver/prefilter.hpp"

#include <gtest/gtest.h>

#include "support/temp_folder.hpp"

namespace swell::driver {
namespace {

TEST(TextScan, FindsEverySpellingOfADirective) {
  for (const char* text : {
           "#pragma acc wavefront(2)",
           "\xEF\xBB\xBF  #  pragma\tswell wavefront (2)\r\n",
           "#pra\\\ngma acc \\ \r\n wave\\\nfront(2)",
           "#/**/pragma /* a\n b */ acc /**/ wavefront(2)",
           "#PRAGMA ACC Wavefront(2)",
           "#pragma swell wavfront(2)",
           "_Pragma (\n \"acc wavefront(2)\")",
           "_Pragma(L\"swell wavefront(2)\")",
       }) {
    EXPECT_EQ(scan_text(text).evidence, Evidence::directive) << text;
  }
}

TEST(TextScan, IgnoresOtherText) {
  for (const char* text :
       {"", "#", "\\", "#pragma", "#pragma /*", "#pragma acc loop\nwavefront();", "int acc, wavefront;",
        "#pragma once\nswell::plan p;", "// #include the rest", "swell_wavefront();"}) {
    EXPECT_EQ(scan_text(text).evidence, Evidence::none) << text;
  }
}

TEST(TextScan, LeavesMacrosToThePreprocessor) {
  EXPECT_EQ(scan_text("#include KERNEL\n").evidence, Evidence::behind_macro);
  EXPECT_EQ(scan_text("DIRECTIVE(acc wavefront(2))\n").evidence, Evidence::behind_macro);
}

TEST(TextScan, ListsIncludes) {
  EXPECT_EQ(scan_text("\xEF\xBB\xBF#include<a.h>\r\n/**/ # include /**/ \"b c.h\"\n#include_next \\\n<d>").includes,
            (std::vector<Include>{{"a.h", false}, {"b c.h", true}, {"d", false}}));
}

class Prefilter : public testing::Test {
 protected:
  Prefilter() {
    folder.write("kernels/nest.h", "#pragma acc wavefront(2)\n");
    folder.write("prefix/swell/swell.hpp", "// #pragma acc wavefront(2)\n");
  }

  Findings findings(const std::string& source, const Words& flags = {}) const {
    folder.write("a.c", source);
    return prefilter(folder.path("a.c"), folder.path(""), parse_command_line(flags, Wrapper::cc),
                     folder.path("prefix"));
  }

  test::TempFolder folder;
};

TEST_F(Prefilter, FollowsIncludesFromTheIncludersFolder) {
  folder.write("kernels/all.h", "#include \"all.h\"\n#include \"../a.c\"\n#include \"nest.h\"\n");
  EXPECT_EQ(findings("#include \"kernels/all.h\"\n").evidence, Evidence::directive);
}

TEST_F(Prefilter, FollowsTheSearchPath) {
  EXPECT_EQ(findings("#include \"nest.h\"\n").evidence, Evidence::none);
  for (const char* flag : {"-I", "-iquote", "-isystem", "-idirafter"}) {
    EXPECT_EQ(findings("#include \"nest.h\"\n", {flag, folder.path("kernels")}).evidence, Evidence::directive) << flag;
  }
}

TEST_F(Prefilter, ReadsTheCommandLine) {
  EXPECT_EQ(findings("", {"-include", folder.path("kernels/nest.h")}).evidence, Evidence::directive);
  EXPECT_EQ(findings("", {"-DNEST=_Pragma(\"acc wavefront(2)\")"}).evidence, Evidence::directive);
}

TEST_F(Prefilter, NotesSwellsHeadersWithoutReadingThem) {
  const Findings client = findings("#include <swell/swell.hpp>\n", {"-I", folder.path("prefix")});
  EXPECT_TRUE(client.uses_library);
  EXPECT_EQ(client.evidence, Evidence::none);
  EXPECT_FALSE(findings("#include \"swell/ocean.h\"\n").uses_library);
}

}  // namespace
}  // namespace swell::driver
