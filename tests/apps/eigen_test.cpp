#include <gtest/gtest.h>

#include <Eigen/IterativeLinearSolvers>
#include <swell/eigen.hpp>

namespace swell {
namespace {

template <class Matrix>
Matrix laplacian(int side, double drift) {
  std::vector<Eigen::Triplet<typename Matrix::Scalar>> entries;
  for (int k = 0; k < side * side; ++k) {
    entries.emplace_back(k, k, 4);
    for (const int stride : {1, side}) {
      if (k / stride % side > 0)
        entries.emplace_back(k, k - stride, -1 - drift), entries.emplace_back(k - stride, k, -1 + drift);
    }
  }
  Matrix matrix(side * side, side * side);
  matrix.setFromTriplets(entries.begin(), entries.end());
  return matrix;
}

template <class Solver>
long iterations_of(const typename Solver::MatrixType& stored, const typename Solver::MatrixType& whole) {
  using Vector = Eigen::VectorX<typename Solver::Scalar>;
  Solver solver;
  solver.setTolerance(1e-4).analyzePattern(stored).factorize(stored).factorize(stored);
  const Vector b = Vector::Ones(whole.rows()), x = solver.solve(b);
  EXPECT_EQ(solver.info(), Eigen::Success);
  EXPECT_LT((whole * x - b).norm(), 2e-4 * b.norm());
  return solver.iterations();
}

TEST(Eigen, TakesThePreconditioners) {
  using ByColumn = Eigen::SparseMatrix<double>;
  using ByRow = Eigen::SparseMatrix<float, Eigen::RowMajor, long>;
  const auto whole = laplacian<ByColumn>(30, 0);
  const ByColumn upper = whole.triangularView<Eigen::Upper>();
  const long plain = iterations_of<Eigen::ConjugateGradient<ByColumn>>(whole, whole);
  const long factored =
      iterations_of<Eigen::ConjugateGradient<ByColumn, Eigen::Lower, eigen::IncompleteCholesky>>(whole, whole);
  EXPECT_LT(factored, plain / 2);
  EXPECT_EQ((iterations_of<Eigen::ConjugateGradient<ByColumn, Eigen::Upper, eigen::IncompleteCholesky>>(upper, whole)),
            factored);
  EXPECT_LT(
      (iterations_of<Eigen::ConjugateGradient<ByColumn, Eigen::Upper, eigen::SymmetricGaussSeidel>>(upper, whole)),
      0.7 * plain);
  const auto drifting = laplacian<ByRow>(20, 0.5);
  EXPECT_LT((iterations_of<Eigen::BiCGSTAB<ByRow, eigen::IncompleteLU>>(drifting, drifting)), 10);
  EXPECT_EQ(eigen::IncompleteLU(ByColumn(3, 3)).info(), Eigen::NumericalIssue);
}

}  // namespace
}  // namespace swell
