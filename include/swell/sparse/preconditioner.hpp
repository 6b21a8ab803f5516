#pragma once

#include "swell/sparse/row_sweep.hpp"

namespace swell {

enum class Factors {
  kGaussSeidel,  ///< Symmetric Gauss-Seidel: the matrix's own triangles.
  kCholesky,     ///< IC(0), without square roots. Only the lower triangle is read.
  kLu            ///< ILU(0).
};

namespace detail {

/// The factors as one matrix D + L + U, which stands for (D + L) / D * (D + U). Its rows are sorted.
class Factorisation {
 public:
  Factorisation() = default;
  Factorisation(const Pattern& pattern, Factors kind, const Cpu& cpu);

  /// Starts from a matrix whose diagonal is scaled by `1 + shift`.
  void load(const Csr& matrix, double shift);
  /// After the rows that it reads.
  void factor_row(int row);
  /// The first row whose pivot is of no use, or -1.
  [[nodiscard]] int finish();

  [[nodiscard]] const GraphPlan& plan() const { return plan_; }
  [[nodiscard]] Csr factors() const { return {{starts_, columns_}, values_}; }

 private:
  [[nodiscard]] bool is_kept(int row, int column) const { return kind_ != Factors::kCholesky || column <= row; }

  Factors kind_ = Factors::kLu;
  std::vector<int> starts_, columns_, diagonals_;
  std::vector<int> places_;  ///< Of the matrix's entries, among these.
  std::vector<double> values_, signs_;
  GraphPlan plan_;
};

}  // namespace detail

/// The factorisation is a wavefront too, and no result depends on the number of threads.
class Preconditioner {
 public:
  Preconditioner() = default;
  /// Throws BadPivot. Where IC(0) breaks down, the diagonal is raised until it does not.
  Preconditioner(const Csr& matrix, Factors kind, const Cpu& cpu = {})
      : cpu_(cpu), kind_(kind), factorisation_(matrix.pattern, kind, cpu) {
    factor(matrix);
    lower_ = RowSweep(factorisation_.factors(), Rows::kLower, cpu);
    upper_ = RowSweep(factorisation_.factors(), Rows::kUpper, cpu);
  }

  /// Takes new values for the same pattern, without a new analysis. If it throws, the old factors stay.
  void set_values(const Csr& matrix) {
    factor(matrix);
    lower_.set_values(factorisation_.factors()), upper_.set_values(factorisation_.factors());
  }

  /// `z` may be `r`.
  void operator()(std::span<const double> r, std::span<double> z) const { lower_(r, z), upper_.solve_scaled(z, z); }

  /// The share by which the diagonal was raised.
  [[nodiscard]] double shift() const { return shift_; }

 private:
  void factor(const Csr& matrix) {
    constexpr double kFirstShift = 1e-3, kLastShift = 1e3;
    for (double shift = 0;; shift = std::max(2 * shift, kFirstShift)) {
      factorisation_.load(matrix, shift);
      detail::run_graph(cpu_, factorisation_.plan(), [&](int row) { factorisation_.factor_row(row); });
      const int row = factorisation_.finish();
      if (row < 0) return void(shift_ = shift);
      if (kind_ != Factors::kCholesky || shift > kLastShift)
        throw BadPivot(row, "gets no usable pivot in the factorisation");
    }
  }

  Cpu cpu_;
  Factors kind_ = Factors::kLu;
  detail::Factorisation factorisation_;
  RowSweep lower_, upper_;
  double shift_ = 0;
};

}  // namespace swell
