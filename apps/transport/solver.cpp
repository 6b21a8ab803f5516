#include "transport/solver.hpp"

#include <fmt/core.h>

#include <cmath>
#include <optional>

#include "common/stopwatch.hpp"
#include "transport/acceleration.hpp"
#include "transport/convergence.hpp"
#include "transport/emission.hpp"
#include "transport/krylov.hpp"
#include "transport/positivity.hpp"

namespace swell::transport {
namespace {

// The unknown is the source, and the solution a source that its own flux emits again.
class Solver {
 public:
  Solver(const Problem& problem, Discretisation& space, const CheckpointOptions& checkpoints)
      : problem_(problem),
        settings_(problem.settings),
        space_(space),
        checkpoints_(problem, space, checkpoints),
        emission_(problem, space),
        convergence_(problem, space),
        iterate_{Vector(space.state_size()), Vector(space.state_size()),
                 settings_.is_eigenvalue ? Vector(space.state_size()) : Vector()} {
    result_.state = Vector(space.state_size());
    if (settings_.accelerates) acceleration_.emplace(problem, space);
    if (settings_.method == Method::kGmres) {
      weights_ = Vector(space.state_size());
      krylov_.emplace(space, settings_.history, weights_);
    }
    start();
  }

  Solution run(const std::function<void(const Progress&)>& observe) {
    for (;;) {
      const bool is_last = result_.sweeps + 1 >= settings_.most_sweeps;
      const bool tallies = is_last || result_.error <= kNearly * settings_.tolerance;
      sweep(tallies);
      step();
      result_.error = convergence_.error();
      result_.noise = result_.error > settings_.tolerance ? convergence_.noise() : 0;
      if (result_.noise > 0) result_.error = settings_.tolerance;
      observe(result_);
      if (!std::isfinite(result_.error))
        return failed(fmt::format("the iteration diverged in sweep {}", result_.sweeps));
      const bool has_converged = tallies && result_.error <= settings_.tolerance &&
                                 std::abs(result_.balance.imbalance()) <= settings_.tolerance;
      checkpoints_.offer(result_, iterate_.source, has_converged || is_last);
      if (has_converged) return finished();
      if (is_last) {
        return failed(fmt::format("no convergence in {} sweeps: the error is about {:.1e}, and the imbalance {:.1e}",
                                  result_.sweeps, result_.error, result_.balance.imbalance()));
      }
    }
  }

 private:
  // From this many times the tolerance on, a sweep may be the last, and so measures its leakage.
  static constexpr double kNearly = 100;

  Solution failed(std::string cause) {
    result_.failure = std::move(cause);
    return std::move(result_);
  }

  // From a checkpoint, the fixed source, or the births of a flat flux.
  void start() {
    if (const std::optional<Progress> saved = checkpoints_.restore(iterate_.source)) {
      result_.sweeps = saved->sweeps;
      convergence_.resume(saved->error);
    } else if (settings_.is_eigenvalue) {
      for_each_scalar([&](long k, long /*place*/) { result_.state[k] = 1; });
      emission_(result_.state, iterate_.losses, iterate_.source);
      // A sweep follows no scattering, so without some, fission in a group that has no births would go unseen.
      constexpr double kScattered = 1e-3;
      app::assign(iterate_.source, [&, births = emission_.births(result_.state)](long k) {
        return (iterate_.source[k] + kScattered * iterate_.losses[k]) / births;
      });
    } else {
      emission_(result_.state, iterate_.source, {});
    }
  }

  void sweep(bool tallies) {
    Currents currents;
    const app::Stopwatch stopwatch;
    space_.sweep(iterate_.source, result_.state, tallies ? &currents : nullptr);
    result_.sweep_seconds += stopwatch.seconds();
    ++result_.sweeps;
    if (settings_.is_eigenvalue) result_.k = iterate_.births = emission_.births(result_.state);
    convergence_.see_flux(result_.state);
    if (!tallies) return;
    result_.regions = tally_regions(problem_, space_, result_.state);
    result_.balance = Balance(result_.regions, currents, result_.k);
  }

  void step() {
    const Vector &source = iterate_.source, &change = iterate_.losses;
    const auto born = [&](long k) { return settings_.is_eigenvalue ? iterate_.born[k] / iterate_.births : 0; };
    emission_(result_.state, change, iterate_.born);
    if (keeps_sign_) for_each_scalar([&](long k, long place) { emitted_[place] = change[k] + born(k); });
    app::assign(change, [&](long k) { return source[k] - change[k]; });
    if (krylov_) {
      if (convergence_.update_weights(weights_)) krylov_->reweigh();
      krylov_->improve(iterate_);
    }
    app::assign(change, [&](long k) { return born(k) - change[k]; });
    if (acceleration_) acceleration_->apply(change);
    convergence_.see_step(change);
    app::assign(source, [&](long k) { return source[k] + change[k]; });
    if (!keeps_sign_) return;
    for_each_scalar([&](long k, long place) {
      if (emitted_[place] > 0) source[k] = std::max(source[k], 0.1 * emitted_[place]);
    });
  }

  // Calls `visit` with each scalar moment's place in a state, and among the scalar moments.
  void for_each_scalar(const auto& visit) const {
    const Field<double> field = space_.flux_in<double>(result_.state);
    app::for_each_index(space_.points(), groups_, [&](long point) {
      for (long g = 0; g < groups_; ++g) visit(&field(point * space_.moments, g) - field.data, point * groups_ + g);
    });
  }

  // A source in a supercritical system has a solution too, but a negative one.
  Solution finished() {
    const auto negative_births = [&](long point) {
      return space_.volumes[point] * std::min(emission_.births_at(result_.state, point), 0.0);
    };
    if (!settings_.is_eigenvalue &&
        -space_.sum_over_points(negative_births) > 0.1 * std::abs(emission_.births(result_.state))) {
      return failed("the system is supercritical, so a source gives it no steady flux");
    }
    if (settings_.fixes_up) result_.negative_share = remove_negative_flux(problem_, space_, result_.state);
    return std::move(result_);
  }

  const Problem& problem_;
  const Settings& settings_;
  Discretisation& space_;
  Checkpoints checkpoints_;
  Emission emission_;
  Convergence convergence_;
  std::optional<Acceleration> acceleration_;
  Vector weights_;
  std::optional<Krylov> krylov_;
  Iterate iterate_;
  Solution result_;
  long groups_ = problem_.groups();
  // Where a source overshoots to below zero the fix-up stops all streaming, and the error there would linger.
  bool keeps_sign_ = settings_.fixes_up && settings_.scheme == Scheme::kDiamond &&
                     (settings_.accelerates || settings_.method == Method::kGmres);
  Vector emitted_{keeps_sign_ ? space_.points() * groups_ : 0};
};

}  // namespace

Solution solve(const Problem& problem, Discretisation& space, const CheckpointOptions& checkpoints,
               const std::function<void(const Progress&)>& observe) {
  const app::Stopwatch stopwatch;
  Solution solution = Solver(problem, space, checkpoints).run(observe);
  solution.seconds = stopwatch.seconds();
  return solution;
}

}  // namespace swell::transport
