#include <gtest/gtest.h>

#include <cmath>

#include "graphs.hpp"

namespace swell {
namespace {

std::vector<double> values_for(const test::Lists& lists, double diagonal) {
  std::vector<double> values;
  for (int row = 0; row < lists.pattern().rows(); ++row) {
    for (const int column : lists.pattern().row(row))
      values.push_back(row == column ? diagonal : std::sin(row + column));
  }
  return values;
}

void plain_sweep(const Csr& matrix, Rows rows, const std::vector<double>& b, std::vector<double>& x, double omega) {
  for (int k = 0, n = matrix.pattern.rows(); k < n; ++k) {
    const int i = descends(rows) ? n - 1 - k : k;
    double sum = b[i], diagonal = 0;
    for (int entry = matrix.pattern.starts[i]; entry < matrix.pattern.starts[i + 1]; ++entry) {
      const int j = matrix.pattern.columns[entry];
      if (j == i) diagonal += matrix.values[entry];
      if (j != i && (reads_later(rows) || descends(rows) == (j > i))) sum -= matrix.values[entry] * x[j];
    }
    x[i] = omega == 1 ? sum / diagonal : (1 - omega) * x[i] + omega * (sum / diagonal);
  }
}

bool same_bits(const std::vector<double>& a, const std::vector<double>& b) {
  return std::ranges::equal(std::as_bytes(std::span(a)), std::as_bytes(std::span(b)));
}

TEST(RowSweep, GivesTheBitsOfThePlainLoop) {
  std::vector<test::Lists> patterns = test::some_patterns();
  patterns.push_back(test::grid_pattern(31, 37, 41));
  for (const test::Lists& lists : patterns) {
    const std::vector<double> first = values_for(lists, 50), second = values_for(lists, -70);
    std::vector<double> b(lists.pattern().rows(), -0.0);
    for (std::size_t k = b.size() / 3; k < 2 * b.size() / 3; ++k) b[k] = std::cos(k);
    for (const Rows rows : test::kAllRows) {
      for (const int threads : {1, 3}) {
        // A triangular solve must not look at what is in x.
        std::vector<double> x(b.size(), reads_later(rows) ? 1 : NAN), expected = x;
        RowSweep sweep({lists.pattern(), first}, rows, {threads});
        sweep(b, x), plain_sweep({lists.pattern(), first}, rows, b, expected, 1);
        EXPECT_TRUE(same_bits(x, expected)) << to_string(sweep.plan());
        sweep.set_values({lists.pattern(), second});
        sweep.relax(x, x, 1.3), plain_sweep({lists.pattern(), second}, rows, expected, expected, 1.3);
        EXPECT_TRUE(same_bits(x, expected)) << to_string(sweep.plan());
      }
    }
  }
}

TEST(RowSweep, RefusesABadDiagonalOrAnotherPattern) {
  test::Lists lists = test::grid_pattern(9, 9, 9);
  std::vector<double> values = values_for(lists, 7), x(729);
  RowSweep sweep({lists.pattern(), values}, Rows::kLower);
  values[lists.starts[41] - 1] = 0;
  try {
    sweep.set_values({lists.pattern(), values});
    ADD_FAILURE();
  } catch (const BadPivot& pivot) {
    EXPECT_EQ(pivot.row, 40);
  }
  values = values_for(lists, 7), lists.columns[lists.starts[500]] = 3;
  EXPECT_THROW(sweep.set_values({lists.pattern(), values}), std::invalid_argument);
  EXPECT_THROW(sweep(x, x), std::logic_error);
}

// An incomplete factorisation equals the matrix wherever that has an entry.
TEST(Preconditioner, AgreesWithTheMatrixOnItsPattern) {
  const test::Lists lists = test::random_pattern(300, 8, 12);
  const std::vector<double> values = values_for(lists, 30);
  for (const Factors kind : {Factors::kCholesky, Factors::kLu}) {
    detail::Factorisation made(lists.pattern(), kind, {});
    made.load({lists.pattern(), values}, 0);
    for (int row = 0; row < 300; ++row) made.factor_row(row);
    ASSERT_EQ(made.finish(), -1);
    const auto at = [](const Csr& matrix, int i, int j) {
      double sum = 0;
      for (int k = matrix.pattern.starts[i]; k < matrix.pattern.starts[i + 1]; ++k)
        sum += matrix.pattern.columns[k] == j ? matrix.values[k] : 0;
      return sum;
    };
    for (int i = 0; i < 300; ++i) {
      for (const int j : lists.pattern().row(i)) {
        double product = 0;
        for (int k = 0; k <= std::min(i, j); ++k)
          product += at(made.factors(), i, k) / at(made.factors(), k, k) * at(made.factors(), k, j);
        EXPECT_NEAR(product, kind == Factors::kCholesky && j > i ? product : at({lists.pattern(), values}, i, j),
                    1e-12);
      }
    }
  }
}

TEST(Preconditioner, InvertsALineAndDoesNotDependOnTheThreads) {
  for (const Factors kind : {Factors::kGaussSeidel, Factors::kCholesky, Factors::kLu}) {
    const auto applied = [&](const test::Lists& lists, int threads) {
      const std::vector<double> values = values_for(lists, 7), old = values_for(lists, 9);
      std::vector<double> x(lists.pattern().rows());
      for (int row = 0; row < std::ssize(x); ++row) {
        for (int k = lists.starts[row]; k < lists.starts[row + 1]; ++k) x[row] += values[k];
      }
      Preconditioner preconditioner({lists.pattern(), old}, kind, {threads});
      preconditioner.set_values({lists.pattern(), values});
      preconditioner(x, x);
      return x;
    };
    for (const double one : applied(test::grid_pattern(1, 1, 50), 1))
      EXPECT_NEAR(one, 1, kind == Factors::kGaussSeidel ? 0.05 : 1e-14);
    EXPECT_TRUE(same_bits(applied(test::grid_pattern(40, 41, 43), 1), applied(test::grid_pattern(40, 41, 43), 3)));
  }
}

}  // namespace
}  // namespace swell
