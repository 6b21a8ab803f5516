#include "transport/krylov.hpp"

#include <Eigen/Eigenvalues>

namespace swell::transport {
namespace {

constexpr app::Vector Iterate::* kParts[] = {&Iterate::source, &Iterate::losses, &Iterate::born};

// Combinations of some columns that are orthonormal, given the columns' products and their lengths. Those that cancel
// too nearly for the products to tell, or that are shorter than `noise`, are left out.
Eigen::MatrixXd orthonormal_combinations(const Eigen::MatrixXd& products, const Eigen::VectorXd& lengths,
                                         double noise) {
  constexpr double kLeastSquare = 1e-12;
  const Eigen::VectorXd scale = lengths.unaryExpr([&](double length) { return length > noise ? 1 / length : 0; });
  const Eigen::SelfAdjointEigenSolver<Eigen::MatrixXd> axes(scale.asDiagonal() * products * scale.asDiagonal());
  const long kept = (axes.eigenvalues().array() > kLeastSquare).count();
  return scale.asDiagonal() * axes.eigenvectors().rightCols(kept) *
         axes.eigenvalues().tail(kept).cwiseSqrt().cwiseInverse().asDiagonal();
}

}  // namespace

void Krylov::remember(const Iterate& iterate) {
  Iterate copy;
  if (differences_.size() == history_) {
    copy = std::move(differences_.front());
    differences_.pop_front();
    known_ = std::max(known_ - 1, 0L);
    for (Eigen::MatrixXd* products : {&with_losses_, &with_born_})
      *products = products->block(1, 1, known_, known_).eval();
  }
  const bool is_first = !last_.source.data();
  for (const auto part : kParts) {
    const app::Vector& now = iterate.*part;
    if (!now.data()) continue;
    if (!(copy.*part).data()) copy.*part = app::Vector(std::ssize(now));
    app::assign(copy.*part, [&](long k) { return now[k]; });
    app::assign(last_.*part, [&, &before = last_.*part](long k) { return now[k] - before[k]; });
  }
  copy.births = iterate.births;
  last_.births = iterate.births - last_.births;
  if (!is_first) differences_.push_back(std::move(last_));
  last_ = std::move(copy);
}

void Krylov::measure(const Iterate& iterate) {
  const long count = std::ssize(differences_) + 1, fresh = count - known_;
  const bool has_born = iterate.born.data();
  // For each fresh column: its losses with all losses; its births with all losses; its losses with all births.
  const auto column = [&](long k) -> const Iterate& { return k + 1 == count ? iterate : differences_[k]; };
  const auto add_run = [&](const app::Run& run, std::span<ReproducibleSum> sums) {
    double weighted[app::Run::kMostLayers * app::Run::kMostColumns];
    const auto weigh = [&](const double* values) {
      run.for_each(
          [&, weights = weights_.data()](long k, long own) { weighted[own] = weights[k] * (weights[k] * values[k]); });
    };
    const auto add = [&](long row, long place, const double* values) {
      run.add(sums[place * count + row], [&](long k, long own) { return values[k] * weighted[own]; });
    };
    for (long j = 0; j < fresh; ++j) {
      weigh(column(known_ + j).losses.data());
      for (long k = 0; k <= known_ + j; ++k) add(k, j, column(k).losses.data());
      if (!has_born) continue;
      for (long k = 0; k <= known_ + j; ++k) add(k, 2 * fresh + j, column(k).born.data());
      weigh(column(known_ + j).born.data());
      for (long k = 0; k <= known_ + j; ++k) add(k, fresh + j, column(k).losses.data());
    }
  };
  const std::vector<double> sums = app::sum_runs(space_.ranks, space_.stacks, 3 * fresh * count, add_run);
  const Eigen::Map<const Eigen::MatrixXd> products(sums.data(), count, 3 * fresh);
  with_losses_.conservativeResize(count, count);
  with_born_.conservativeResize(count, count);
  for (long j = 0; j < fresh; ++j) {
    for (long k = 0; k <= known_ + j; ++k) {
      with_losses_(k, known_ + j) = with_losses_(known_ + j, k) = products(k, j);
      with_born_(k, known_ + j) = products(k, fresh + j);
      with_born_(known_ + j, k) = products(k, 2 * fresh + j);
    }
  }
  known_ = count - 1;
}

Eigen::VectorXd Krylov::least_residual() const {
  const Eigen::MatrixXd products = with_losses_.topLeftCorner(known_, known_);
  const Eigen::MatrixXd basis = orthonormal_combinations(products, products.diagonal().cwiseSqrt(), 0);
  Eigen::VectorXd shares(known_ + 1);
  shares << -basis * (basis.transpose() * with_losses_.col(known_).head(known_)), 1;
  return shares;
}

Eigen::VectorXd Krylov::dominant_mode(const Iterate& iterate) const {
  // The basis is the iterate itself, and what the differences add to it.
  const double length = std::sqrt(with_losses_(known_, known_));
  const Eigen::VectorXd along = with_losses_.col(known_).head(known_) / length;
  const Eigen::MatrixXd rest =
      orthonormal_combinations(with_losses_.topLeftCorner(known_, known_) - along * along.transpose(),
                               with_losses_.diagonal().head(known_).cwiseSqrt(), 1e-13 * length);
  Eigen::MatrixXd basis = Eigen::MatrixXd::Zero(known_ + 1, rest.cols() + 1);
  basis.topLeftCorner(known_, rest.cols()) = rest;
  basis.row(known_) << -along.transpose() * rest / length, 1 / length;

  // Shifted by the present k, so that errors in the basis do not move an iterate that is already a mode.
  const double shift = with_born_(known_, known_) / with_losses_(known_, known_);
  const Eigen::EigenSolver<Eigen::MatrixXd> modes(basis.transpose() * (with_born_ - shift * with_losses_) * basis);
  const Eigen::MatrixXcd vectors = modes.eigenvectors();
  Eigen::VectorXd births(known_ + 1);
  for (long k = 0; k <= known_; ++k) births[k] = k == known_ ? iterate.births : differences_[k].births;
  Eigen::VectorXd best = Eigen::VectorXd::Unit(known_ + 1, known_);
  double best_k = 0;
  for (long j = 0; j < basis.cols(); ++j) {
    const double k = shift + modes.eigenvalues()[j].real();
    const Eigen::VectorXcd mode = basis * vectors.col(j);
    const Eigen::VectorXd shares = (mode * (k / births.dot(mode))).real();
    // A mode that is mostly rounding has next to no births.
    if (k > best_k && shares.lpNorm<1>() < 1e10) best = shares, best_k = k;
  }
  return best;
}

void Krylov::improve(Iterate& iterate) {
  remember(iterate);
  if (differences_.empty()) return;
  measure(iterate);
  const Eigen::VectorXd shares = iterate.born.data() ? dominant_mode(iterate) : least_residual();
  for (const auto part : kParts) {
    app::in_pieces(std::ssize(iterate.*part), 1, [&](long first, long end) {
      const auto piece = [&](Iterate& of) { return Eigen::Map<Eigen::VectorXd>(&(of.*part)[first], end - first); };
      piece(iterate) *= shares[known_];
      for (long k = 0; k < known_; ++k) piece(iterate) += shares[k] * piece(differences_[k]);
    });
  }
  iterate.births *= shares[known_];
  for (long k = 0; k < known_; ++k) iterate.births += shares[k] * differences_[k].births;
}

}  // namespace swell::transport
