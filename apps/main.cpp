#include <cstdio>
#include <new>

#include <fmt/core.h>
#include "align/command.hpp"
#include "machine/command.hpp"
#include "minisweep/command.hpp"
#include "solve/command.hpp"
#include "swell/io/error.hpp"
#include "swell/io/output_file.hpp"
#include "trace/command.hpp"
#include "transport/command.hpp"
#include "tune/command.hpp"
#include "wavebench/command.hpp"

namespace {

using namespace swell::app;

struct Outcome {
  ExitStatus status;
  std::string cause = {};  ///< Of an exception.
};

void print_error(const std::string& cause) { std::fprintf(stderr, "swell: error: %s\n", cause.c_str()); }

Outcome attempt(const std::function<ExitStatus()>& work) {
  try {
    return {work()};
  } catch (const swell::io::InputError& error) {
    return {kBadInput, error.what()};
  } catch (const std::bad_alloc&) {
    return {kFailed, "out of memory"};
  } catch (const std::exception& error) {
    return {kFailed, error.what()};
  }
}

ExitStatus run(int argc, char** argv, const swell::Communicator& ranks) {
  CLI::App parser("Applications of Swell's wavefront sweeps.", "swell");
  parser.set_version_flag("--version", "swell " SWELL_VERSION);
  parser.footer("Example:\n  swell solve A.mtx --method cg --precond ic0 -o x.mtx\n  swell solve --help");
  parser.require_subcommand(1);
  Action chosen;
  const auto add = [&](const char* name, Action (*describe)(CLI::App&)) {
    CLI::App* const command = parser.add_subcommand(name);
    command->callback([&chosen, action = describe(*command)] { chosen = action; });
  };
  add("align", swell::align::describe_command);
  add("machine", swell::survey::describe_command);
  add("minisweep", swell::minisweep::describe_command);
  add("solve", swell::solve::describe_command);
  add("trace", swell::timeline::describe_command);
  add("transport", swell::transport::describe_command);
  add("tune", swell::tune::describe_command);
  add("wavebench", swell::wavebench::describe_command);
  ExitStatus status = kDone;
  try {
    parser.parse(argc, argv);
    status = chosen(ranks);
  } catch (const CLI::ParseError& error) {
    if (ranks.rank() == 0) parser.exit(error);
    status = error.get_exit_code() == 0 ? kDone : kBadInput;
  }
  ranks.together([] {
    if (std::fflush(stdout) != 0 || std::ferror(stdout)) throw std::runtime_error("cannot write the standard output");
  });
  return status;
}

// One rank speaks, and all end with its status.
ExitStatus conclude(const Outcome& outcome, const swell::Communicator& ranks) {
  const int speaker = ranks.failed_rank().value_or(0);
  if (!outcome.cause.empty() && ranks.size() > 1 && !ranks.failed_rank()) {
    print_error(fmt::format("rank {}: {}", ranks.rank(), outcome.cause));
    ranks.abort(outcome.status);
  }
  const bool speaks = ranks.rank() == speaker;
  if (speaks && !outcome.cause.empty()) print_error(outcome.cause);
  return static_cast<ExitStatus>(ranks.maximum(speaks ? outcome.status : kDone));
}

}  // namespace

int main(int argc, char** argv) {
  swell::io::remove_temporaries_on_signals();
  const Outcome outcome = attempt([&] {
    const swell::World world;
    return conclude(attempt([&] { return run(argc, argv, world.ranks()); }), world.ranks());
  });
  if (!outcome.cause.empty()) print_error(outcome.cause);
  return outcome.status;
}
