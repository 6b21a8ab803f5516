/// Where work runs and how it is cut up, apart from the program. docs/tuning.md has the file's format.
#pragma once

#include <map>
#include <optional>

#include "swell/machine/machine.hpp"

namespace swell {

/// 0 leaves a choice to the planner.
struct SweepMapping {
  std::optional<Level> level;
  int threads = 0;
  long strip = 0, tile = 0;
  bool lanes = true;

  bool operator==(const SweepMapping&) const = default;
};

struct SpaceMapping {
  Level level;
  long line = 0;
};

/// The name "*" stands for every sweep or space that has no entry.
struct Mapping {
  std::string file = "the mapping";
  int threads = 0;  ///< The most in a process.
  std::map<std::string, SweepMapping, std::less<>> sweeps;
  std::map<std::string, SpaceMapping, std::less<>> spaces;

  [[nodiscard]] SweepMapping sweep(std::string_view name) const;
};

/// The file that `SWELL_MAPPING` names, or else an empty mapping.
const Mapping& this_mapping();

/// Throws io::InputError.
Mapping load_mapping(const std::string& path);
std::string to_toml(const Mapping& mapping);

}  // namespace swell
