// What the MPI executor and distributed arrays promise besides the common suite.
#include <gtest/gtest.h>

#include <numeric>

#include "../library/executors.hpp"

namespace swell {
namespace {

using test::world;

long label(const Place<3>& at, int variable) { return 1 + variable + 10 * (at[0] + 100 * (at[1] + 100 * at[2])); }

Share<3> grown(Share<3> box, long by) {
  for (int axis = 0; axis < 3; ++axis) box.first[axis] -= by, box.extent[axis] += 2 * by;
  return box;
}

TEST(Partition, GivesEachCellToOneRank) {
  for (const Place<3> extent : {Place<3>{1, 1, 1}, {2, 3, 1}, {13, 11, 7}}) {
    const Partition<3> partition(world(), extent);
    const Share<3> all{{}, extent};
    std::vector<int> owners(all.cells());
    for (long k = 0; k < all.cells(); ++k) owners[k] = partition.share().contains(all.place_of(k));
    world().fold(std::span(owners), std::plus());
    EXPECT_EQ(owners, std::vector(all.cells(), 1));
    if (extent[0] == 13) {
      EXPECT_LE(partition.share().cells() * world().size(), 1.3 * all.cells());
    }
  }
  EXPECT_THROW(Partition<2>(world(), {9, 9}, {8, 0}), std::invalid_argument);
}

TEST(Distributed, HalosOfAnyDepthWithCornersAndPeriods) {
  for (const Place<3> extent : {Place<3>{2, 3, 1}, {9, 5, 7}}) {
    for (const unsigned periodic : {0U, 5U, 7U}) {
      for (const Exchange strategy : {Exchange::kAggregated, Exchange::kEachVariable, Exchange::kOverlapped}) {
        constexpr long kHalo = 3;
        const Partition<3> partition(world(), extent);
        Distributed<long, 3> labels(partition, kHalo, 2, periodic), visits(partition, 0, 2);
        for (int v = 0; v < 2; ++v)
          for_each_cell(world(), labels.share(), [&](const Place<3>& at) { labels[v](at) = label(at, v); });
        long wrong = 0;
        labels.step(strategy, [&](int v, const Share<3>& cells) {
          for_each_cell(world(), cells, [&](const Place<3>& at) { ++visits[v](at); });
          const Share<3> read = grown(cells, kHalo);
          for (long k = 0; k < read.cells(); ++k) {
            Place<3> home = read.place_of(k);
            for (int axis = 0; axis < 3; ++axis) {
              if (periodic >> axis & 1) home[axis] = (home[axis] + kHalo * extent[axis]) % extent[axis];
            }
            wrong += labels[v](read.place_of(k)) != (Share<3>{{}, extent}.contains(home) ? label(home, v) : 0);
          }
        });
        EXPECT_EQ(wrong, 0) << periodic << " " << static_cast<int>(strategy);
        EXPECT_EQ(visits[1].gather(),
                  std::vector<long>(world().rank() == 0 ? extent[0] * extent[1] * extent[2] : 0, 1));
      }
    }
  }
}

TEST(Ranks, SweepVectorsIndicesReductionsAndPromises) {
  constexpr long m = 41, n = 150;
  std::vector<char> a(m), b(n);
  std::iota(a.begin(), a.end(), 3), std::iota(b.begin(), b.end(), -70);
  const auto run = [&](const auto& on, const auto& h, const auto&... listed) {
    std::array<int, 3> totals = {5, 1 << 30, -1};
    const auto cell = [](auto u, auto x, auto y, auto at, auto total, auto least, auto most) {
      u.set((u(-1, -1) + u(0, -1) + x(-1) * y() + at[0] - 3 * at[1]) % 251);
      total.add(u()), least.add(u()), most.add(u());
    };
    sweep(on, Space{Axis{1, m}, Axis{1, n}}, cell, h, along<0>(a.data(), m), along<1>(b.data(), n), indices,
          sum(totals[0]), minimum(totals[1]), maximum(totals[2]));
    sweep(
        on, Space{Axis{m - 3, -1, -1}, Axis{1, n}}, upwind,
        [&](long i, long j) { h(i, j) = (h(i, j) + h(i + 2, j - 1) * 3 + h(i, j - 1)) % 997; }, listed...);
    sweep(
        on, Space{Axis{1, m}, Axis{1, n - 2}}, Distances<2>{{1, -2}, {0, 1}},
        [&](long i, long j) { h(i, j) = (h(i, j) + h(i - 1, j + 2) * 3 + h(i, j - 1)) % 997; }, listed...);
    return totals;
  };
  std::vector<int> expected(m * n);
  const auto totals = run(reference, View<int, 2>(expected.data(), {m, n}));
  for (const test::OnRanks& on : test::executors()) {
    const Mpi<2> mpi{on.partition<2>({m, n}), on.node, on.kba};
    Distributed<int, 2> table(mpi.partition, 2);
    EXPECT_EQ(run(mpi, table[0], table[0]), totals);
    EXPECT_TRUE(table[0].gather() == expected || world().rank() > 0);
  }
}

TEST(Ranks, RefuseWhatCouldNotGiveTheSerialAnswer) {
  const Mpi mpi{Partition<2>(world(), {20, 20})};
  Distributed<int, 2> u(mpi.partition), other(Partition<2>(world(), {21, 20}));
  const Space space{Axis{2, 18}, Axis{2, 18}};
  const auto copy = [](auto to, auto from) { to.set(from(-1, 0)); };
  std::vector<int> plain(400);
  EXPECT_THROW(sweep(mpi, space, [](auto v) { v.set(v(-2, 0)); }, u[0]), std::out_of_range);
  EXPECT_THROW(sweep(mpi, space, copy, u[0], u[0]), std::invalid_argument);
  EXPECT_THROW(sweep(mpi, space, copy, u[0], other[0]), std::invalid_argument);
  EXPECT_THROW(sweep(mpi, space, copy, View<int, 2>(plain.data(), {20, 20}), u[0]), std::invalid_argument);
  EXPECT_THROW(sweep(mpi, Grid<2>{{20, 21}}, Faces<int>{}, [](const auto& /*cell*/) {}), std::invalid_argument);
}

TEST(Ranks, AllThrowIfOneCellDoes) {
  const Grid<3> grid{{9, 8, 7}, all_directions(3)};
  const Faces<double> faces{.groups = 20, .angles = 300};
  const Mpi mpi{Partition<3>(world(), grid, faces)};
  try {
    sweep(mpi, grid, faces, [](const auto& cell) {
      if (cell.sweep == 2 && cell.at == Place<3>{4, 7, 6}) throw std::domain_error("no flux");
    });
    ADD_FAILURE();
  } catch (const std::exception& error) {
    EXPECT_TRUE(std::string(error.what()).ends_with("no flux"));
    EXPECT_EQ(dynamic_cast<const std::domain_error*>(&error) != nullptr, mpi.partition.share().contains({4, 7, 6}));
  }
}

TEST(Ranks, KeepToTheCallersCommunicator) {
  const long side = 10 + world().rank() % 2;
  MPI_Comm half = MPI_COMM_NULL;
  MPI_Comm_split(MPI_COMM_WORLD, world().rank() % 2, -world().rank(), &half);
  // Any message of Swell's on the caller's communicator would end this wait.
  MPI_Request request = MPI_REQUEST_NULL;
  std::vector<char> stray(1 << 16);
  MPI_Irecv(stray.data(), 1 << 16, MPI_BYTE, MPI_ANY_SOURCE, MPI_ANY_TAG, half, &request);

  struct Paths {
    long count = 1;
  };
  const Grid<2> grid{{side, 5}};
  const Mpi mpi{Partition<2>(communicator(half), grid, Faces<Paths>{})};
  double paths = 0;
  sweep(mpi, grid, Faces<Paths>{}, [&](const auto& cell) {
    cell.each([&](const auto& point) {
      point.face(0) = point.face(1) = {point.face(0).count + point.face(1).count};
      if (cell.at == Place<2>{side - 1, 4}) paths = static_cast<double>(point.face(0).count);
    });
  });
  EXPECT_EQ(mpi.partition.communicator().maximum(paths), side == 10 ? 3003 : 4368);  // side + 5 choose 5

  MPI_Status status;
  int was_waiting = 0;
  MPI_Cancel(&request);
  MPI_Wait(&request, &status);
  MPI_Test_cancelled(&status, &was_waiting);
  EXPECT_TRUE(was_waiting);
  MPI_Comm_free(&half);
}

}  // namespace
}  // namespace swell
