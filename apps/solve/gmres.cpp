#include "solve/gmres.hpp"

#include <Eigen/Jacobi>
#include <cmath>

namespace swell::solve {
namespace {

auto piece_of(std::span<double> values, long first, long end) {
  return Eigen::Map<Eigen::VectorXd>(&values[first], end - first);
}

// Adds a combination of the first vectors of a basis.
void add_combination(std::span<const app::Vector> basis, const Eigen::VectorXd& shares, std::span<double> sum) {
  app::in_pieces(std::ssize(sum), 1, [&](long first, long end) {
    for (long k = 0; k < shares.size(); ++k) piece_of(sum, first, end) += shares[k] * piece_of(basis[k], first, end);
  });
}

// Classical Gram-Schmidt, again if most of the vector cancels. Returns its parts along the basis, and what is left.
Eigen::VectorXd orthogonalise(std::span<const app::Vector> basis) {
  const long count = std::ssize(basis) - 1;
  const app::Vector& vector = basis.back();
  Eigen::VectorXd parts = Eigen::VectorXd::Zero(count + 1);
  for (int pass = 0; pass < 2; ++pass) {
    const Eigen::VectorXd along =
        app::fold_pieces(std::ssize(vector), 1, Eigen::VectorXd::Zero(count).eval(), [&](long first, long end) {
          Eigen::VectorXd own(count);
          for (long k = 0; k < count; ++k) own[k] = piece_of(basis[k], first, end).dot(piece_of(vector, first, end));
          return own;
        });
    add_combination(basis, -along, vector);
    parts.head(count) += along, parts[count] = std::sqrt(app::dot(vector, vector));
    if (parts[count] > 0.1 * along.norm()) break;
  }
  return parts;
}

}  // namespace

long Gmres::operator()(const Csr& matrix, const app::Precondition& precondition, std::span<double> residual,
                       std::span<double> x, double enough, long most_iterations) {
  const auto vector = [&](long k) -> const app::Vector& {
    return k < std::ssize(basis_) ? basis_[k] : basis_.emplace_back(std::ssize(x));
  };
  // Rotations keep the Hessenberg matrix triangular, and turn the right-hand side with it.
  Eigen::MatrixXd triangle = Eigen::MatrixXd::Zero(most_iterations + 1, most_iterations);
  Eigen::VectorXd target = Eigen::VectorXd::Zero(most_iterations + 1);
  std::vector<Eigen::JacobiRotation<double>> rotations;
  target[0] = std::sqrt(app::dot(residual, residual));
  app::assign(vector(0), [&, scale = 1 / target[0]](long k) { return scale * residual[k]; });
  const std::span<double> work = residual;
  long count = 0;
  for (; count < most_iterations && std::abs(target[count]) > enough; ++count) {
    const std::span<double> next = vector(count + 1);
    if (precondition) precondition(basis_[count], work);
    app::multiply(matrix, precondition ? work : basis_[count], next);
    Eigen::VectorXd column = orthogonalise(std::span(basis_).first(count + 2));
    app::assign(next, [&, scale = 1 / column[count + 1]](long k) { return scale * next[k]; });
    for (long k = 0; k < count; ++k) column.applyOnTheLeft(k, k + 1, rotations[k].adjoint());
    rotations.emplace_back().makeGivens(column[count], column[count + 1], &column[count]);
    if (column[count] == 0 || !column.allFinite()) break;
    triangle.col(count).head(count + 1) = column.head(count + 1);
    target.applyOnTheLeft(count, count + 1, rotations[count].adjoint());
  }
  app::assign(work, [](long) { return 0.0; });
  add_combination(basis_, triangle.topLeftCorner(count, count).triangularView<Eigen::Upper>().solve(target.head(count)),
                  work);
  if (precondition) precondition(work, work);
  app::assign(x, [&](long k) { return x[k] + work[k]; });
  return count;
}

}  // namespace swell::solve
