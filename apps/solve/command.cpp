#include "solve/command.hpp"

#include <nlohmann/json.hpp>

#include <fmt/core.h>
#include "common/stopwatch.hpp"
#include "io/matrix_market.hpp"
#include "solve/input.hpp"
#include "solve/methods.hpp"
#include "swell/io/error.hpp"

namespace swell::solve {
namespace {

// In the order of Method, and of Factors.
const std::vector<std::string> kMethods = {"lower", "upper", "gs", "sgs", "sor", "cg", "gmres"},
                               kFactors = {"sgs", "ic0", "ilu0", "none"};

struct Options {
  std::string matrix, rhs, output, method, precondition = "none";
  Settings settings;
  bool json = false;
};

Settings settings_of(const Options& options, const CLI::App& command) {
  Settings settings = options.settings;
  settings.method = static_cast<Method>(std::ranges::find(kMethods, options.method) - kMethods.begin());
  if (options.precondition != "none")
    settings.factors = static_cast<Factors>(std::ranges::find(kFactors, options.precondition) - kFactors.begin());
  if (settings.factors && settings.method < Method::kConjugateGradients)
    throw io::InputError("--precond is for cg and gmres");
  if (command.count("--omega") > 0 && settings.method != Method::kOverRelaxation)
    throw io::InputError("--omega is for sor");
  if (!(settings.omega > 0 && settings.omega < 2)) throw io::InputError("--omega must lie between 0 and 2");
  if (!(settings.tolerance > 0 && settings.tolerance < 1)) throw io::InputError("--tol must lie between 0 and 1");
  return settings;
}

void print_outcome(const Options& options, const app::Matrix& matrix, double read_seconds, const Outcome& outcome) {
  const std::size_t rows = matrix.starts.size() - 1;
  if (!options.json) {
    return fmt::print(
        "rows: {}\nentries: {}\niterations: {}\nresidual: {:.3e}\nread time: {:.6f} s\nanalysis time: {:.6f} s\nsolve "
        "time: {:.6f} s\n",
        rows, matrix.values.size(), outcome.iterations, outcome.residual, read_seconds, outcome.analysis_seconds,
        outcome.solve_seconds);
  }
  const nlohmann::ordered_json result = {{"rows", rows},
                                         {"entries", matrix.values.size()},
                                         {"method", options.method},
                                         {"precond", options.precondition},
                                         {"converged", outcome.failure.empty()},
                                         {"iterations", outcome.iterations},
                                         {"residual", outcome.residual},
                                         {"read_seconds", read_seconds},
                                         {"analysis_seconds", outcome.analysis_seconds},
                                         {"solve_seconds", outcome.solve_seconds}};
  fmt::print("{}\n", result.dump());
}

void run(const Options& options, const Settings& settings) {
  if (!options.output.empty()) const io::OutputFile trial(options.output);
  const app::Stopwatch reading;
  const app::Matrix matrix = read_matrix(options.matrix, settings.method == Method::kLower   ? Rows::kLower
                                                         : settings.method == Method::kUpper ? Rows::kUpper
                                                                                             : Rows::kForward);
  const long rows = std::ssize(matrix.starts) - 1;
  const app::Vector b = options.rhs.empty() ? app::Vector(rows) : read_vector(options.rhs, rows), x(rows);
  if (options.rhs.empty()) std::ranges::fill(b, 1.0);
  const double read_seconds = reading.seconds();

  Outcome outcome;
  try {
    outcome = run_method(matrix.csr(), settings, b, x);
  } catch (const BadPivot& pivot) {
    throw io::InputError(options.matrix, 0, fmt::format("row {} {}", pivot.row + 1, pivot.cause));
  }
  if (outcome.shift > 0)
    fmt::print(stderr, "swell: warning: IC(0) broke down until its diagonal was raised by {:g} of itself\n",
               outcome.shift);
  print_outcome(options, matrix, read_seconds, outcome);
  if (!outcome.failure.empty()) {
    throw std::runtime_error(
        fmt::format("{}: {}{}", options.matrix, outcome.failure,
                    settings.method == Method::kConjugateGradients ? "; cg needs a symmetric definite matrix" : ""));
  }
  if (options.output.empty()) return;
  io::OutputFile file(options.output);
  io::write_matrix_market(file, x);
  file.commit();
}

}  // namespace

app::Action describe_command(CLI::App& command) {
  const auto options = std::make_shared<Options>();
  command.description("Solves a sparse linear system from a Matrix Market file.");
  command.footer("Example:\n  swell solve A.mtx --method cg --precond ic0 -o x.mtx");
  command.add_option("matrix", options->matrix, "The matrix, plain or gzipped")->required();
  command.add_option("--rhs", options->rhs, "The right-hand side; all ones by default");
  command.add_option("-o,--output", options->output, "Writes the solution to this file");
  command.add_option("--method", options->method, "lower and upper solve with that triangle of the matrix")
      ->required()
      ->transform(CLI::IsMember(kMethods, CLI::ignore_case));
  command.option_defaults()->always_capture_default();
  command.add_option("--precond", options->precondition, "For cg and gmres")
      ->transform(CLI::IsMember(kFactors, CLI::ignore_case));
  command.add_option("--tol", options->settings.tolerance,
                     "For the length of the residual, over that of the right-hand side");
  command.add_option("--max-iterations", options->settings.most_iterations)->check(CLI::Range(1L, 1'000'000'000L));
  command.add_option("--omega", options->settings.omega, "The factor of sor");
  command.add_option("--restart", options->settings.restart, "The iterations of a cycle of gmres")
      ->check(CLI::Range(1, 2000));
  command.add_flag("--json", options->json, "Prints the results as JSON");
  return [options, &command](const Communicator& ranks) {
    app::as_one_process(ranks, [&] { run(*options, settings_of(*options, command)); });
    return app::kDone;
  };
}

}  // namespace swell::solve
