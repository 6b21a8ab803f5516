#pragma once

#include <CLI/CLI.hpp>
#include <functional>

#include "common/ranks.hpp"

namespace swell::app {

enum ExitStatus { kDone = 0, kFailed = 1, kBadInput = 2 };

/// A subcommand adds its options to the parser, and returns what is to run once they have been read. Every
/// rank runs it, so what may throw goes through Communicator::together, or ends the job.
using Action = std::function<ExitStatus(const Communicator&)>;

inline void add_device_option(CLI::App& command, std::string& device) {
  const std::optional<Level> level = this_mapping().sweep("*").level;
  command.add_option("--device", device = level && is_on_device(*level) ? "cuda" : "cpu", "Where the sweeps run")
      ->transform(CLI::IsMember({"cpu", "cuda"}, CLI::ignore_case))
      ->capture_default_str();
}

inline void add_rank_options(CLI::App& command, RankOptions& options) {
  const auto add = [&](const char* flag, unsigned& value, const char* meaning) {
    command.add_option(flag, value, meaning)
        ->check(CLI::Range(0, std::numeric_limits<int>::max(), ""))
        ->capture_default_str()
        ->group("Under mpirun, where 0 leaves the choice to Swell");
  };
  add("--nproc_x", options.x, "Ranks along x");
  add("--nproc_y", options.y, "Ranks along y");
  add("--nblock_z", options.slabs, "Slabs along z, which follow each other through the ranks");
  add("--is_face_comm_async", options.overlaps, "0 waits for each message, and 1 works meanwhile");
}

}  // namespace swell::app
