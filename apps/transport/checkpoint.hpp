/// Saves and restores an iteration's source, in a file that does not depend on the ranks. docs/transport.md has its
/// format.
#pragma once

#include "common/stopwatch.hpp"
#include "transport/discretisation.hpp"

namespace swell::transport {

struct Progress {
  long sweeps = 0;
  double error = 1;  ///< An estimate of the greatest relative error of a scalar flux.
  double k = 1;
};

struct CheckpointOptions {
  std::string path;     ///< To save to, and to resume from if it exists and there is no `restart`.
  std::string restart;  ///< To resume from.
  double seconds = 600;
};

/// All ranks make the same calls, and all throw if one does.
class Checkpoints {
 public:
  Checkpoints(const Problem& problem, const Discretisation& space, CheckpointOptions options);

  [[nodiscard]] std::optional<Progress> restore(std::span<double> source) const;
  /// Saves if the time has come, or the solve has ended.
  void offer(const Progress& progress, Values source, bool has_ended);

 private:
  const Problem& problem_;
  const Discretisation& space_;
  CheckpointOptions options_;
  app::Stopwatch since_saved_;
};

}  // namespace swell::transport
