#include "minisweep/command.hpp"

#include <fmt/core.h>

#include <memory>
#include <nlohmann/json.hpp>

#include "common/memory.hpp"
#include "common/stopwatch.hpp"
#include "minisweep/sweep.hpp"
#include "swell/io/error.hpp"
#include "swell/mpi/executor.hpp"

namespace swell::minisweep {
namespace {

struct Options {
  Sizes sizes;
  int iterations = 1, devices = 1;
  std::string state = "standard", device;
  bool uses_device = false, json = false;
  app::RankOptions ranks;

  [[nodiscard]] bool is_on_device() const { return uses_device || device == "cuda"; }
};

std::vector<app::Placement> places_for(const Options& options, const Communicator& ranks, double bytes) {
  if (!options.is_on_device() && options.devices > 1) throw io::InputError("--devices needs --device cuda");
  if (ranks.size() > 1 && options.devices > 1)
    throw io::InputError("--devices is for one process: a rank has one device");
  std::vector<app::Placement> places(options.is_on_device() ? 0 : 1);
  for (int k = 0; k < options.devices && options.is_on_device(); ++k) {
    const Cuda cuda{.device = device_of(ranks).device + k, .part = k, .parts = options.devices};
    places.emplace_back(app::require_device(bytes / options.devices, cuda));
  }
  return places;
}

app::ExitStatus run(const Options& options, const Communicator& ranks) {
  const bool is_rough = options.state == "rough";
  std::optional<Problem> made;
  std::vector<app::Placement> places;
  Array<double> p, q;
  std::vector<std::array<Fields, 2>> fields;
  ranks.together([&] {
    const Sharing sharing(options.sizes, ranks, options.ranks, options.is_on_device());
    app::require_memory(bytes_needed(options.sizes, sharing), ranks.ranks_on_node());
    if (is_rough && options.iterations != 1) throw io::InputError("--state rough is defined for one iteration");
    places = places_for(options, ranks, bytes_needed(options.sizes, sharing));
    made.emplace(options.sizes, sharing);
    p = made->initial_state(is_rough ? Start::kRough : Start::kStandard), q = made->empty_state();
    for (app::Placement& place : places)
      fields.push_back({place_fields(place, *made, p, q), place_fields(place, *made, q, p)});
  });
  const Problem& problem = *made;

  const app::Stopwatch stopwatch;
  for (int k = 0; k < options.iterations; ++k) {
    for (std::size_t part = 0; part < places.size(); ++part) sweep_state(places[part], problem, fields[part][k % 2]);
  }
  for (const app::Placement& place : places) place.wait();
  const double seconds = ranks.maximum(stopwatch.seconds());

  for (app::Placement& place : places) place.fetch(place.part_of(p)), place.fetch(place.part_of(q));
  const Norms norms = norms_of(problem, p, q);
  const double rate = seconds > 0 ? options.iterations * flops_of_sweep(options.sizes) / seconds / 1e9 : 0;
  const std::string_view verdict = is_rough ? "DONE" : norms.difference == 0 ? "PASS" : "FAIL";
  if (options.json && ranks.rank() == 0) {
    const nlohmann::ordered_json result = {{"normsq", norms.squared},
                                           {"diff", norms.difference},
                                           {"result", verdict},
                                           {"seconds", seconds},
                                           {"gflops", rate}};
    fmt::print("{}\n", result.dump());
  } else if (ranks.rank() == 0) {
    fmt::print("Normsq result: {:.8e}  diff: {:.3e}  {}  time: {:.3f}  GF/s: {:.3f}\n", norms.squared, norms.difference,
               verdict, seconds, rate);
  }
  return verdict == "FAIL" ? app::kFailed : app::kDone;
}

}  // namespace

app::Action describe_command(CLI::App& command) {
  const auto options = std::make_shared<Options>();
  command.description("Runs the problem of Minisweep, a proxy for radiation transport, and prints its result line.");
  command.footer("Example:\n  swell minisweep --ncell_x 32 --ncell_y 32 --ncell_z 32 --ne 64 --na 32");
  command.option_defaults()->always_capture_default();
  const auto positive = CLI::Range(1, std::numeric_limits<int>::max(), "at least 1");
  Sizes& sizes = options->sizes;
  command.add_option("--ncell_x", sizes.x, "Cells along x")->check(positive);
  command.add_option("--ncell_y", sizes.y, "Cells along y")->check(positive);
  command.add_option("--ncell_z", sizes.z, "Cells along z")->check(positive);
  command.add_option("--ne", sizes.energies, "Energy groups")->check(positive);
  command.add_option("--na", sizes.angles, "Angles in an octant")->check(positive);
  command.add_option("--nm", sizes.moments, "Moments")->check(positive);
  command.add_option("--niterations", options->iterations, "Sweeps")
      ->check(CLI::Range(0, std::numeric_limits<int>::max(), "at least 0"));
  command.add_option("--state", options->state, "The input: standard for timing, rough for testing")
      ->check(CLI::IsMember({"standard", "rough"}));
  command.add_flag("--json", options->json, "Prints the result as JSON");
  command.add_option("--is_using_device", options->uses_device, "1 is the same as --device cuda");
  app::add_device_option(command, options->device);
  command.add_option("--devices", options->devices, "GPUs that share the groups")->check(positive);
  app::add_rank_options(command, options->ranks);

  const char* const ignored = "Accepted for the original's scripts, and ignored";
  for (const char* flag : {"--nthread_octant", "--nthread_e", "--nthread_y", "--nthread_z", "--nsemiblock",
                           "--ncell_x_per_subblock", "--ncell_y_per_subblock", "--ncell_z_per_subblock"}) {
    command.add_option(flag)->expected(1)->check(CLI::TypeValidator<unsigned>())->group(ignored);
  }
  return [options](const Communicator& ranks) { return run(*options, ranks); };
}

}  // namespace swell::minisweep
