#include "driver/driver.hpp"

#include <algorithm>

#include "driver/commands.hpp"
#include "driver/device.hpp"
#include "driver/emit.hpp"
#include "driver/errors.hpp"
#include "driver/files.hpp"
#include "driver/host.hpp"
#include "driver/link_scan.hpp"
#include "driver/response_file.hpp"
#include "driver/translate.hpp"

namespace swell::driver {
namespace {

/// Whether the host will only answer a question, or refuse the command: standard input with no -x, or one -o for
/// several outputs.
bool builds_nothing(const CommandLine& line) {
  const auto lacks_language = [](const Argument& a) {
    return is_source(a) && a.value == "-" && a.forced_language.empty();
  };
  if (line.stage != Stage::preprocess && std::ranges::any_of(line.arguments, lacks_language)) return true;
  const bool output_per_source = line.stage != Stage::link && line.stage != Stage::check_syntax;
  return line.stage == Stage::query ||
         (output_per_source && has_flag(line, "-o") && std::ranges::count_if(line.arguments, is_source) > 1);
}

/// The host checks this too, but cannot once it sees a temporary file in the source's place.
void check_output_spares_sources(const CommandLine& line) {
  const std::string output = output_of(line);
  for (const Argument& argument : line.arguments) {
    if (is_source(argument) && same_file(argument.value, output)) {
      throw UsageError("input file '" + argument.value + "' is the same as the output file");
    }
  }
}

std::vector<Unit> prepare_units(Job& job) {
  check_emit_paths(job.line);
  std::vector<Unit> units;
  for (const Argument& argument : job.line.arguments) {
    if (!is_source(argument)) continue;
    const Unit& unit = units.emplace_back(prepare_unit(job, argument));
    if (is_emitted(job.line, argument) && unit.treatment != Treatment::rejected) {
      defer_interrupts();
      tell_user(emit(job.line, unit));
    }
  }
  return units;
}

int write_dependencies(Job& job, const Unit& unit) {
  const auto arguments = dependency_arguments(job.line, unit, job.tools);
  if (!arguments) return 0;
  // Notes and the output of -v would otherwise appear twice.
  const std::string errors = job.scratch.path_for("errors");
  const int status = run_host(job, *arguments, {unit.stdin_copy, errors});
  if (status != 0) tell_user(read_file(errors).value_or(""));
  return status;
}

int compile(Job& job, Unit& unit) {
  if (unit.treatment == Treatment::rejected) return 1;
  if (job.line.stage == Stage::link && unit.source.language != Language::header) {
    unit.object = job.scratch.path_for(stem_of(unit.source.value) + ".o");
  }
  int status = write_dependencies(job, unit);
  if (status == 0) status = run_host(job, compile_arguments(job.line, unit, job.tools), {unit.stdin_copy});
  if (status == 0) status = add_kernels(job, unit);
  if (status == 0 && !has_flag(job.line, "-w")) tell_user(unit.warning);
  return status;
}

bool has_something_to_link(const CommandLine& line) {
  return line.stage == Stage::link && std::ranges::any_of(line.arguments, [](const Argument& argument) {
           return argument.name == "-l" || argument.name == "-Wl," ||
                  (argument.role == Role::input && argument.language != Language::header);
         });
}

int build(Job& job) {
  const CommandLine& line = job.line;
  if (builds_nothing(line)) return finish_with_host(job, line.host_words);

  std::vector<Unit> units = prepare_units(job);
  const bool links = has_something_to_link(line);
  const bool with_runtime = std::ranges::any_of(units, needs_runtime) || (links && link_inputs_may_need_runtime(line));
  const auto is_untouched = [](const Unit& unit) { return unit.treatment == Treatment::untouched; };
  if (!with_runtime && std::ranges::all_of(units, is_untouched)) {
    const auto piped = std::ranges::find_if(units, [](const Unit& unit) { return !unit.stdin_copy.empty(); });
    return finish_with_host(job, line.host_words, {piped == units.end() ? "" : piped->stdin_copy});
  }

  // One source at a time, because -fopenmp must reach only those that need it. Like the host, go on after a failure.
  check_output_spares_sources(line);
  int status = 0;
  for (Unit& unit : units) {
    // A header among the inputs of a link (make's $^) adds nothing to the program.
    if (links && unit.source.language == Language::header) continue;
    status = std::max(status, compile(job, unit));
  }
  if (status != 0 || !links) return status;
  return finish_with_host(job, link_arguments(line, units, job.tools, with_runtime));
}

/// Other inputs are passed over, so that a build's own command can be given as it is.
int suggest(Job& job) {
  if (job.line.options.emit) throw UsageError("--swell-suggest generates no source for --swell-emit to write");
  std::vector<Argument> sources = job.line.arguments;
  std::erase_if(sources, [](const Argument& argument) { return !is_translatable(argument.language); });
  if (sources.empty()) throw UsageError("--swell-suggest needs a C or C++ source");
  int status = 0;
  for (const Argument& source : sources) {
    if (!suggest_directives(job, source)) status = 1;
  }
  return status;
}

int answer_or_build(const Words& words, Wrapper wrapper) {
  Words all = expand_response_files(words);
  if (std::ranges::count(all, "--swell-target=openacc") > 0) all.emplace_back("-fopenacc");
  CommandLine line = parse_command_line(all, wrapper);
  if (line.options.help || line.options.version) {
    const std::string_view text = line.options.help ? help_text() : "Swell " SWELL_VERSION "\n";
    std::fwrite(text.data(), 1, text.size(), stdout);
    return 0;
  }
  if (all == Words{"--help"}) {
    std::puts(std::string(help_text()).append("\nThe host compiler's own help:").c_str());
    std::fflush(stdout);
  }
  Toolchain tools = find_toolchain(wrapper, line.options.host);
  Job job{std::move(line), std::move(tools)};
  const int status = job.line.options.suggest ? suggest(job) : build(job);
  throw_if_interrupted();
  return status;
}

}  // namespace

int driver_main(Wrapper wrapper, int argc, char** argv) {
  const auto fail = [&](const std::exception& error, int status) {
    tell_user(std::string(wrapper == Wrapper::cc ? "swellcc" : "swellc++") + ": error: " + error.what() + '\n');
    return status;
  };
  try {
    return answer_or_build(Words(argv + std::min(argc, 1), argv + argc), wrapper);
  } catch (const Killed& killed) {
    die_of(killed.signal);
  } catch (const UsageError& error) {
    return fail(error, 2);
  } catch (const std::exception& error) {
    return fail(error, 1);
  }
}

}  // namespace swell::driver
