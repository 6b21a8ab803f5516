#include <gtest/gtest.h>
#include <swell/swell.h>

#include <vector>

namespace {

// Each cell hashes its neighbours at the promised distances, in a box with a border.
struct HashedNest {
  static constexpr long kBorder = 8;
  std::vector<swell_axis> axes;
  std::vector<int> distances;
  std::vector<long> strides{};
  std::vector<unsigned> cells{};

  void prepare() {
    long size = 1;
    for (const swell_axis& axis : axes) strides.push_back(size), size *= std::max(axis.first, axis.end) + 2 * kBorder;
    cells.assign(size, 1);
  }

  void visit(const std::vector<long>& at) {
    long place = 0;
    for (std::size_t axis = 0; axis < axes.size(); ++axis) place += (at[axis] + kBorder) * strides[axis];
    for (std::size_t first = 0; first < distances.size(); first += axes.size()) {
      long away = 0;
      for (std::size_t axis = 0; axis < axes.size(); ++axis)
        away += distances[first + axis] * axes[axis].step * strides[axis];
      cells[place] = cells[place] * 31 + cells[place - away] * 7 + cells[place + away];
    }
  }

  void run_plainly(std::vector<long>& at, std::size_t axis = 0) {
    if (axis == axes.size()) return visit(at);
    const auto [first, end, step] = axes[axis];
    for (at[axis] = first; step > 0 ? at[axis] < end : at[axis] > end; at[axis] += step) run_plainly(at, axis + 1);
  }

  static void run(void* context, const long* first, const long* step, long count) {
    HashedNest& nest = *static_cast<HashedNest*>(context);
    std::vector<long> at(nest.axes.size());
    for (long k = 0; k < count; ++k) {
      for (std::size_t axis = 0; axis < nest.axes.size(); ++axis) at[axis] = first[axis] + k * step[axis];
      nest.visit(at);
    }
  }
};

TEST(CInterface, CellsGiveTheSerialAnswer) {
  const std::vector<HashedNest> nests = {
      {{{0, 401, 1}, {0, 523, 1}}, {1, 0, 0, 1}},
      {{{400, -1, -1}, {1, 999, 2}}, {1, -2, 0, 1}},
      {{{0, 300, 1}, {700, 0, -1}}, {1, 1}},
      {{{0, 3, 1}, {0, 5, 1}}, {1, 0, 0, 1}},
      {{{0, 9, 1}, {4, 4, 1}}, {1, 0}},
      {{{0, 37, 1}, {60, 0, -1}, {0, 71, 1}}, {1, -1, 0, 0, 1, -1, 0, 0, 1}},
      {{{0, 11, 1}, {0, 13, 1}, {0, 17, 1}, {0, 29, 1}}, {1, 0, 0, 0, 0, 1, 0, 0, 0, 0, 1, 0, 0, 0, 0, 1}}};
  for (HashedNest nest : nests) {
    nest.prepare();
    HashedNest plain = nest;
    std::vector<long> at(nest.axes.size());
    plain.run_plainly(at);
    const auto rank = static_cast<int>(nest.axes.size());
    ASSERT_EQ(swell_sweep_cells(rank, nest.axes.data(), nest.distances.size() / rank, nest.distances.data(), 0,
                                HashedNest::run, &nest),
              SWELL_OK);
    EXPECT_TRUE(nest.cells == plain.cells) << rank << " loops, the first to " << nest.axes[0].end;
  }
}

TEST(CInterface, MistakesHaveAStatusAndACause) {
  const swell_axis axes[] = {{0, 9, 1}, {0, 9, 1}, {0, 9, 0}};
  const int backwards[] = {0, -1}, starts[] = {1, 2, 3}, columns[] = {1, 2}, wild[] = {0, 2};
  EXPECT_EQ(swell_sweep_cells(3, axes, 0, nullptr, 0, HashedNest::run, nullptr), SWELL_INVALID);
  EXPECT_STREQ(swell_error(), "an axis has step 0");
  EXPECT_EQ(swell_sweep_cells(2, axes, 1, backwards, 0, HashedNest::run, nullptr), SWELL_INVALID);
  const double values[] = {2, 0};
  swell_solver* solver = nullptr;
  EXPECT_EQ(swell_solver_create(&solver, SWELL_ILU0, 2, starts, wild, values, 1), SWELL_INVALID);
  EXPECT_EQ(swell_solver_create(&solver, SWELL_LOWER, 2, starts, columns, values, 0), SWELL_INVALID);
  EXPECT_EQ(swell_solver_create(&solver, SWELL_LOWER, 2, starts, columns, values, 1), SWELL_BAD_PIVOT);
  EXPECT_TRUE(std::string(swell_error()).starts_with("row 2 "));
  EXPECT_EQ(swell_solver_apply(solver, values, nullptr), SWELL_INVALID);
}

}  // namespace
