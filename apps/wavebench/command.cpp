#include "wavebench/command.hpp"

#include <cstring>
#include <map>
#include <nlohmann/json.hpp>

#include <fmt/core.h>
#include "common/memory.hpp"
#include "common/stopwatch.hpp"
#include "swell/io/error.hpp"
#include "swell/machine/machine.hpp"
#include "wavebench/kernel.h"

// The linker's names for the ends of a section, which is missing from a build without the compiler.
extern const kernel* const first_kernel[] __asm__("__start_swell_kernels") __attribute__((weak));
extern const kernel* const end_of_kernels[] __asm__("__stop_swell_kernels") __attribute__((weak));

namespace swell::wavebench {
namespace {

// By target.
using Builds = std::map<std::string, const kernel*>;

struct Options {
  std::optional<int> number;
  sizes given{};
  long iterations = 1;
  std::string target;
  bool json = false;
};

std::map<int, Builds> widest_builds() {
  std::map<int, Builds> all;
  for (const kernel* const build : std::span(first_kernel, end_of_kernels)) {
    if (build->vector_bytes > this_machine().vector_bytes()) continue;
    if (build->target == std::string_view("cuda") && device_count() == 0) continue;
    const kernel*& best = all[build->number][build->target];
    if (!best || build->vector_bytes > best->vector_bytes) best = build;
  }
  if (all.empty()) throw std::runtime_error("wavebench was not built, since it needs Swell's compiler");
  return all;
}

// The paper's, unless the user gives one.
std::vector<sizes> sizes_of(const kernel& serial, const Options& options) {
  constexpr long kComponents = 32;
  const sizes &given = options.given, &usual = *serial.paper_sizes;
  if (given.x + given.y + given.z + given.components > 0 || options.number) {
    const auto either = [](long chosen, long otherwise) { return otherwise == 0 || chosen == 0 ? otherwise : chosen; };
    return {{either(given.x, usual.x), either(given.y, usual.y), either(given.z, usual.z),
             either(given.components, usual.components > 0 ? kComponents : 0)}};
  }
  std::vector<sizes> all;
  for (const sizes* next = serial.paper_sizes; next->x > 0; ++next) all.push_back(*next);
  return all;
}

// The best of a few runs, each from the same start.
double time_sweeps(const kernel& build, const sizes& n, long iterations, std::span<std::byte> state) {
  constexpr double kEnoughSeconds = 1;
  double best = HUGE_VAL;
  const app::Stopwatch all;
  for (int turn = 0; turn < 20 && (turn == 0 || all.seconds() < kEnoughSeconds); ++turn) {
    std::ranges::fill(state, std::byte{});
    build.fill(n, state.data());
    const app::Stopwatch watch;
    for (long k = 0; k < iterations; ++k) build.sweep(n, state.data());
    best = std::min(best, watch.seconds());
  }
  return best;
}

nlohmann::ordered_json measure(const Builds& builds, const sizes& n, const Options& options) {
  const kernel& serial = *builds.at("serial");
  app::require_memory(2 * serial.bytes(n));
  const auto size = static_cast<std::size_t>(serial.bytes(n));
  const Buffer expected(static_cast<long>(size)), state(static_cast<long>(size));
  nlohmann::ordered_json result = {{"alg", serial.number}, {"kernel", serial.name}, {"ncell_x", n.x},
                                   {"ncell_y", n.y},       {"ncell_z", n.z},        {"ncomp", n.components}};
  result["seconds"]["serial"] = time_sweeps(serial, n, options.iterations, {expected.data(), size});
  for (const auto& [target, build] : builds) {
    if (build == &serial || (!options.target.empty() && target != options.target)) continue;
    result["seconds"][target] = time_sweeps(*build, n, options.iterations, {state.data(), size});
    if (std::memcmp(state.data(), expected.data(), size) != 0)
      throw std::runtime_error(fmt::format("{} on the {} target differs from its serial build", serial.name, target));
  }
  return result;
}

void print_row(const nlohmann::ordered_json& result, bool is_first) {
  std::string head = fmt::format("{:14}{:20}{:>10}", "kernel", "size", "serial, s"), size;
  for (const char* key : {"ncell_x", "ncell_y", "ncell_z", "ncomp"})
    size += result[key] == 0 ? "" : fmt::format("{}{}", size.empty() ? "" : " x ", result[key].get<long>());
  const double serial = result["seconds"]["serial"];
  std::string row = fmt::format("{:14}{:20}{:10.6f}", result["kernel"].get<std::string>(), size, serial);
  for (const auto& [target, seconds] : result["seconds"].items()) {
    if (target != "serial")
      head += fmt::format("{:>9}", target), row += fmt::format("{:8.2f}x", serial / seconds.get<double>());
  }
  fmt::print("{}{}\n", is_first ? head + '\n' : "", row);
}

void run(Options options) {
  const std::map<int, Builds> all = widest_builds();
  if (options.number && !all.contains(*options.number))
    throw io::InputError(fmt::format("--alg must be from {} to {}", all.begin()->first, all.rbegin()->first));
  if (options.number && options.target.empty()) options.target = "cpu";
  if (!options.target.empty() && !all.begin()->second.contains(options.target))
    throw std::runtime_error("the cuda target needs a GPU, and a build with nvcc");
  nlohmann::ordered_json results = nlohmann::json::array();
  for (const auto& [number, builds] : all) {
    if (number != options.number.value_or(number)) continue;
    for (const sizes& n : sizes_of(*builds.at("serial"), options)) {
      results.push_back(measure(builds, n, options));
      if (!options.json) print_row(results.back(), results.size() == 1);
    }
  }
  if (options.json) return fmt::print("{}\n", results.dump());
  if (options.number) fmt::print("Sweep time: {:f} seconds.\n", results[0]["seconds"][options.target].get<double>());
}

}  // namespace

app::Action describe_command(CLI::App& command) {
  const auto options = std::make_shared<Options>();
  command.description("Times serial C kernels under the directive, and checks each against its serial build.");
  command.footer("Example:\n  swell wavebench --alg 2 --ncell_x 750 --ncell_y 750 --ncomp 32");
  command.add_option("--alg", options->number,
                     "0 radiation transport, 1 local alignment, 2 block Gauss-Seidel; all by default");
  const auto add_count = [&](const char* flag, long& value, const char* meaning) {
    command.add_option(flag, value, meaning)->check(CLI::Range(1, std::numeric_limits<int>::max(), ""));
  };
  add_count("--ncell_x", options->given.x, "Cells along x");
  add_count("--ncell_y", options->given.y, "Cells along y");
  add_count("--ncell_z", options->given.z, "Cells along z");
  add_count("--ncomp", options->given.components, "Components in a cell; 32 by default");
  add_count("--niterations", options->iterations, "Sweeps; 1 by default");
  command.add_option("--target", options->target, "cpu with --alg, and otherwise all that are available")
      ->transform(CLI::IsMember({"serial", "cpu", "openmp", "cuda"}, CLI::ignore_case));
  command.add_flag("--json", options->json, "Prints the results as JSON");
  return [options](const Communicator& ranks) {
    app::as_one_process(ranks, [&] { run(*options); });
    return app::kDone;
  };
}

}  // namespace swell::wavebench
