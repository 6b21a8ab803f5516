#include "transport/command.hpp"

#include <fmt/core.h>
#include <unistd.h>

#include <nlohmann/json.hpp>

#include "common/memory.hpp"
#include "io/xdmf.hpp"
#include "swell/io/error.hpp"
#include "swell/mpi/executor.hpp"
#include "transport/grid.hpp"
#include "transport/input.hpp"
#include "transport/mesh_space.hpp"
#include "transport/report.hpp"

namespace swell::transport {
namespace {

struct Options {
  std::string input, output, device;
  bool json = false, verbose = false;
  app::RankOptions ranks;
  CheckpointOptions checkpoints;
};

std::unique_ptr<Discretisation> discretise(const Problem& problem, const std::optional<Cuda>& cuda) {
  return problem.mesh ? discretise_mesh(problem, cuda) : discretise_grid(problem, cuda);
}

// Otherwise the solve would only fail to converge, and take its time over it.
void require_subcritical(const Problem& problem, const std::optional<Cuda>& cuda, const std::string& file) {
  const std::optional<Problem> system = criticality_of(problem);
  if (!system) return;
  const Solution mode = solve(*system, *discretise(*system, cuda), {}, [](const Progress&) {});
  app::on_root(problem.ranks(), [&] {
    if (!mode.failure.empty() || mode.k <= 1 + system->settings.tolerance) return;
    throw std::runtime_error(fmt::format(
        "{}: the system is supercritical, with k = {:.3f}, so a source gives it no steady flux", file, mode.k));
  });
}

void check_outputs(const Options& options) {
  if (options.output.empty()) return;
  io::check_dataset_path(options.output);
  for (const std::string& other : {options.checkpoints.path, options.checkpoints.restart}) {
    using std::filesystem::absolute;
    if (!other.empty() && weakly_canonical(absolute(other)) == weakly_canonical(absolute(options.output)))
      throw io::InputError(other, 0, "the flux and the checkpoint need different files");
  }
}

void print_results(const Options& options, const Problem& problem, const Solution& solution,
                   const nlohmann::ordered_json& summary) {
  fmt::print("{}", options.json ? summary.dump(2) + "\n" : to_text(summary));
  if (!solution.failure.empty()) throw std::runtime_error(options.input + ": " + solution.failure);
  if (solution.noise > 0) {
    fmt::print(stderr,
               "swell: warning: rounding leaves errors of {:.0e} of each group's greatest flux in the least ones\n",
               solution.noise);
  }
  if (solution.negative_share > problem.settings.tolerance) {
    fmt::print(
        stderr,
        "swell: warning: {:.0e} of a group's flux was negative, and was set to zero: the mesh is too coarse there\n",
        solution.negative_share);
  }
}

app::ExitStatus run(const Options& options, const Communicator& ranks) {
  Problem problem = read_problem(options.input, ranks, options.ranks, options.device == "cuda");
  if (problem.settings.is_adjoint) problem = adjoint_of(std::move(problem));
  std::optional<Cuda> cuda;
  ranks.together([&] {
    if (ranks.rank() == 0) check_outputs(options);
    if (options.device == "cuda") cuda = app::require_device(bytes_swept(problem), device_of(ranks));
  });
  require_subcritical(problem, cuda, options.input);
  const std::unique_ptr<Discretisation> space = discretise(problem, cuda);

  const bool is_live = !options.verbose && ranks.rank() == 0 && isatty(STDERR_FILENO);
  const Solution solution = solve(problem, *space, options.checkpoints, [&](const Progress& progress) {
    if (!is_live && !(options.verbose && ranks.rank() == 0)) return;
    const std::string k = problem.settings.is_eigenvalue ? fmt::format("  k {:.7f}", progress.k) : "";
    fmt::print(stderr, "sweep {}  error {:.1e}{}{}", progress.sweeps, progress.error, k, is_live ? "\033[K\r" : "\n");
  });
  if (is_live) fmt::print(stderr, "\033[K");

  const nlohmann::ordered_json summary = summarise(problem, *space, solution);
  app::on_root(ranks, [&] { print_results(options, problem, solution, summary); });
  if (!options.output.empty()) write_flux(options.output, problem, *space, solution);
  return app::kDone;
}

}  // namespace

app::Action describe_command(CLI::App& command) {
  const auto options = std::make_shared<Options>();
  command.description("Solves a multigroup discrete-ordinates transport problem.");
  command.footer("Example:\n  swell transport examples/transport/takeda_rod_in.toml -o flux.h5");
  command.add_option("problem", options->input, "The problem, in TOML")->required();
  command.add_option("-o,--output", options->output, "Writes the flux to this HDF5 file, with an XDMF file beside it");
  app::add_device_option(command, options->device);
  command.add_flag("--json", options->json, "Prints the results as JSON");
  command.add_flag("-v,--verbose", options->verbose, "Prints a line for each sweep on stderr");
  CheckpointOptions& checkpoints = options->checkpoints;
  CLI::Option* const file =
      command.add_option("--checkpoint", checkpoints.path,
                         "Saves the iteration to this file now and then, and resumes from it if it exists");
  command.add_option("--checkpoint-every", checkpoints.seconds, "Seconds between two checkpoints")
      ->check(CLI::Range(0.0, 1e9, "at least 0"))
      ->needs(file)
      ->capture_default_str();
  command.add_option("--restart", checkpoints.restart, "Resumes from this checkpoint, which must exist");
  app::add_rank_options(command, options->ranks);
  return [options](const Communicator& ranks) { return run(*options, ranks); };
}

}  // namespace swell::transport
