#pragma once

#include <atomic>

#include "cpu/survey.hpp"

namespace swell::cpu {

/// Holds a strip back until the earlier sweeps of its batch are done with its bytes. Work is claimed in program order,
/// and waits only for earlier work, so the earliest that is unfinished can always go on.
class Gate {
 public:
  /// A sweep's finished planes, which are always its first ones.
  struct alignas(64) Progress {
    std::atomic<long> planes{0};
  };

  /// For a sweep that is in no batch.
  Gate() = default;
  /// There is a `progress` for each sweep of the survey.
  Gate(const Survey& survey, Progress* progress, long sweep) : survey_(&survey), progress_(progress), sweep_(sweep) {}

  explicit operator bool() const { return survey_ != nullptr; }

  /// Waits for the sweeps that are too early for the survey to have compared, from `settled` on, and moves that up.
  void settle(long& settled) const;
  void await(Span planes) const;
  /// Waits for the sweep's earlier planes, and adds these to its progress.
  void retire(Span planes, bool are_last) const;

 private:
  void wait_for(long sweep, long planes) const;

  const Survey* survey_ = nullptr;
  Progress* progress_ = nullptr;
  long sweep_ = 0;
};

}  // namespace swell::cpu
