#include "tune/command.hpp"

#include <fmt/format.h>

#include <nlohmann/json.hpp>

#include "machine/measure.hpp"
#include "swell/io/output_file.hpp"
#include "swell/trace/trace.hpp"
#include "tune/diagnosis.hpp"

namespace swell::tune {
namespace {

struct Options {
  Command command;
  std::string output = "mapping.toml";
  bool json = false;
};

std::string for_shell(const std::string& word) {
  const auto is_plain = [](unsigned char c) {
    return std::isalnum(c) || std::string_view("_-+./:,=@%").find(c) != std::string_view::npos;
  };
  if (!word.empty() && std::ranges::all_of(word, is_plain)) return word;
  std::string text = "'";
  for (const char c : word) c == '\'' ? text += "'\\''" : text += c;
  return text + '\'';
}

std::string launch_line(const Options& options, const Setting& setting) {
  Command words = command_for(options.command, setting);
  std::ranges::transform(words, words.begin(), for_shell);
  return fmt::format("SWELL_MAPPING={} OMP_NUM_THREADS={} {}", for_shell(options.output), setting.threads,
                     fmt::join(words, " "));
}

long ranks_of(const Run& run) { return std::max<long>(run.setting.ranks, std::ssize(run.work)); }

void print_json(const Options& options, const Result& result, const std::vector<Diagnosis>& diagnoses) {
  nlohmann::ordered_json all = {{"ranks", result.tuned.setting.ranks},
                                {"threads", result.tuned.setting.threads},
                                {"runs", result.runs},
                                {"untuned_seconds", seconds_of(result.untuned)},
                                {"seconds", seconds_of(result.tuned)},
                                {"command", launch_line(options, result.tuned.setting)},
                                {"layouts", nlohmann::json::array()},
                                {"sweeps", nlohmann::json::array()}};
  for (const Run& run : result.layouts) {
    all["layouts"].push_back({{"ranks", ranks_of(run)},
                              {"threads", run.setting.threads},
                              {"seconds", seconds_of(run)},
                              {"rank_imbalance", imbalance_of_ranks(run)},
                              {"thread_imbalance", imbalance_of_threads(run)}});
  }
  for (const auto& [sweeps, limit, traffic, with_twice] : diagnoses) {
    all["sweeps"].push_back({{"name", sweeps->name},
                             {"count", sweeps->count},
                             {"seconds", sweeps->seconds},
                             {"strip", sweeps->typical->strip},
                             {"tile", sweeps->typical->tile},
                             {"limit", limit},
                             {"bytes_per_second", traffic},
                             {"with_twice_the_threads", with_twice}});
  }
  if (const auto& counts = result.tuned.counts)
    all["counters"] = {
        {"cycles", counts->cycles}, {"instructions", counts->instructions}, {"cache_misses", counts->cache_misses}};
  fmt::print("{}\n", all.dump(-1, ' ', false, nlohmann::json::error_handler_t::replace));
}

void print_tables(const Options& options, const Result& result, const std::vector<Diagnosis>& diagnoses) {
  constexpr std::string_view kLayout = "{:>5} {:>7} {:>9} {:>18} {:>10}\n",
                             kSweep = "{:<24} {:>9} {:>13} {:>10} {:>7} {:>17}\n";
  const auto time = [](double seconds) { return fmt::format("{:.4f}", seconds); };
  fmt::print(kLayout, "ranks", "threads", "seconds", "imbalance of ranks", "of threads");
  for (const Run& run : result.layouts) {
    const auto share = [&](double value) { return run.work.empty() ? "-" : fmt::format("{:.0f}%", 100 * value); };
    fmt::print(kLayout, ranks_of(run), run.setting.threads, time(seconds_of(run)), share(imbalance_of_ranks(run)),
               share(imbalance_of_threads(run)));
  }
  if (!diagnoses.empty())
    fmt::print("\n"), fmt::print(kSweep, "sweep", "seconds", "strip x tile", "limit", "GB/s", "twice the threads");
  for (const auto& [sweeps, limit, traffic, with_twice] : diagnoses) {
    const timeline::Sweep& sweep = *sweeps->typical;
    fmt::print(kSweep, timeline::printable(sweeps->name), time(sweeps->seconds),
               sweep.form == "graph" ? "-" : fmt::format("{} x {}", sweep.strip, sweep.tile), limit,
               traffic > 0 ? fmt::format("{:.1f}", traffic / 1e9) : "-", fmt::format("{:.2f}x", with_twice));
  }
  const std::optional<Counts>& counts = result.tuned.counts;
  fmt::print("\n{}\n",
             counts
                 ? fmt::format("Counters: {:.2f} instructions a cycle; {:.2f} cache misses in 1000 instructions.",
                               counts->instructions / counts->cycles, 1e3 * counts->cache_misses / counts->instructions)
                 : "This system gives no hardware counters, so the limits come from timings.");
  fmt::print("After {} runs: {} s with the best ranks and threads, and {} s with the tiles too. Run:\n  {}\n",
             result.runs, time(seconds_of(result.untuned)), time(seconds_of(result.tuned)),
             launch_line(options, result.tuned.setting));
}

void tune(const Options& options) {
  io::OutputFile file(options.output);
  const bool varies_ranks = std::ranges::any_of(
      options.command, [](const std::string& word) { return word.find("{ranks}") != std::string::npos; });
  int runs = 0;
  const auto run = [&](const Setting& setting) {
    Run outcome = run_once(options.command, setting, options.output);
    fmt::print(stderr, "swell: run {}: {} rank(s) of {} thread(s): {:.4f} s\n", ++runs, ranks_of(outcome),
               setting.threads, seconds_of(outcome));
    return outcome;
  };
  const Result result = search({run, detected_machine().processors, varies_ranks, this_mapping()});
  const bool has_rates = result.tuned.sweeps.empty() || this_machine()[Level::kNode].bandwidth > 0;
  const std::vector<Diagnosis> diagnoses = diagnose(result, has_rates ? this_machine() : survey::survey_node(true));
  if (varies_ranks) file.write(fmt::format("# For {} rank(s) on a node.\n", result.tuned.setting.ranks));
  file.write(to_toml(result.tuned.setting.mapping)), file.commit();
  options.json ? print_json(options, result, diagnoses) : print_tables(options, result, diagnoses);
}

}  // namespace

app::Action describe_command(CLI::App& command) {
  const auto options = std::make_shared<Options>();
  command.description(
      "Runs a command about twenty times to find its best ranks, threads and tiles, and what limits it.");
  command.footer(
      "Example:\n  swell tune -- ./solver small.in\n  swell tune -- mpirun --bind-to none -n {ranks} ./solver "
      "small.in");
  command.add_option("-o,--output", options->output, "The mapping to write")->capture_default_str();
  command.add_flag("--json", options->json, "Prints the result as JSON");
  // A list of positionals would split the words that look like [a,b].
  command
      .add_option("command", options->command.emplace_back(),
                  "After --, with its arguments. They may hold {ranks} and {threads}")
      ->required();
  command.prefix_command();
  return [options, &command](const Communicator& ranks) {
    const Command rest = command.remaining();
    options->command.insert(options->command.end(), rest.begin() + (!rest.empty() && rest[0] == "--"), rest.end());
    if (trace::is_on) trace::cancel();
    app::as_one_process(ranks, [&] { tune(*options); });
    return app::kDone;
  };
}

}  // namespace swell::tune
