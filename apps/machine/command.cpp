#include "machine/command.hpp"

#include <fmt/core.h>

#include <cmath>
#include <nlohmann/json.hpp>

#include "machine/measure.hpp"
#include "swell/io/output_file.hpp"
#include "swell/plan/simulate.hpp"

namespace swell::survey {
namespace {

struct Options {
  std::string input, output;
  std::vector<long> grid;
  bool is_quick = false, json = false;
};

// With the prefix that leaves at least 1. `prefixes` begins at `base` to the power `first`.
std::string scaled(double value, double base, int first, std::initializer_list<const char*> prefixes,
                   const char* unit) {
  if (value <= 0) return "-";
  const int power =
      std::clamp<int>(std::floor(std::log(value * 1.001) / std::log(base)), first, first + std::ssize(prefixes) - 1);
  return fmt::format("{:.{}g} {}{}", value / std::pow(base, power), value / std::pow(base, power) < 999 ? 3 : 4,
                     prefixes.begin()[power - first], unit);
}

void print_tree(const Machine& machine) {
  constexpr const char* kBranches[] = {
      "", "`- ", "   |- ", "   |  `- ", "   |     `- ", "   |        `- ", "   `- ", "      `- ", "         `- "};
  constexpr const char* kAlone[] = {"", "`- ", "   `- ", "      `- ", "         `- ", "            `- "};
  const auto bytes = [](long size) {
    return scaled(static_cast<double>(size), 1024, 0, {"", "Ki", "Mi", "Gi", "Ti"}, "B");
  };
  const auto rate = [](double value, const char* unit) { return scaled(value, 1000, 2, {"M", "G", "T", "P"}, unit); };
  const auto time = [](double seconds) { return scaled(seconds, 1000, -3, {"n", "u", "m"}, "s"); };
  fmt::print("{}: {} processor(s) at {}; {} from core to core\n", machine.name.empty() ? "unnamed" : machine.name,
             machine.processors, rate(machine.hertz, "Hz"), time(machine.hand_over));
  const bool has_device = machine[Level::kDevice].count > 0;
  constexpr std::string_view kRow = "{:<22}{:>6}{:>11}{:>10}{:>10}{:>12}{:>12}\n";
  fmt::print(kRow, "level", "count", "capacity", "width", "latency", "bandwidth", "arithmetic");
  for (std::size_t k = 0; k < (has_device ? std::size(kBranches) : std::size(kAlone)); ++k) {
    const Units& units = machine.levels[k];
    fmt::print(kRow, fmt::format("{}{}", has_device ? kBranches[k] : kAlone[k], kLevelNames[k]), units.count,
               bytes(units.capacity), bytes(units.width), time(units.latency), rate(units.bandwidth, "B/s"),
               rate(units.flops, "F/s"));
  }
}

nlohmann::ordered_json json_of(const Machine& machine) {
  nlohmann::ordered_json all = {{"name", machine.name},
                                {"processors", machine.processors},
                                {"hertz", machine.hertz},
                                {"hand_over", machine.hand_over}};
  for (std::size_t k = 0; k < kLevelNames.size(); ++k) {
    const Units& units = machine.levels[k];
    all[std::string(kLevelNames[k])] = {{"count", units.count},         {"capacity", units.capacity},
                                        {"width", units.width},         {"latency", units.latency},
                                        {"bandwidth", units.bandwidth}, {"flops", units.flops}};
  }
  return all;
}

// A five-point Gauss-Seidel sweep of doubles.
std::pair<Plan, double> plan_example(const Machine& machine, long rows, long columns) {
  const Plan plan = make_plan({.extent = {rows, columns},
                               .tile_skew = 1,
                               .row_skew = 1,
                               .cost = 12,
                               .latency = 14,
                               .lane_rows = SWELL_STRIP_ROWS(8),
                               .step_bytes = SWELL_LINE_LENGTH(1),
                               .vector_bytes = machine.vector_bytes()},
                              machine);
  return {plan, simulate_efficiency(plan, machine.processors, machine.hand_over_cycles() / plan.cell_cycles)};
}

void report(const Options& options, const Machine& machine) {
  nlohmann::ordered_json json = json_of(machine);
  if (!options.json) print_tree(machine);
  if (!options.grid.empty()) {
    const auto [plan, efficiency] = plan_example(machine, options.grid[0], options.grid[1]);
    json["plan"] = to_string(plan), json["efficiency"] = efficiency;
    if (!options.json)
      fmt::print("\n{}\nsimulated efficiency on all processors: {:.0f}%\n", to_string(plan), 100 * efficiency);
  }
  if (options.json) fmt::print("{}\n", json.dump(-1, ' ', false, nlohmann::json::error_handler_t::replace));
}

app::ExitStatus run(const Options& options, const Communicator& ranks) {
  Machine machine;
  std::optional<io::OutputFile> file;
  app::on_root(ranks, [&] {
    if (!options.output.empty()) file.emplace(options.output);
    if (!options.input.empty()) return void(machine = load_machine(options.input));
    if (ranks.ranks_on_node() > 1) fmt::print(stderr, "swell: warning: other ranks on this node disturb the rates\n");
    machine = survey_node(!options.is_quick);
    add_devices(machine, !options.is_quick);
  });
  if (options.input.empty()) add_cluster(machine, ranks);
  app::on_root(ranks, [&] {
    if (options.input.empty()) {
      machine[Level::kCluster].flops = machine[Level::kNode].flops * static_cast<double>(machine[Level::kNode].count);
      if (options.is_quick) fmt::print(stderr, "swell: the clock and all latencies are assumed\n");
      if (ranks.size() == 1)
        fmt::print(stderr, "swell: the cluster's rates are assumed; under mpirun they are measured\n");
    }
    report(options, machine);
    if (file) file->write(to_toml(machine)), file->commit();
  });
  return app::kDone;
}

}  // namespace

app::Action describe_command(CLI::App& command) {
  const auto options = std::make_shared<Options>();
  command.description("Measures this machine, or reads a saved one, and prints its levels.");
  command.footer("Example:\n  swell machine -o machine.toml\n  SWELL_MACHINE=machine.toml ./solver");
  CLI::Option* const input = command.add_option("file", options->input, "A saved machine, in place of this one");
  command.add_option("-o,--output", options->output, "Saves the machine as TOML");
  command.add_flag("--quick", options->is_quick, "Measures nothing, and assumes the few rates that the planner needs")
      ->excludes(input);
  command.add_option("--plan", options->grid, "Also plans a five-point sweep of so many rows and columns for it")
      ->expected(2)
      ->allow_extra_args(false)
      ->check(CLI::Range(1, 1'000'000));
  command.add_flag("--json", options->json, "Prints the result as JSON");
  return [options](const Communicator& ranks) { return run(*options, ranks); };
}

}  // namespace swell::survey
