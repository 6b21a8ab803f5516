#include "tune/run.hpp"

#include <fcntl.h>
#include <fmt/format.h>
#include <spawn.h>
#include <sys/wait.h>
#include <unistd.h>

#include <atomic>
#include <boost/algorithm/string/replace.hpp>
#include <csignal>
#include <cstring>
#include <fstream>
#include <iterator>

#include "common/stopwatch.hpp"
#include "swell/io/error.hpp"
#include "swell/io/output_file.hpp"

namespace swell::tune {
namespace {

using Variables = std::map<std::string, std::string>;

// These order nothing.
std::atomic<pid_t> running_child{0};
std::atomic<int> received_signal{0};

// A folder for one run. While it is there, a signal that would end this process goes to the command first.
class RunFolder {
 public:
  explicit RunFolder(const std::filesystem::path& beside)
      : path_(absolute(beside).parent_path() / ".swell-tune-XXXXXX") {
    for (auto& [signal, handler] : handlers_) {
      if (handler = std::signal(signal, pass_on); handler == SIG_IGN) std::signal(signal, SIG_IGN);
    }
    if (!mkdtemp(path_.data())) throw io::InputError(path_, 0, fmt::format("cannot write: {}", std::strerror(errno)));
  }
  ~RunFolder() {
    std::error_code ignored;
    std::filesystem::remove_all(path_, ignored);
    for (const auto& [signal, handler] : handlers_) std::signal(signal, handler);
    if (received_signal != 0) std::raise(received_signal);
  }

  std::filesystem::path operator/(const char* name) const { return std::filesystem::path(path_) / name; }

 private:
  static void pass_on(int signal) {
    received_signal = signal;
    if (const pid_t child = running_child) kill(child, signal);
  }

  std::string path_;
  std::map<int, void (*)(int)> handlers_ = {{SIGHUP, nullptr}, {SIGINT, nullptr}, {SIGTERM, nullptr}};
};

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
  for (const auto& [name, value] : Variables{{"LD_LIBRARY_PATH", folder},
                                             {"LD_PRELOAD", "libswell-sampler.so"},
                                             {"ASAN_OPTIONS", "verify_asan_link_order=0"}})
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
  posix_spawn_file_actions_addopen(&streams, STDERR_FILENO, log.c_str(), O_WRONLY | O_CREAT, 0600);
  pid_t child = 0;
  const int error = posix_spawnp(&child, command[0].c_str(), &streams, nullptr, pointers_to(command).data(),
                                 pointers_to(entries).data());
  posix_spawn_file_actions_destroy(&streams);
  if (error != 0) throw io::InputError(command[0], 0, fmt::format("cannot run: {}", std::strerror(error)));
  int status = 0;
  running_child = child;
  const bool has_ended = waitpid(child, &status, 0) == child;
  running_child = 0;
  if (has_ended && status == 0) return;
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

void read_timelines(const std::filesystem::path& folder, Run& run) {
  const auto all = std::make_shared<timeline::Timeline>();
  std::map<long, double> of_rank;
  for (const std::filesystem::directory_entry& file : std::filesystem::directory_iterator(folder)) {
    if (file.path().extension() != ".json") continue;
    timeline::Timeline events = timeline::read_timeline(file.path());
    if (events.sweeps.empty()) continue;
    run.sweep_seconds = std::max(run.sweep_seconds, of_rank[events.sweeps[0].caller.rank] += events.span->seconds());
    std::ranges::move(events.sweeps, std::back_inserter(all->sweeps));
  }
  run.timeline = all, run.sweeps = summarise(*all);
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
  const RunFolder folder(output);
  io::OutputFile mapping(folder / "mapping");
  mapping.write(to_toml(setting.mapping)), mapping.commit();
  create_directory(folder / "events");
  Variables variables = environment();
  variables["SWELL_MAPPING"] = folder / "mapping", variables["SWELL_TRACE"] = folder / "events";
  variables["SWELL_SAMPLES"] = folder / "samples", variables["OMP_NUM_THREADS"] = std::to_string(setting.threads);
  add_sampler(variables);

  Run run;
  const Counters counters;
  const app::Stopwatch stopwatch;
  execute(command_for(command, setting), variables, folder / "log");
  run.seconds = stopwatch.seconds();
  run.setting = setting, run.counts = counters.read(), run.work = read_samples(folder / "samples");
  read_timelines(folder / "events", run);
  return run;
}

}  // namespace swell::tune
