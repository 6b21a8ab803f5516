/// Graphs for tests, and a body whose result shows any wrong order.
#pragma once

#include <random>
#include <swell/swell.hpp>

namespace swell::test {

struct Lists {
  std::vector<int> starts = {0}, columns;

  [[nodiscard]] Pattern pattern() const { return {starts, columns}; }
  void end_row() { starts.push_back(static_cast<int>(columns.size())); }
};

/// Unsorted and with repeats. Each row has its diagonal, and up to `most` others within `reach`.
inline Lists random_pattern(int rows, int most, int reach) {
  std::minstd_rand random(rows + most);
  Lists lists;
  for (int row = 0; row < rows; ++row, lists.end_row()) {
    for (auto count = random() % (most + 1) * (row % 97 == 5 ? 9 : 1); count > 0; --count)
      lists.columns.push_back(std::clamp(row - reach + static_cast<int>(random() % (2 * reach + 1)), 0, rows - 1));
    lists.columns.push_back(row);
  }
  return lists;
}

/// The 7-point stencil.
inline Lists grid_pattern(int nz, int ny, int nx) {
  Lists lists;
  for (int k = 0; k < nz * ny * nx; ++k, lists.end_row()) {
    for (const auto& [stride, count] : {std::pair{ny * nx, nz}, {nx, ny}, {1, nx}}) {
      if (k / stride % count > 0) lists.columns.push_back(k - stride);
      if (k / stride % count + 1 < count) lists.columns.push_back(k + stride);
    }
    lists.columns.push_back(k);
  }
  return lists;
}

inline std::vector<Lists> some_patterns() {
  return {{},
          random_pattern(1, 0, 1),
          random_pattern(500, 0, 1),
          grid_pattern(1, 1, 300),
          grid_pattern(1, 53, 97),
          grid_pattern(13, 17, 19),
          random_pattern(3001, 6, 40),
          random_pattern(4001, 4, 4000),
          random_pattern(700, 40, 300)};
}

inline constexpr Rows kAllRows[] = {Rows::kLower, Rows::kUpper, Rows::kForward, Rows::kBackward};

inline std::vector<Edge> edges_of(const Lists& lists) {
  std::vector<Edge> edges;
  for (int row = 0; row < lists.pattern().rows(); ++row) {
    for (const int column : lists.pattern().row(row))
      edges.push_back({column, row, static_cast<float>(edges.size() % 7)});
  }
  return edges;
}

struct HashRow {
  const int *starts, *columns;
  unsigned* hashes;
  Rows rows;

  SWELL_ANYWHERE void operator()(int row) const {
    unsigned hash = row;
    for (int k = starts[row]; k < starts[row + 1]; ++k) {
      if (reads_later(rows) || descends(rows) == (columns[k] > row))
        hash = (hash ^ hash >> 9) * 65599U + hashes[columns[k]];
    }
    hashes[row] = hash;
  }
};

}  // namespace swell::test
