#include "solve/input.hpp"

#include <climits>
#include <cmath>
#include <numeric>

#include <fmt/core.h>
#include "io/matrix_market.hpp"
#include "swell/io/error.hpp"

namespace swell::solve {
namespace {

void sort_rows(app::Matrix& matrix) {
  app::in_pieces(std::ssize(matrix.starts) - 1, 8, [&](long first, long end) {
    std::vector<std::pair<int, double>> entries;
    for (long row = first; row < end; ++row) {
      const int begin = matrix.starts[row], length = matrix.starts[row + 1] - begin;
      if (std::ranges::is_sorted(std::span(matrix.columns).subspan(begin, length), std::less_equal())) continue;
      entries.clear();
      for (int k = begin; k < begin + length; ++k) entries.emplace_back(matrix.columns[k], matrix.values[k]);
      std::ranges::sort(entries);
      for (int k = 0; k < length; ++k) std::tie(matrix.columns[begin + k], matrix.values[begin + k]) = entries[k];
    }
  });
}

void add_up_repeats(app::Matrix& matrix, const std::string& path) {
  int count = 0;
  for (int row = 0, k = 0; row + 1 < std::ssize(matrix.starts); matrix.starts[++row] = count) {
    for (; k < matrix.starts[row + 1]; ++k) {
      if (count == matrix.starts[row] || matrix.columns[count - 1] != matrix.columns[k]) {
        matrix.columns[count] = matrix.columns[k], matrix.values[count++] = matrix.values[k];
      } else if (!std::isfinite(matrix.values[count - 1] += matrix.values[k])) {
        throw io::InputError(path, 0, fmt::format("entries of row {} add up to more than a number can hold", row + 1));
      }
    }
  }
  matrix.columns.resize(count), matrix.values.resize(count);
}

}  // namespace

app::Matrix read_matrix(const std::string& path, Rows part) {
  const io::MarketMatrix file = io::read_matrix_market(path);
  if (file.rows != file.columns)
    throw io::InputError(path, 0, fmt::format("the matrix is {} x {}, and must be square", file.rows, file.columns));
  const auto for_each_kept = [&](const auto& visit) {
    file.for_each([&](int row, int column, double value) {
      if (reads_later(part) || (descends(part) ? column >= row : column <= row)) visit(row, column, value);
    });
  };
  // With fewer entries than rows, one of the first rows is empty, and the others need no memory.
  long rows = 1, count = 0;
  for (const auto& run : file.runs) rows += 2 * std::ssize(run);
  rows = std::min<long>(rows, file.rows);
  app::Matrix matrix;
  matrix.starts.resize(rows + 2);
  for_each_kept([&](int row, int /*column*/, double /*value*/) {
    if (++count == INT_MAX) throw io::InputError(path, 0, "the matrix has 2^31 entries or more");
    if (row < rows) ++matrix.starts[row + 2];
  });
  if (const auto empty = std::find(matrix.starts.begin() + 2, matrix.starts.end(), 0); empty != matrix.starts.end()) {
    throw io::InputError(
        path, 0, fmt::format("row {} has no entry on the diagonal, nor any other", empty - matrix.starts.begin() - 1));
  }
  std::partial_sum(matrix.starts.begin(), matrix.starts.end(), matrix.starts.begin());
  matrix.columns.resize(count), matrix.values.resize(count);
  for_each_kept([&](int row, int column, double value) {
    matrix.columns[matrix.starts[row + 1]] = column, matrix.values[matrix.starts[row + 1]++] = value;
  });
  matrix.starts.pop_back();
  sort_rows(matrix);
  add_up_repeats(matrix, path);
  return matrix;
}

app::Vector read_vector(const std::string& path, long size) {
  const io::MarketMatrix file = io::read_matrix_market(path);
  if (static_cast<long>(file.rows) * file.columns != size || std::min(file.rows, file.columns) > 1) {
    throw io::InputError(
        path, 0, fmt::format("the right-hand side is {} x {}, and must be {} x 1", file.rows, file.columns, size));
  }
  app::Vector vector(size);
  file.for_each([&](int row, int column, double value) { vector[row + column] += value; });
  return vector;
}

}  // namespace swell::solve
