// The face form: every executor, with any arrangement of the lanes, must leave what the reference leaves.
#include <gtest/gtest.h>

#include "executors.hpp"

namespace swell {
namespace {

constexpr Across kArrangements[] = {Across::kBest, Across::kGroups, Across::kAngles, Across::kNone};

struct InCell {
  long groups, angles;
};
constexpr InCell kInCells[] = {{1, 1}, {3, 5}, {4, 16}, {19, 2}, {7, 37}};

/// `run(executor, lanes)` returns all that it wrote.
void expect_reference_results(const auto& run) {
  const auto expected = run(reference, Across::kNone);
  for (const Across lanes : kArrangements) {
    for (int k = 0; const auto& executor : test::executors()) {
      EXPECT_TRUE(run(executor, lanes) == expected) << "lanes " << static_cast<int>(lanes) << ", executor " << k++;
    }
  }
}

// Each cell folds its faces into a hash of its own, so any change of order, direction or storage shows.
template <int N, int kDepth>
struct HashCell {
  Field<unsigned, Per::kGroupAndAngle, Strided> hashes;
  Field<unsigned, Per::kGroup, Strided> totals;

  SWELL_ANYWHERE void operator()(const auto& cell) const {
    cell.sum(totals, cell.index, [&](const auto& point) {
      auto hash = point.get(hashes, cell.index) * 31U + static_cast<unsigned>(cell.sweep + cell.at[N - 1]);
      for (int axis = 0; axis < N; ++axis) {
        hash = hash * 33U + point.face(axis, 1);
        for (int back = 1; back <= kDepth; ++back) hash = hash * 65599U + point.upwind(axis, back);
      }
      for (int axis = 0; axis < N; ++axis) point.face(axis) = hash + axis, point.face(axis, 1) ^= hash >> 7;
      point.set(hashes, cell.index, hash);
      point.add(totals, cell.index, hash >> 3);
      return hash;
    });
  }
};

struct HashInflow {
  SWELL_ANYWHERE void operator()(const auto& point, int axis) const {
    long place = axis + point.cell.direction.step(axis);
    for (const long at : point.cell.at) place = 101 * place + at;
    point.face(axis) = convert<unsigned>(place + 7 * point.group() + 1000 * point.angle());
  }
};

struct HashOutflow {
  Field<unsigned, Per::kGroup, Strided> totals;

  SWELL_ANYWHERE void operator()(const auto& point, int axis) const {
    point.add(totals, point.cell.index, point.face(axis) * 3U + point.face(axis, 1));
  }
};

template <int N, int kDepth>
void expect_hashes(const Grid<N>& grid, InCell in_cell) {
  SCOPED_TRACE(testing::PrintToString(grid.extent) + testing::PrintToString(std::pair(in_cell.groups, in_cell.angles)));
  expect_reference_results([&](const auto& executor, Across lanes) {
    const Faces<unsigned, kDepth> faces{in_cell.groups, in_cell.angles, 2, lanes};
    const long points = in_cell.groups * in_cell.angles;
    const auto [on, share] = test::on_grid(executor, grid, faces);
    std::vector<unsigned> own(share.cells() * (points + faces.groups), 1), all(grid.cells() * (points + faces.groups));
    const auto placed = test::place(executor, std::span(own));
    const auto totals = by_group(placed.data() + share.cells() * points, 1, share.cells());
    sweep(on, grid, faces, HashCell<N, kDepth>{by_group_and_angle(placed.data(), points, in_cell.angles), totals},
          Boundary{HashInflow{}, HashOutflow{totals}});
    placed.download();
    for (long cell = 0; cell < share.cells(); ++cell) {
      auto next = all.begin() + Share<N>{{}, grid.extent}.index_of(share.place_of(cell)) * (points + faces.groups);
      next = std::copy_n(&own[cell * points], points, next);
      for (long g = 0; g < faces.groups; ++g) *next++ = own[(points + g) * share.cells() + cell];
    }
    return test::merged(executor, all);
  });
}

TEST(Faces, InOneDimension) {
  for (const InCell in_cell : kInCells) {
    for (const long size : {0, 1, 2, 23}) expect_hashes<1, 3>({{size}, all_directions(1)}, in_cell);
  }
}

TEST(Faces, InTwoDimensions) {
  for (const InCell in_cell : kInCells) {
    for (const Place<2> extent : {Place<2>{1, 1}, {0, 3}, {1, 13}, {13, 1}, {19, 37}}) {
      expect_hashes<2, 2>({extent, all_directions(2)}, in_cell);
    }
  }
}

TEST(Faces, InThreeDimensions) {
  for (const InCell in_cell : kInCells) {
    for (const Place<3> extent : {Place<3>{1, 1, 1}, {1, 9, 2}, {11, 7, 5}}) {
      expect_hashes<3, 1>({extent, all_directions(3)}, in_cell);
    }
  }
  expect_hashes<3, 1>({{17, 13, 41}, {{5}, {2}, {2}, {7}, {0}}}, {2, 3});
  expect_hashes<3, 1>({{3, 5, 2}, all_directions(3, 5)}, {2, 700});
}

TEST(Faces, InFourDimensions) {
  for (const InCell in_cell : {InCell{1, 1}, {17, 3}}) expect_hashes<4, 2>({{9, 5, 7, 3}, all_directions(4)}, in_cell);
}

struct TransformCell {
  Moments<Field<double, Per::kAngle>, Field<double>> source, result;
  bool adds;

  SWELL_ANYWHERE void operator()(const auto& cell) const {
    cell.clear(result.state, result.count);
    cell.transform(source, result, [&](const auto& point, const auto& value) {
      const auto sum = value + point.face(0) - point.face(1) + point.face(2) + 1.0;
      point.face(0) = value, point.face(1) = 2.0 * value, point.face(2) = sum;
      if (adds) point.add(result.state, cell.index * result.count + 1, value);
      return sum;
    });
  }
};

// With whole numbers every sum is exact; with others its order shows.
std::vector<double> transformed(const auto& executor, Across lanes, InCell in_cell, long moments, double unit) {
  const Grid<3> grid{{9, 10, 3}, all_directions(3)};
  const Faces<double> faces{in_cell.groups, in_cell.angles, 1, lanes};
  Array<double, Per::kAngle> matrix(faces, moments + 1);
  const auto [on, share] = test::on_grid(executor, grid, faces);
  const auto in_grid = [&](long row, long rows) {
    return Share<3>{{}, grid.extent}.index_of(share.place_of(row / rows)) * rows + row % rows;
  };
  Array<double> in(faces, share.cells() * moments), out(faces, share.cells() * (moments + 1));
  for (long row = 0; row < share.cells() * moments; ++row) {
    for (long g = 0; g < faces.groups; ++g)
      in(row, g) = out(row, g) = unit * static_cast<double>((in_grid(row, moments) * 7 + g * 3) % 11);
  }
  for (long m = 0; m <= moments; ++m) {
    for (long a = 0; a < faces.angles; ++a) matrix(m, a) = static_cast<double>((m * 5 + a) % 7 - 3);
  }
  const auto matrix_at = test::place(executor, matrix.elements()), in_at = test::place(executor, in.elements());
  const auto out_at = test::place(executor, out.elements());
  sweep(on, grid, faces,
        TransformCell{{matrix_at(matrix.field()), in_at(in.field()), moments},
                      {matrix_at(matrix.field()), out_at(out.field()), moments + 1},
                      unit == 1});
  out_at.download();
  std::vector<double> all(grid.cells() * (moments + 1) * faces.groups);
  for (long row = 0; row < share.cells() * (moments + 1); ++row) {
    for (long g = 0; g < faces.groups; ++g) all[in_grid(row, moments + 1) * faces.groups + g] = out(row, g);
  }
  return test::merged(executor, all);
}

TEST(Faces, TransformMoments) {
  for (const InCell in_cell : kInCells) {
    for (const long moments : {1, 3, 14}) {
      expect_reference_results(
          [&](const auto& executor, Across lanes) { return transformed(executor, lanes, in_cell, moments, 1); });
    }
  }
}

struct DivideCell {
  Field<double, Per::kGroup, Strided> sums, divisors;
  SWELL_ANYWHERE void operator()(const auto& cell) const {
    cell.sum(sums, cell.index, [&](const auto& point) { return point.get(divisors, 1) / point.get(divisors); });
  }
};

struct CountCell {
  Field<double, Per::kGroup, Strided> sums;
  Field<double, Per::kAngle, Strided> ones;
  SWELL_ANYWHERE void operator()(const auto& cell) const {
    cell.sum(sums, cell.index, [](const auto& point) { return point.face(0) + 1.0F; });
    cell.transform(Moments{ones, sums, 0}, Moments{ones, sums, 1},
                   [](const auto& /*point*/, const auto& zero) { return zero + 2.0F; });
  }
};

// One cell of three groups, in four directions.
template <class T>
void expect_sums(const std::vector<double>& given, const std::vector<double>& expected, const auto& cell_for) {
  for (const Across lanes : kArrangements) {
    for (const auto& executor : test::nodes()) {
      std::vector<double> values = given;
      const auto placed = test::place(executor, std::span(values));
      sweep(executor, Grid<2>{{1, 1}, all_directions(2)}, Faces<T>{3, 1, 1, lanes}, cell_for(placed.data()));
      placed.download(), values.resize(3);
      EXPECT_EQ(values, expected) << static_cast<int>(lanes);
    }
  }
}

TEST(Faces, KeepAnInfiniteSumBesideOneThatIsNoNumber) {
  expect_sums<double>({0, 0, 0, 0, 1, 2, 1, 1, 1}, {HUGE_VAL, 4, 2},
                      [](double* values) { return DivideCell{by_group(values, 3), by_group(values + 3, 3)}; });
}

TEST(Faces, SumInTheTypeOfTheField) {
  expect_sums<float>({1e9 + 1, 2, 3, 1}, {1e9 + 13, 14, 15},
                     [](double* values) { return CountCell{by_group(values, 3), by_angle(values + 3, 1)}; });
}

TEST(Faces, SumInAnOrderThatNoTeamChanges) {
  const auto rounded = [](const auto& executor, Across lanes) {
    return transformed(executor, lanes, {11, 21}, 4, 0.1);
  };
  for (const auto& executor : test::executors()) {
    EXPECT_TRUE(rounded(executor, Across::kGroups) == rounded(reference, Across::kGroups));
    EXPECT_TRUE(rounded(executor, Across::kAngles) == rounded(test::with_another_team(executor), Across::kAngles));
  }
}

}  // namespace
}  // namespace swell
