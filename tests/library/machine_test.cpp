#include <gtest/gtest.h>
#include <unistd.h>

#include <fstream>

#include "machine/limits.hpp"
#include "swell/io/error.hpp"
#include "swell/plan/face_plan.hpp"

namespace swell {
namespace {

class MachineFiles : public testing::Test {
 protected:
  void TearDown() override { remove_all(root); }

  std::string write(const std::string& name, const std::string& text) const {
    create_directories((root / name).parent_path());
    std::ofstream(root / name) << text;
    return root / name;
  }

  std::string refusal(const auto& load, const std::string& text) const {
    try {
      return load(write("f", text)), "accepted";
    } catch (const io::InputError& error) {
      return error.what() + root.string().size() + 1;
    }
  }

  std::filesystem::path root = text_of(testing::TempDir(), "swell-machine-", getpid());
};

TEST_F(MachineFiles, GroupsOfVersion2BindThoseBelow) {
  write("proc/self/cgroup", "0::/jobs/one:two\n");
  write("sys/fs/cgroup/jobs/cpu.max", "250000 100000\n"), write("sys/fs/cgroup/jobs/one:two/cpu.max", "max 100000\n");
  write("sys/fs/cgroup/jobs/memory.max", "max\n"), write("sys/fs/cgroup/jobs/one:two/memory.max", "4096\n");
  EXPECT_EQ(read_group_limits(root).processors, 2.5);
  EXPECT_EQ(read_group_limits(root).bytes, 4096);
}

TEST_F(MachineFiles, GroupsOfVersion1) {
  EXPECT_EQ(read_group_limits(root).processors, HUGE_VAL);
  write("proc/self/cgroup", "4:memory:/a\n3:cpuset:/a\n2:cpu,cpuacct:/a\n");
  write("sys/fs/cgroup/cpu,cpuacct/cpu.cfs_quota_us", "-1\n"),
      write("sys/fs/cgroup/cpu,cpuacct/a/cpu.cfs_quota_us", "50000\n");
  write("sys/fs/cgroup/cpu,cpuacct/a/cpu.cfs_period_us", "100000\n"),
      write("sys/fs/cgroup/memory/memory.limit_in_bytes", "8192\n");
  EXPECT_EQ(read_group_limits(root).processors, 0.5);
  EXPECT_EQ(read_group_limits(root).bytes, 8192);
}

// Stored files of version 1 must open in every later release.
TEST_F(MachineFiles, AMachineOfVersion1) {
  const Machine machine = load_machine(write("m", R"(version = 1
name = "a \"large\" one"
hertz = 3e9
hand_over = 2e-7
cluster = { latency = 1e-6, bandwidth = 2.5e10 }
node = { count = 64, capacity = 549755813888 }
numa = { count = 2, width = 64, latency = 9e-8, bandwidth = 2e11, flops = 2e12 }
cache.count = 4
core.count = 8
lanes = { capacity = 65536, width = 32 }
device.count = 4
)"));
  EXPECT_EQ(machine.processors, 64);
  EXPECT_EQ(machine.threads_at(Level::kCache), 8);
  EXPECT_EQ(machine[Level::kLanes].count, 4);
  EXPECT_EQ(machine[Level::kNode].capacity, 1L << 39);
  EXPECT_DOUBLE_EQ(machine.hand_over_cycles(), 1200);
  const Machine again = load_machine(write("again", to_toml(machine)));
  EXPECT_EQ(again.name, "a \"large\" one");
  EXPECT_EQ(to_toml(again), to_toml(machine));

  // The plan follows the file.
  const Shape shape{.extent = {1000, 1000}, .cost = 20, .latency = 20};
  Machine quicker = machine;
  quicker.hand_over /= 2;
  EXPECT_GT(make_plan(shape, machine).strip_height, make_plan(shape, quicker).strip_height);
}

TEST_F(MachineFiles, AMappingOfVersion1) {
  const Mapping mapping = load_mapping(write("m", R"(version = 1
threads = 6
spaces = { "lu.panels" = "NUMA" }
sweeps."*" = { level = "device" }
sweeps."a b.c:7" = { threads = 2, strip = 30, tile = 100, lanes = false }
)"));
  EXPECT_EQ(mapping.threads, 6);
  EXPECT_EQ(mapping.spaces.at("lu.panels").level, Level::kNuma);
  EXPECT_EQ(mapping.sweep("other").level, Level::kDevice);
  const SweepMapping sweep = load_mapping(write("again", to_toml(mapping))).sweep("a b.c:7");
  EXPECT_EQ(sweep, (SweepMapping{{}, 2, 30, 100, false}));
  EXPECT_EQ(
      to_string(make_plan(Shape{.extent = {4000, 4000}, .cost = 20, .latency = 20, .lane_rows = 64}, Machine{}, sweep)),
      "4000 x 4000 cells in tiles of 30 x 100, skew 0");
  EXPECT_EQ(make_plan(FaceShape{.extent = {90, 200, 8, 1}}, Machine{}, sweep).box, (Sizes{30, 100, 8, 1}));
}

TEST_F(MachineFiles, MistakesHaveALineAndACause) {
  EXPECT_EQ(refusal(load_machine, "version = 2"), "f:1: version: the file is from a later release of Swell");
  EXPECT_EQ(refusal(load_machine, "version = 1\n[lanes]\nwidth = 24"), "f:3: lanes.width: must be 16, 32 or 64");
  EXPECT_EQ(refusal(load_machine, "version = 1\nhertz = 0"), "f:2: hertz: must be from 1e+06 to 1e+12");
  for (const char* text : {"version\u0450= 1", "[\004"})
    EXPECT_TRUE(refusal(load_mapping, text).starts_with("f:1: Error while parsing"));
  EXPECT_EQ(refusal(load_mapping, "threads = 2"), "f: \"version\" is missing");
  EXPECT_EQ(refusal(load_mapping, "version = 1\nsweeps.a.tile = -1"),
            "f:2: sweeps.a.tile: must be a whole number from 0 to 16777216");
}

}  // namespace
}  // namespace swell
