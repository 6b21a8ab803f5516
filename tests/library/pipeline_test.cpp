#include "cpu/pipeline.hpp"

#include <gtest/gtest.h>
#include <rapidcheck.h>

#include <algorithm>
#include <swell/plan/dependences.hpp>
#include <thread>

#include "cpu/blocks.hpp"

namespace swell::cpu {
namespace {

using Cell = std::array<long, SWELL_MAX_RANK>;

long number_of(const Cell& cell, const Shape& shape) {
  long number = 0;
  for (int axis = 0; axis < shape.rank; ++axis) {
    if (cell[axis] < 0 || cell[axis] >= shape.extent[axis]) return -1;
    number = number * shape.extent[axis] + cell[axis];
  }
  return number;
}

// Runs blocks step by step, and counts the cells that are out of place or find a predecessor not yet run.
int run_worker(const Plan& plan, Pipeline& pipeline, const std::vector<Distance>& distances, std::vector<int>& visits) {
  const Shape& shape = plan.shape;
  int faults = 0;
  swell_block block{};
  for (Pipeline::Cursor cursor; pipeline.advance(cursor);) {
    for (BlockWalk walk(plan, cursor.tile); walk.next(block);) {
      for (long at = block.column; at < block.column + block.steps; ++at) {
        // Rows go backwards, as the cells of a step must not need each other.
        const long first = swell_first_row(at, shape.extent[shape.rank - 1], shape.row_skew);
        for (long row = swell_end_row(at, block.rows, shape.row_skew) - 1; row >= first; --row) {
          Cell cell{block.outer[0], block.outer[1]};
          cell[shape.rank - 2] = block.row + row;
          cell[shape.rank - 1] = at - shape.row_skew * row;
          for (const Distance& d : distances) {
            const long earlier = number_of({cell[0] - d[0], cell[1] - d[1], cell[2] - d[2], cell[3] - d[3]}, shape);
            faults += earlier >= 0 && visits[earlier] != 1;
          }
          number_of(cell, shape) < 0 ? ++faults : ++visits[number_of(cell, shape)];
        }
      }
    }
  }
  return faults;
}

TEST(Pipeline, RunsEveryCellOnceAndAfterItsPredecessors) {
  EXPECT_TRUE(rc::check([] {
    const auto any = [](int least, int most) { return *rc::gen::resize(100, rc::gen::inRange(least, most + 1)); };
    Shape shape{.rank = any(2, 4), .cost = 1L << any(0, 16), .lane_rows = 64 * any(0, 1), .step_bytes = 576};
    long cells = 1;
    for (int axis = 0; axis < shape.rank; ++axis)
      cells *= shape.extent[axis] = any(1, std::array{200, 40, 12}[shape.rank - 2]);
    std::vector<Distance> distances(any(0, 4));
    for (Distance& distance : distances) {
      const int lead = any(0, shape.rank - 1);
      for (int axis = lead; axis < shape.rank; ++axis) distance[axis] = axis == lead ? any(1, 3) : any(-3, 3);
    }
    fit_to_dependences(shape, distances);
    const Plan plan = any(0, 1) ? make_stress_plan(shape) : make_plan(shape, {});
    // Fewer workers may turn up than were planned for.
    const int planned = any(1, 5), present = any(1, planned);
    Pipeline pipeline(plan, planned);
    std::vector<int> visits(cells), faults(present);
    {
      std::vector<std::jthread> team;
      team.reserve(present);
      for (int& found : faults) team.emplace_back([&] { found = run_worker(plan, pipeline, distances, visits); });
    }
    RC_ASSERT(faults == std::vector<int>(present, 0));
    RC_ASSERT(std::ranges::count(visits, 1) == cells);
  }));
}

}  // namespace
}  // namespace swell::cpu
