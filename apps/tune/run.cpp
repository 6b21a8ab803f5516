#include "tune/run.hpp"

#include <fcntl.h>
#include <fmt/format.h>
#include <spawn.h>
#include <sys/wait.h>
#include <unistd.h>

#include <boost/algorithm/string/replace.hpp>
#include <cstring>
#include <fstream>
#include <iterator>

#include "common/stopwatch.hpp"
#include "swell/io/error.hpp"
#include "swell/io/output_file.hpp"

namespace swell::tune {
namespace {

using Variables = std::map<std::string, std::string>;

Variables environment() {
  Variables all;
  for (char** entry = environ; *entry; ++entry) {
    if (const char* const equals = std::strchr(*entry, '='))
      all.emplace(std::string(*entry, equals - *entry), equals + 1);
  }
  return all;
}

// LD_PRELOAD cannot hold a path with a space, so the folder goes on the search path.
void add_sampler(Variables& variables) {
  const auto folder = std::filesystem::canonical("/proc/self/exe").parent_path().parent_path() / "libexec/swell";
  if (!exists(folder / "libswell-sampler.so")) return;
  for (const auto& [name, value] : Variables{{"LD_LIBRARY_PATH", folder}, {"LD_PRELOAD", "libswell-sampler.so"}})
    variables[name].append(variables[name].empty() ? "" : ":").append(value);
}

std::vector<char*> pointers_to(std::vector<std::string>& words) {
  std::vector<char*> pointers(words.size() + 1);
  std::ranges::transform(words, pointers.begin(), [](std::string& word) { return word.data(); });
  return pointers;
}

void execute(Command command, const Variables& variables, const std::filesystem::path& log) {
  std::vector<std::string> entries;
  for (const auto& [name, value] : variables) entries.push_back(fmt::format("{}={}", name, value));
  posix_spawn_file_actions_t streams;
  posix_spawn_file_actions_init(&streams);
  posix_spawn_file_actions_addopen(&streams, STDIN_FILENO, "/dev/null", O_RDONLY, 0);
  posix_spawn_file_actions_addopen(&streams, STDOUT_FILENO, "/dev/null", O_WRONLY, 0);
  posix_spawn_file_actions_addopen(&streams, STDERR_FILENO, log.c_str(), O_WRONLY, 0);
  pid_t child = 0;
  const int error = posix_spawnp(&child, command[0].c_str(), &streams, nullptr, pointers_to(command).data(),
                                 pointers_to(entries).data());
  posix_spawn_file_actions_destroy(&streams);
  if (error != 0) throw io::InputError(command[0], 0, fmt::format("cannot run: {}", std::strerror(error)));
  int status = 0;
  if (waitpid(child, &status, 0) == child && status == 0) return;
  constexpr long kTail = 2000;
  std::ifstream said(log);
  said.seekg(std::max(static_cast<long>(file_size(log)) - kTail, 0L));
  throw std::runtime_error(fmt::format(
      "`{}` {} {}\n{}", fmt::join(command, " "), WIFEXITED(status) ? "ended with status" : "was ended by signal",
      WIFEXITED(status) ? WEXITSTATUS(status) : WTERMSIG(status), std::string(std::istreambuf_iterator(said), {})));
}

// Launchers and shells are sampled too, so the busiest process of a rank stands for it.
std::vector<std::vector<double>> read_samples(const std::filesystem::path& path) {
  std::map<long, std::vector<double>> by_rank;
  std::ifstream file(path);
  for (std::string line; std::getline(file, line);) {
    std::istringstream words(line);
    long rank = 0;
    words >> rank;
    std::vector<double> threads;
    for (double milliseconds = 0; words >> milliseconds;) threads.push_back(milliseconds / 1e3);
    std::ranges::sort(threads, std::greater());
    by_rank[rank] = std::max(by_rank[rank], threads);
  }
  if (by_rank.size() > 1) by_rank.erase(-1);
  std::vector<std::vector<double>> work;
  work.reserve(by_rank.size());
  for (const auto& [rank, threads] : by_rank) work.push_back(threads);
  return work;
}

}  // namespace

const timeline::Summary* Run::find(const std::string& name) const {
  const auto found = std::ranges::find(sweeps, name, &timeline::Summary::name);
  return found == sweeps.end() ? nullptr : &*found;
}

Command command_for(Command command, const Setting& setting) {
  for (std::string& word : command) {
    boost::replace_all(word, "{ranks}", std::to_string(setting.ranks));
    boost::replace_all(word, "{threads}", std::to_string(setting.threads));
  }
  return command;
}

Run run_once(const Command& command, const Setting& setting, const std::filesystem::path& output) {
  // None is committed, so each goes when its object does.
  const std::filesystem::path place = absolute(output);
  io::OutputFile mapping(place), events(place), samples(place), log(place);
  mapping.write(to_toml(setting.mapping));
  Variables variables = environment();
  variables["SWELL_MAPPING"] = mapping.temporary(), variables["SWELL_TRACE"] = events.temporary();
  variables["SWELL_SAMPLES"] = samples.temporary(), variables["OMP_NUM_THREADS"] = std::to_string(setting.threads);
  add_sampler(variables);

  Run run;
  const Counters counters;
  const app::Stopwatch stopwatch;
  execute(command_for(command, setting), variables, log.temporary());
  run.seconds = stopwatch.seconds();
  run.setting = setting, run.counts = counters.read(), run.work = read_samples(samples.temporary());
  if (file_size(events.temporary()) == 0) return run;
  run.timeline = std::make_shared<timeline::Timeline>(timeline::read_timeline(events.temporary()));
  run.sweeps = summarise(*run.timeline);
  return run;
}

}  // namespace swell::tune
