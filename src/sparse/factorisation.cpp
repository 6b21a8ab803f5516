#include <algorithm>
#include <climits>
#include <cmath>
#include <numeric>
#include <utility>

#include "swell/sparse/preconditioner.hpp"

namespace swell::detail {
namespace {

// Calls `visit(a, b)` with the places of the columns that two sorted runs share, in order. A long run is searched, so
// that a dense row does not make the time quadratic.
void for_each_shared(const int* columns, int a, int a_end, int b, int b_end, const auto& visit) {
  constexpr int kNear = 32;
  const auto skip = [&](int from, int end, int column) {
    return end - from > kNear && columns[from + kNear] < column
               ? static_cast<int>(std::lower_bound(columns + from, columns + end, column) - columns)
               : from + 1;
  };
  while (a < a_end && b < b_end) {
    if (columns[a] == columns[b]) {
      visit(a++, b++);
    } else if (columns[a] < columns[b]) {
      a = skip(a, a_end, columns[b]);
    } else {
      b = skip(b, b_end, columns[a]);
    }
  }
}

}  // namespace

Factorisation::Factorisation(const Pattern& pattern, Factors kind, const Cpu& cpu)
    : kind_(kind), starts_(pattern.rows() + 2L), diagonals_(pattern.rows()), places_(pattern.columns.size(), -1) {
  pattern.check();
  const int rows = pattern.rows();
  const auto for_each_entry = [&](const auto& visit) {
    for (int row = 0; row < rows; ++row) {
      for (const int column : pattern.row(row)) {
        if (is_kept(row, column)) visit(row, column);
        if (kind == Factors::kCholesky && column < row) visit(column, row);
      }
    }
  };
  long count = 0;
  for_each_entry([&](int row, int /*column*/) { ++starts_[row + 2], ++count; });
  if (count >= INT_MAX) throw std::invalid_argument("swell: the factors would have 2^31 entries or more");
  std::partial_sum(starts_.begin(), starts_.end(), starts_.begin());
  columns_.resize(count);
  for_each_entry([&](int row, int column) { columns_[starts_[row + 1]++] = column; });
  starts_.pop_back();

  auto end = columns_.begin();
  for (int row = 0, first = 0; row < rows; ++row) {
    const std::span own(columns_.data() + first, starts_[row + 1] - first);
    if (!std::ranges::is_sorted(own)) std::ranges::sort(own);
    const auto begin = end;
    for (const int column : own) {
      if (end == begin || end[-1] != column) *end++ = column;
    }
    first = std::exchange(starts_[row + 1], static_cast<int>(end - columns_.begin()));
    const auto place_of = [&](int column) {
      return static_cast<int>(std::lower_bound(begin, end, column) - columns_.begin());
    };
    diagonals_[row] = place_of(row);
    if (diagonals_[row] == starts_[row + 1] || columns_[diagonals_[row]] != row)
      throw BadPivot(row, "has no entry on the diagonal");
    for (int k = pattern.starts[row], next = starts_[row]; k < pattern.starts[row + 1]; ++k) {
      if (!is_kept(row, pattern.columns[k])) continue;
      places_[k] =
          next < starts_[row + 1] && columns_[next] == pattern.columns[k] ? next : place_of(pattern.columns[k]);
      next = places_[k] + 1;
    }
  }
  columns_.erase(end, columns_.end());
  if (kind == Factors::kGaussSeidel) return;
  const auto length = static_cast<int>(std::min<long>(std::ssize(columns_) / std::max(rows, 1), 1000));
  plan_ = make_plan(Graph({starts_, columns_}, Rows::kLower),
                    {.workers = cpu.threads, .entry_cycles = 4 + length, .task_cycles = 200'000});
}

void Factorisation::load(const Csr& matrix, double shift) {
  const Pattern& pattern = matrix.pattern;
  const auto refuse = [] { throw std::invalid_argument("swell: the matrix has another pattern than was analysed"); };
  pattern.check();
  if (pattern.rows() != std::ssize(diagonals_) || pattern.columns.size() != places_.size() ||
      matrix.values.size() < places_.size())
    refuse();
  values_.assign(columns_.size(), 0);
  signs_.resize(diagonals_.size());
  for (int row = 0; row < pattern.rows(); ++row) {
    for (int k = pattern.starts[row]; k < pattern.starts[row + 1]; ++k) {
      if (!is_kept(row, pattern.columns[k])) continue;
      if (places_[k] < starts_[row] || places_[k] >= starts_[row + 1] || columns_[places_[k]] != pattern.columns[k])
        refuse();
      values_[places_[k]] += matrix.values[k];
    }
    signs_[row] = values_[diagonals_[row]] *= 1 + shift;
    // Elimination may yet fill a zero.
    if (signs_[row] == 0 && kind_ != Factors::kLu) throw BadPivot(row, "has a zero on the diagonal");
  }
}

void Factorisation::factor_row(int row) {
  const int* const columns = columns_.data();
  double* const values = values_.data();
  for (int k = starts_[row]; k < diagonals_[row]; ++k) {
    const int other = columns[k], pivot = diagonals_[other];
    if (kind_ == Factors::kLu) {
      const double share = values[k] / values[pivot];
      for_each_shared(columns, k + 1, starts_[row + 1], pivot + 1, starts_[other + 1],
                      [&](int own, int theirs) { values[own] -= share * values[theirs]; });
    } else {
      for_each_shared(columns, starts_[row], k, starts_[other], pivot, [&](int own, int theirs) {
        values[k] -= values[own] / values[diagonals_[columns[own]]] * values[theirs];
      });
      values[diagonals_[row]] -= values[k] / values[pivot] * values[k];
    }
  }
}

int Factorisation::finish() {
  // Cholesky's pivots must keep their sign, and more than rounding leaves.
  constexpr double kLeastShare = 1e-12;
  std::vector<int> next = diagonals_;
  for (int row = 0; row < std::ssize(diagonals_); ++row) {
    const double pivot = values_[diagonals_[row]];
    if (pivot == 0 || !std::isfinite(pivot) || (kind_ == Factors::kCholesky && !(pivot / signs_[row] > kLeastShare)))
      return row;
    for (int k = starts_[row]; k < diagonals_[row] && kind_ == Factors::kCholesky; ++k)
      values_[++next[columns_[k]]] = values_[k];
  }
  return -1;
}

}  // namespace swell::detail
