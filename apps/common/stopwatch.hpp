#pragma once

#include <algorithm>
#include <chrono>
#include <cmath>
#include <functional>

namespace swell::app {

class Stopwatch {
 public:
  [[nodiscard]] double seconds() const { return std::chrono::duration<double>(Clock::now() - start_).count(); }

 private:
  using Clock = std::chrono::steady_clock;
  Clock::time_point start_ = Clock::now();
};

/// The least time of `work` in so many rounds, each after `prepare`.
double best_seconds(int rounds, const auto& work, const std::function<void()>& prepare = [] {}) {
  double least = HUGE_VAL;
  for (int round = 0; round < rounds; ++round) {
    prepare();
    const Stopwatch stopwatch;
    work();
    least = std::min(least, stopwatch.seconds());
  }
  return least;
}

}  // namespace swell::app
