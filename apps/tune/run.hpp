/// One run of the user's command, and what it showed.
#pragma once

#include <filesystem>
#include <memory>

#include "swell/machine/mapping.hpp"
#include "trace/summary.hpp"
#include "tune/counters.hpp"

namespace swell::tune {

struct Setting {
  int ranks = 1, threads = 1;  ///< Of a node, and of a rank.
  Mapping mapping;
};

struct Run {
  Setting setting;
  double seconds = 0;
  double sweep_seconds = 0;  ///< From the first event of a process to its last, summed over those of the slowest rank.
  std::shared_ptr<const timeline::Timeline> timeline;
  std::vector<timeline::Summary> sweeps;
  /// For each rank, each thread's seconds outside the runtimes of MPI and OpenMP, the most first.
  std::vector<std::vector<double>> work;
  std::optional<Counts> counts;

  [[nodiscard]] const timeline::Summary* find(const std::string& name) const;
};

using Command = std::vector<std::string>;

/// With the setting's numbers for `{ranks}` and `{threads}`.
Command command_for(Command command, const Setting& setting);

/// Files for the run are made beside `output`, since other nodes may have to reach them. Throws if the command fails.
Run run_once(const Command& command, const Setting& setting, const std::filesystem::path& output);

}  // namespace swell::tune
