// A build without MPI.
#include <gtest/gtest.h>

#include <swell/mpi/cells.hpp>

namespace swell {
namespace {

TEST(WithoutMpi, OneProcessHasEverything) {
  const World world;
  const Mpi mpi{Partition<2>(world.ranks(), {11, 6})};
  Distributed<long, 2> paths(mpi.partition, 1, 1, 0b10);
  for_each_cell(world.ranks(), paths.share(), [&](const Place<2>& at) { paths[0](at) = 1; });
  sweep(mpi, Space{Axis{1, 11}, Axis{1, 6}}, [](auto u) { u.set(u(-1, 0) + u(0, -1)); }, paths[0]);
  paths.exchange();
  EXPECT_EQ(paths[0](10, -1), 3003);  // 15 choose 5
}

TEST(WithoutMpi, ALauncherIsRefused) {
  setenv("OMPI_COMM_WORLD_SIZE", "2", 1);
  EXPECT_THROW(World(), std::runtime_error);
  unsetenv("OMPI_COMM_WORLD_SIZE");
}

}  // namespace
}  // namespace swell
