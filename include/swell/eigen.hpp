/// Swell's preconditioners for Eigen's iterative solvers:
///
///     Eigen::ConjugateGradient<Matrix, Eigen::Lower | Eigen::Upper, swell::eigen::IncompleteCholesky> solver(a);
#pragma once

#include <Eigen/SparseCore>
#include <optional>

#include "swell/sparse/preconditioner.hpp"

namespace swell::eigen {

/// For real matrices in either storage order; it works in double precision. The symmetric kinds also take a matrix of
/// which only one triangle is stored.
template <Factors kKind>
class Preconditioner {
 public:
  Preconditioner() = default;
  template <class Matrix>
  explicit Preconditioner(const Eigen::SparseMatrixBase<Matrix>& matrix) {
    compute(matrix);
  }

  /// The analysis is made by the next factorize(), and serves those that follow.
  Preconditioner& analyzePattern(const auto& /*matrix*/) { return factors_.reset(), info_ = Eigen::Success, *this; }

  Preconditioner& factorize(const auto& matrix) {
    if (matrix.rows() != matrix.cols()) return info_ = Eigen::InvalidInput, *this;
    ByRow rows = matrix.template cast<double>();
    if (kKind != Factors::kLu) mirror_a_lone_triangle(rows);
    rows.makeCompressed();
    const auto count = static_cast<std::size_t>(rows.nonZeros());
    const Csr csr{{{rows.outerIndexPtr(), static_cast<std::size_t>(rows.rows()) + 1}, {rows.innerIndexPtr(), count}},
                  {rows.valuePtr(), count}};
    try {
      factors_ ? factors_->set_values(csr) : void(factors_.emplace(csr, kKind));
      info_ = Eigen::Success;
    } catch (const BadPivot&) {
      factors_.reset(), info_ = Eigen::NumericalIssue;
    }
    return *this;
  }

  Preconditioner& compute(const auto& matrix) { return analyzePattern(matrix).factorize(matrix); }

  /// Throws std::logic_error unless the last factorisation succeeded.
  template <class Rhs>
  [[nodiscard]] typename Rhs::PlainObject solve(const Eigen::MatrixBase<Rhs>& b) const {
    if (!factors_ || info_ != Eigen::Success)
      throw std::logic_error("swell: the preconditioner has no factors; see info()");
    Eigen::Matrix<double, Eigen::Dynamic, Rhs::ColsAtCompileTime> x = b.template cast<double>();
    for (Eigen::Index k = 0; k < x.cols(); ++k) {
      const std::span column(x.col(k).data(), x.rows());
      (*factors_)(column, column);
    }
    if constexpr (std::same_as<decltype(x), typename Rhs::PlainObject>) {
      return x;
    } else {
      return x.template cast<typename Rhs::Scalar>();
    }
  }

  [[nodiscard]] Eigen::ComputationInfo info() const { return info_; }

 private:
  using ByRow = Eigen::SparseMatrix<double, Eigen::RowMajor, int>;

  static void mirror_a_lone_triangle(ByRow& rows) {
    bool has_lower = false, has_upper = false;
    for (Eigen::Index row = 0; row < rows.rows() && !(has_lower && has_upper); ++row) {
      for (ByRow::InnerIterator entry(rows, row); entry; ++entry)
        has_lower |= entry.col()<row, has_upper |= entry.col()> row;
    }
    if (has_lower && !has_upper) rows = ByRow(rows.selfadjointView<Eigen::Lower>());
    if (has_upper && !has_lower) rows = ByRow(rows.selfadjointView<Eigen::Upper>());
  }

  std::optional<swell::Preconditioner> factors_;
  Eigen::ComputationInfo info_ = Eigen::Success;
};

using SymmetricGaussSeidel = Preconditioner<Factors::kGaussSeidel>;
using IncompleteCholesky = Preconditioner<Factors::kCholesky>;
using IncompleteLU = Preconditioner<Factors::kLu>;

}  // namespace swell::eigen
