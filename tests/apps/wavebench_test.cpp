#include "transport_fixture.hpp"

namespace swell::test {
namespace {

// The command itself compares each target with the serial build.
TEST(Wavebench, EveryKernelGivesTheSerialAnswer) {
  for (const char* bytes : {"64", "32", "16"}) {
    const Result result =
        run({swell_command(), "wavebench", "--json", "--ncell_x", "41", "--ncell_y", "37", "--ncell_z", "5", "--ncomp",
             "11", "--niterations", "2"},
            {.environment = {{"SWELL_VECTOR_BYTES", bytes}, {"SWELL_STRESS", "1"}, {"OMP_WAIT_POLICY", "passive"}}});
    ASSERT_TRUE(result.ok()) << result;
    const Json kernels = Json::parse(result.out);
    ASSERT_EQ(kernels.size(), 3);
    for (const Json& kernel : kernels)
      EXPECT_TRUE(kernel["seconds"].contains("cpu") && kernel["seconds"].contains("openmp"));
  }
}

TEST(Wavebench, OneKernel) {
  EXPECT_THAT(run({swell_command(), "wavebench", "--alg", "1", "--ncell_x", "9"}).out,
              testing::ContainsRegex("Sweep time: [0-9.]+ seconds"));
  EXPECT_EQ(run({swell_command(), "wavebench", "--alg", "3"}).status, 2);
  EXPECT_EQ(
      run({swell_command(), "wavebench", "--alg", "0", "--ncell_x", "2000000000", "--ncomp", "2000000000"}).status, 2);
}

}  // namespace
}  // namespace swell::test
