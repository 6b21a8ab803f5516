#pragma once

#include <fmt/format.h>
#include <gmock/gmock.h>
#include <gtest/gtest.h>

#include <nlohmann/json.hpp>

#include "support/programs.hpp"
#include "support/temp_folder.hpp"

namespace swell::test {

using Json = nlohmann::json;

inline Command on_ranks(int count, const Command& arguments, const std::string& program = swell_command()) {
  Command command = {SWELL_SOURCE_FOLDER "/tests/mpi/launch", std::to_string(count), program};
  command.insert(command.end(), arguments.begin(), arguments.end());
  return command;
}

inline Json untimed(const Result& result) {
  if (!result.ok()) throw std::runtime_error(result.err);
  Json summary = Json::parse(result.out);
  for (const char* key : {"seconds", "sweep_seconds", "gflops"}) summary.erase(key);
  return summary;
}

class Transport : public testing::Test {
 protected:
  Result run(const std::string& problem, Command flags = {}, const Environment& environment = {}) const {
    folder.write("problem.toml", problem);
    flags.insert(flags.begin(), {swell_command(), "transport", "problem.toml"});
    return folder.run(flags, environment);
  }

  /// Every solve must close its balance.
  Json solve(const std::string& problem, const Environment& environment = {}) const {
    const Result result = run(problem, {"--json"}, environment);
    if (!result.ok()) throw std::runtime_error(result.err + problem);
    Json summary = Json::parse(result.out);
    EXPECT_LE(std::abs(summary["balance"]["imbalance"].get<double>()), 1e-6);
    return summary;
  }

  static double probe(const Json& summary, int point = 0, int group = 0) {
    return summary["probes"][point]["flux"][group];
  }

  static std::string cube(double side, int cells, int dimensions = 3) {
    return fmt::format("mesh.x = {{edges = [0, {0}], cells = {1}}}\nmesh.y = {{edges = [0, {0}], cells = {1}}}\n", side,
                       cells) +
           (dimensions == 3 ? fmt::format("mesh.z = {{edges = [0, {}], cells = {}}}\n", side, cells) : "");
  }

  static std::string mirrors(std::initializer_list<const char*> sides) {
    std::string text;
    for (const char* side : sides) text += fmt::format("boundary.{} = 'reflecting'\n", side);
    return text;
  }

  TempFolder folder;
};

}  // namespace swell::test
