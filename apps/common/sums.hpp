/// Sums that are the same, bit for bit, on any number of threads and ranks.
#pragma once

#include "swell/core/buffer.hpp"
#include "swell/mpi/communicator.hpp"

namespace swell::app {

/// Elements in equal layers, of which a rank has all or none. Plain additions down a column are thus the same on any
/// number of ranks, and only their results need the slower ReproducibleSum.
struct Stack {
  long first, layers, columns;
};

/// Some layers of some columns of a stack.
struct Run {
  static constexpr long kMostLayers = 16, kMostColumns = 512;

  long first, layers, columns, stride;

  /// Calls `visit(index, own)`, where `own` counts the run's elements.
  void for_each(const auto& visit) const {
    for (long layer = 0; layer < layers; ++layer) {
      for (long k = 0; k < columns; ++k) visit(first + layer * stride + k, layer * columns + k);
    }
  }

  /// Adds `term(index, own)` for its elements.
  void add(ReproducibleSum& sum, const auto& term) const {
    double sums[kMostColumns];
    std::fill_n(sums, columns, 0.0);
    const auto at = [&](long layer, long k) { return term(first + layer * stride + k, layer * columns + k); };
    long layer = 0;
    for (; layer + 4 <= layers; layer += 4) {
      for (long k = 0; k < columns; ++k)
        sums[k] += (at(layer, k) + at(layer + 1, k)) + (at(layer + 2, k) + at(layer + 3, k));
    }
    for (; layer < layers; ++layer) {
      for (long k = 0; k < columns; ++k) sums[k] += at(layer, k);
    }
    sum.add({sums, static_cast<std::size_t>(columns)});
  }
};

/// So many sums over all ranks, to which `visit(run, sums)` adds the terms of each run.
std::vector<double> sum_runs(const Communicator& ranks, std::span<const Stack> stacks, long count, const auto& visit) {
  std::vector<Run> runs;
  for (const auto [first, layers, columns] : stacks) {
    for (long layer = 0; layer < layers; layer += Run::kMostLayers) {
      for (long k = 0; k < columns; k += Run::kMostColumns) {
        runs.push_back({first + layer * columns + k, std::min(layers - layer, Run::kMostLayers),
                        std::min(columns - k, Run::kMostColumns), columns});
      }
    }
  }
  std::vector<ReproducibleSum> totals(count);
#pragma omp parallel if (runs.size() >= 4)
  {
    std::vector<ReproducibleSum> sums(count);
#pragma omp for schedule(static) nowait
    for (std::size_t k = 0; k < runs.size(); ++k) visit(runs[k], std::span(sums));
#pragma omp critical(swell_sums)
    std::ranges::transform(totals, sums, totals.begin(), std::plus());
  }
  return ranks.sum(std::move(totals));
}

double sum_over(const Communicator& ranks, const Stack& stack, const auto& term) {
  return sum_runs(ranks, {&stack, 1}, 1, [&](const Run& run, std::span<ReproducibleSum> sums) {
    run.add(sums[0], [&](long k, long /*own*/) { return term(k); });
  })[0];
}

}  // namespace swell::app
