#include <gmock/gmock.h>
#include <gtest/gtest.h>

#include "support/temp_folder.hpp"

namespace swell::test {
namespace {

using testing::HasSubstr;

TEST(Install, CanBeMovedAndBuildsBothExamples) {
  const TempFolder folder;
  const Result installed = folder.run({CMAKE, "--install", SWELL_BUILD_FOLDER, "--prefix", folder.path("first")});
  ASSERT_TRUE(installed.ok()) << installed;
  std::filesystem::rename(folder.path("first"), folder.path("moved here"));

  const std::string examples = SWELL_SOURCE_FOLDER "/examples/";
  const Result directive =
      folder.run({folder.path("moved here/bin/swellcc"), "-O2", examples + "relax.c", "-o", "relax"});
  ASSERT_TRUE(directive.ok()) << directive;
  EXPECT_THAT(folder.run({"./relax"}, {{"SWELL_VERBOSE", "1"}}).err, HasSubstr("on lanes"));

  const Result library = folder.run(
      {folder.path("moved here/bin/swellc++"), "-std=c++20", "-O2", examples + "edit_distance.cpp", "-o", "edit"});
  ASSERT_TRUE(library.ok()) << library;
  const Result ran = folder.run({"./edit"}, {{"SWELL_VERBOSE", "1"}});
  EXPECT_EQ(ran.out, "distance 1500\n");
  EXPECT_THAT(ran.err, HasSubstr("on lanes"));
}

}  // namespace
}  // namespace swell::test
