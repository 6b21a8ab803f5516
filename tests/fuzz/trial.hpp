/// Builds one program with the host compiler and with Swell, and compares what the two print.
#pragma once

#include <filesystem>
#include <optional>
#include <vector>

#include "fuzz/nest.hpp"
#include "support/programs.hpp"

namespace swell::fuzz {

struct Tools {
  test::Host host;
  std::string target;
  std::filesystem::path bin;  ///< Holds swellcc and swellc++.
};

/// How a program is built and run.
struct Setting {
  bool cxx;
  std::vector<std::string> flags;
  std::vector<test::Environment> runs;
};

struct Outcome {
  std::optional<std::string> fault;  ///< The commands, and what went wrong.
  int threaded = 0;                  ///< Nests that ran on several threads.
  int on_lanes = 0;
};

Setting random_setting(std::uint64_t seed);
Outcome run_trial(const Tools& tools, const Setting& setting, const std::vector<Nest>& nests);

}  // namespace swell::fuzz
