#include "solve/methods.hpp"

#include <fmt/core.h>

#include <cmath>

#include "common/stopwatch.hpp"
#include "solve/gmres.hpp"

namespace swell::solve {
namespace {

// Improves `x`, whose residual it may overwrite, in at most so many iterations. Returns how many it took.
using Step = std::function<long(std::span<double> residual, double enough, long most)>;

Step analyse(const Csr& matrix, const Settings& settings, app::Values b, std::span<double> x, Outcome& outcome) {
  const auto sweep = [&](Rows rows) { return std::make_shared<RowSweep>(matrix, rows); };
  app::Precondition precondition;
  if (settings.factors) {
    const auto factors = std::make_shared<Preconditioner>(matrix, *settings.factors);
    precondition = [factors](app::Values r, std::span<double> z) { (*factors)(r, z); };
    outcome.shift = factors->shift();
  }
  switch (settings.method) {
    case Method::kConjugateGradients:
      return [=](std::span<double> r, double enough, long most) {
        return app::conjugate_gradients(matrix, precondition, r, x, enough, most);
      };
    case Method::kGmres:
      return [=, gmres = std::make_shared<Gmres>()](std::span<double> r, double enough, long most) {
        return (*gmres)(matrix, precondition, r, x, enough, std::min({most, settings.restart, std::ssize(x)}));
      };
    case Method::kSymmetricGaussSeidel:
      return [=, there = sweep(Rows::kForward), back = sweep(Rows::kBackward)](auto...) {
        return (*there)(b, x), (*back)(b, x), 1;
      };
    default: {
      const Rows rows = settings.method == Method::kLower   ? Rows::kLower
                        : settings.method == Method::kUpper ? Rows::kUpper
                                                            : Rows::kForward;
      const double omega = settings.method == Method::kOverRelaxation ? settings.omega : 1;
      return [=, only = sweep(rows)](auto...) { return only->relax(b, x, omega), 1; };
    }
  }
}

// Every step ends with the true residual, so a recurrence that has drifted is started again.
void iterate(const Csr& matrix, const Settings& settings, const Step& step, app::Values b, std::span<double> x,
             Outcome& outcome) {
  constexpr int kMostStalls = 5;
  const bool is_direct = settings.method <= Method::kUpper, is_krylov = settings.method >= Method::kConjugateGradients;
  const app::Vector residual(std::ssize(b));
  const double length = app::residual_of(matrix, b, x, residual);
  if (length == 0) return;
  double least = outcome.residual = 1;
  for (int stalls = 0; is_direct ? outcome.iterations == 0 : outcome.residual > settings.tolerance;) {
    if (outcome.iterations == settings.most_iterations || stalls == kMostStalls) {
      outcome.failure = fmt::format("{} after {} iterations, with a residual of {:.2e}",
                                    stalls == kMostStalls ? "the method has stalled" : "no convergence",
                                    outcome.iterations, outcome.residual);
      return;
    }
    const app::Stopwatch stopwatch;
    outcome.iterations += step(residual, settings.tolerance * length, settings.most_iterations - outcome.iterations);
    if (is_direct) outcome.solve_seconds = stopwatch.seconds();
    outcome.residual = app::residual_of(matrix, b, x, residual) / length;
    stalls = is_krylov && outcome.residual >= least ? stalls + 1 : 0;
    least = std::min(least, outcome.residual);
    if (!is_direct && !std::isfinite(outcome.residual))
      return void(outcome.failure = fmt::format("the method diverged in iteration {}", outcome.iterations));
  }
}

}  // namespace

Outcome run_method(const Csr& matrix, const Settings& settings, std::span<double> b, std::span<double> x) {
  Outcome outcome;
  const app::Stopwatch analysis;
  const Step step = analyse(matrix, settings, b, x, outcome);
  outcome.analysis_seconds = analysis.seconds();

  // Squares of such numbers would overflow or vanish. A power of two changes no digit.
  double greatest = 0;
  for (const double value : b) greatest = std::max(greatest, std::abs(value));
  const int exponent = greatest > 1e60 || (greatest > 0 && greatest < 1e-60) ? std::ilogb(greatest) : 0;
  if (exponent != 0) app::assign(b, [&](long k) { return std::ldexp(b[k], -exponent); });
  const app::Stopwatch solving;
  iterate(matrix, settings, step, b, x, outcome);
  if (settings.method > Method::kUpper) outcome.solve_seconds = solving.seconds();
  if (exponent != 0) app::assign(x, [&](long k) { return std::ldexp(x[k], exponent); });
  const auto wild = std::ranges::find_if_not(x, [](double value) { return std::isfinite(value); });
  if (outcome.failure.empty() && wild != x.end())
    outcome.failure = fmt::format("the solution overflows in row {}", wild - x.begin() + 1);
  return outcome;
}

}  // namespace swell::solve
