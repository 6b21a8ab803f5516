#include "minisweep/problem.hpp"

#include <vector>

namespace swell::minisweep {
namespace {

double power_of_two(long exponent) { return static_cast<double>(1L << exponent); }

double angle_scale(long angle) { return power_of_two(angle % 8); }

double group_scale(long group) {
  const long energy = group / kUnknowns, unknown = group % kUnknowns;
  return power_of_two((1366 * energy + 150889) % 714025 % 4) * power_of_two((741 * unknown + 66037) % 312500 % 4);
}

// Each row maps the vector (1, 2, 3, ...) to its own number, counted from 1. Second differences, which that vector does
// not see, then make the matrix dense.
void fill_matrix(long rows, long columns, const auto& entry, const auto& ripple) {
  for (long row = 0; row < rows; ++row) {
    const long whole = (row + 1) / columns, rest = (row + 1) % columns;
    entry(row, columns - 1) += static_cast<double>(whole);
    if (rest > 0) {
      entry(row, 0) -= 1;
      entry(row, rest) += 1;
    }
    for (long column = 0; column + 2 < columns; ++column) {
      const auto weight = static_cast<double>(ripple(row, column));
      entry(row, column) -= weight;
      entry(row, column + 1) += 2 * weight;
      entry(row, column + 2) -= weight;
    }
  }
}

// Calls `visit(at, cell, groups)` for each cell of one of the rank's planes and each block of groups, in the order of
// their addresses.
void for_each_in_plane(const Problem& problem, long plane, const auto& visit) {
  const long block = Packing(problem.faces).block, groups = problem.faces.groups;
  const Share<3> share = problem.partition.share();
  const long cells = share.extent[1] * share.extent[2];
  for (long first = 0; first < groups; first += block) {
    for (long cell = plane * cells; cell < (plane + 1) * cells; ++cell)
      visit(share.place_of(cell), cell, Span{first, std::min(first + block, groups)});
  }
}

Grid<3> grid_for(const Sizes& sizes) { return {{sizes.z, sizes.y, sizes.x}, all_directions(3)}; }

// Unless the user has chosen, z may be split too.
Place<3> ranks_for(const Communicator& ranks, const app::RankOptions& options) {
  const swell::Sizes fixed = options.fixed(ranks, 3);
  return {options.x + options.y == 0 ? 0 : 1, fixed[1], fixed[2]};
}

Faces<double> faces_for(const Sizes& sizes) { return {.groups = sizes.energies * kUnknowns, .angles = sizes.angles}; }

}  // namespace

Sharing::Sharing(const Sizes& sizes, const Communicator& ranks, const app::RankOptions& options, bool is_on_device)
    : kba(options.kba(cost_of(sizes.moments), is_on_device)),
      partition(ranks, grid_for(sizes), faces_for(sizes), ranks_for(ranks, options), kba) {}

Problem::Problem(const Sizes& sizes, const Sharing& sharing)
    : Sharing(sharing),
      grid(grid_for(sizes)),
      faces(faces_for(sizes)),
      moments(sizes.moments),
      to_angles(faces, moments),
      to_moments(faces, moments),
      x_weights(faces, 1),
      angle_factors(faces, 1),
      group_factors(faces, 1) {
  fill_matrix(
      faces.angles, moments, [&](long a, long m) -> double& { return to_angles(m, a); },
      [&](long a, long m) { return 21 + (m + moments * a) % 17; });
  fill_matrix(
      moments, faces.angles, [&](long m, long a) -> double& { return to_moments(m, a); },
      [&](long m, long a) { return 37 + (m + moments * a) % 19; });
  for (long a = 0; a < faces.angles; ++a) {
    for (long m = 0; m < moments; ++m) to_moments(m, a) /= kOctants * angle_scale(a);
    x_weights(0, a) = 0.25 - 1 / angle_scale(a);
    angle_factors(0, a) = static_cast<double>(1 + a) * angle_scale(a);
  }
  for (long group = 0; group < faces.groups; ++group) group_factors(0, group) = group_scale(group);
}

Array<double> Problem::initial_state(Start start) const {
  Array<double> state = empty_state();
#pragma omp parallel for
  for (long z = 0; z < partition.share().extent[0]; ++z) {
    for_each_in_plane(*this, z, [&](const Place<3>& at, long cell, Span groups) {
      for (long m = 0; m < moments; ++m) {
        for (long group = groups.begin; group < groups.end; ++group) {
          const long energy = group / kUnknowns, unknown = group % kUnknowns;
          state(cell * moments + m, group) =
              start == Start::kStandard
                  ? static_cast<double>(1 + m) * power_of_two(space_exponent(at)) * group_factors(0, group)
                  : static_cast<double>((7 * at[2] + 13 * at[1] + 29 * at[0] + 5 * energy + 3 * m + 11 * unknown) % 17 -
                                        8);
        }
      }
    });
  }
  return state;
}

double flops_of_sweep(const Sizes& sizes) {
  double flops = kUnknowns * kOctants * (4 * static_cast<double>(sizes.moments) + 12);
  for (const long size : {sizes.x, sizes.y, sizes.z, sizes.energies, sizes.angles}) flops *= static_cast<double>(size);
  return flops;
}

double bytes_needed(const Sizes& sizes, const Sharing& sharing) {
  const Packing packing(faces_for(sizes));
  auto state = static_cast<double>(packing.blocks() * packing.block);
  for (const long size : sharing.partition.share().extent) state *= static_cast<double>(size);
  return 2 * sizeof(double) * static_cast<double>(sizes.moments + 1) * static_cast<double>(packing.padded_angles) +
         2 * sizeof(double) * static_cast<double>(sizes.moments) * state;
}

Norms norms_of(const Problem& problem, const Array<double>& p, const Array<double>& q) {
  std::vector<ReproducibleSum> totals(2);
#pragma omp parallel for
  for (long z = 0; z < problem.partition.share().extent[0]; ++z) {
    ReproducibleSum squared, differences;
    for_each_in_plane(problem, z, [&](const Place<3>& /*at*/, long cell, Span groups) {
      Norms sums;
      for (long row = cell * problem.moments; row < (cell + 1) * problem.moments; ++row) {
        for (long group = groups.begin; group < groups.end; ++group) {
          const double value = q(row, group), difference = p(row, group) - value;
          sums.squared += value * value;
          sums.difference += difference * difference;
        }
      }
      squared.add(sums.squared), differences.add(sums.difference);
    });
#pragma omp critical(swell_norms)
    totals[0] = totals[0] + squared, totals[1] = totals[1] + differences;
  }
  const std::vector<double> sums = problem.partition.communicator().sum(totals);
  return {sums[0], sums[1]};
}

}  // namespace swell::minisweep
