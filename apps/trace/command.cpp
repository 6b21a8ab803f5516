#include "trace/command.hpp"

#include <fmt/core.h>

#include <nlohmann/json.hpp>

#include "swell/io/error.hpp"
#include "swell/io/output_file.hpp"
#include "swell/trace/trace.hpp"
#include "trace/picture.hpp"
#include "trace/summary.hpp"

namespace swell::timeline {
namespace {

struct Options {
  std::string input, output, sweep;
  bool json = false;
};

void print_json(const Timeline& timeline, const std::vector<Summary>& summaries) {
  nlohmann::ordered_json all = {{"seconds", timeline.span.value_or(Interval{}).seconds()},
                                {"sweeps", nlohmann::json::array()},
                                {"others", nlohmann::json::array()}};
  for (const Summary& sweeps : summaries) {
    all["sweeps"].push_back({{"name", sweeps.name},
                             {"count", sweeps.count},
                             {"workers", sweeps.workers},
                             {"seconds", sweeps.seconds},
                             {"utilisation", sweeps.utilisation},
                             {"ramp", sweeps.ramp},
                             {"waits", sweeps.waits},
                             {"messages", sweeps.messages},
                             {"critical_path", sweeps.critical_seconds},
                             {"strip", sweeps.typical->strip},
                             {"tile", sweeps.typical->tile}});
  }
  for (const auto& [key, total] : timeline.others)
    all["others"].push_back(
        {{"category", key.first}, {"name", key.second}, {"count", total.count}, {"seconds", total.seconds}});
  fmt::print("{}\n", all.dump());
}

void print_tables(const Timeline& timeline, const std::vector<Summary>& summaries) {
  constexpr std::string_view kRow = "{:<24} {:>6} {:>7} {:>9} {:>11} {:>5} {:>5} {:>8} {:>13}\n";
  const auto share = [](double value) { return fmt::format("{:.0f}%", 100 * value); };
  const auto time = [](double seconds) { return fmt::format("{:.3f}", 1e3 * seconds); };
  fmt::print("{} ms from the first event to the last\n", time(timeline.span.value_or(Interval{}).seconds()));
  if (!summaries.empty())
    fmt::print(kRow, "sweep", "count", "workers", "ms", "utilisation", "ramp", "waits", "messages", "critical path");
  for (const Summary& sweeps : summaries) {
    fmt::print(kRow, printable(sweeps.name), sweeps.count, sweeps.workers, time(sweeps.seconds),
               share(sweeps.utilisation), share(sweeps.ramp), share(sweeps.waits), share(sweeps.messages),
               time(sweeps.critical_seconds));
  }
  if (!timeline.others.empty()) fmt::print("\n{:<10} {:>8} {:>10}  {}\n", "event", "count", "total ms", "name");
  for (const auto& [key, total] : timeline.others)
    fmt::print("{:<10} {:>8} {:>10}  {}\n", printable(key.first), total.count, time(total.seconds),
               printable(key.second));
}

void run(const Options& options) {
  const Timeline timeline = read_timeline(options.input);
  const std::vector<Summary> summaries = summarise(timeline);
  const auto drawn = std::ranges::find_if(summaries, [&](const Summary& sweeps) {
    return sweeps.typical->form != "graph" && (options.sweep.empty() || sweeps.name == options.sweep);
  });
  if (drawn != summaries.end()) {
    const std::filesystem::path path = options.output.empty()
                                           ? std::filesystem::path(options.input).replace_extension("front.svg")
                                           : std::filesystem::path(options.output);
    std::error_code ignored;
    if (equivalent(path, options.input, ignored)) throw io::InputError(path, 0, "cannot write: it is the input");
    io::OutputFile file(path);
    file.write(picture_of(timeline, *drawn->typical)), file.commit();
    fmt::print(stderr, "swell: wrote {}\n", path.string());
  } else if (!options.output.empty() || !options.sweep.empty()) {
    throw io::InputError(
        options.input, 0,
        options.sweep.empty() ? "no sweep on the CPU has a grid to draw" : "no sweep of that name has a grid to draw");
  }
  options.json ? print_json(timeline, summaries) : print_tables(timeline, summaries);
}

}  // namespace

app::Action describe_command(CLI::App& command) {
  const auto options = std::make_shared<Options>();
  command.description("Says where the time of a timeline went, and draws the front of its longest sweep.");
  command.footer("Example:\n  SWELL_TRACE=run.json ./solver\n  swell trace run.json");
  command.add_option("file", options->input, "What SWELL_TRACE has written")->required();
  command.add_option("-o,--output", options->output, "The picture, as SVG; by default run.front.svg for run.json");
  command.add_option("--sweep", options->sweep, "The name of the sweep to draw");
  command.add_flag("--json", options->json, "Prints the result as JSON");
  return [options](const Communicator& ranks) {
    if (trace::is_on) trace::cancel();  // It may name the very file.
    app::as_one_process(ranks, [&] { run(*options); });
    return app::kDone;
  };
}

}  // namespace swell::timeline
