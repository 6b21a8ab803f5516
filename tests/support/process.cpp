#include "support/process.hpp"

#include <sys/wait.h>
#include <unistd.h>

#include <cerrno>
#include <csignal>
#include <cstdlib>
#include <system_error>

namespace swell::test {
namespace {

std::FILE* file_holding(const std::string& text) {
  std::FILE* file = std::tmpfile();
  if (file == nullptr) throw std::system_error(errno, std::generic_category(), "tmpfile");
  std::fwrite(text.data(), 1, text.size(), file);
  std::fflush(file);
  lseek(fileno(file), 0, SEEK_SET);
  return file;
}

std::string contents(std::FILE* file) {
  std::string text(lseek(fileno(file), 0, SEEK_END), '\0');
  if (pread(fileno(file), text.data(), text.size(), 0) < 0) text.clear();
  return text;
}

[[noreturn]] void become(Command command, const RunOptions& options) {
  // A shell starts its background jobs with SIGINT ignored, and the child would inherit that.
  std::signal(SIGINT, SIG_DFL);
  for (const auto& [name, value] : options.environment) setenv(name.c_str(), value.c_str(), 1);
  std::vector<char*> argv(command.size() + 1);
  for (std::size_t i = 0; i < command.size(); ++i) argv[i] = command[i].data();
  if (options.folder.empty() || chdir(options.folder.c_str()) == 0) execvp(argv[0], argv.data());
  std::perror(argv[0]);
  _exit(127);
}

}  // namespace

std::ostream& operator<<(std::ostream& stream, const Result& result) {
  return stream << "status " << result.status << ", signal " << result.signal << "\nstdout:\n"
                << result.out << "\nstderr:\n"
                << result.err;
}

Process::Process(const Command& command, const RunOptions& options) : out_(file_holding("")), err_(file_holding("")) {
  const File input(file_holding(options.input));
  id_ = fork();
  if (id_ < 0) throw std::system_error(errno, std::generic_category(), "fork");
  if (id_ != 0) return;
  dup2(fileno(input.get()), STDIN_FILENO);
  dup2(fileno(out_.get()), STDOUT_FILENO);
  dup2(fileno(err_.get()), STDERR_FILENO);
  become(command, options);
}

Process::~Process() {
  if (id_ == 0) return;
  send(SIGKILL);
  waitpid(id_, nullptr, 0);
}

void Process::send(int signal) const {
  if (id_ != 0) kill(id_, signal);
}

Result Process::wait() {
  int status = 0;
  while (waitpid(id_, &status, 0) < 0) {
    if (errno != EINTR) throw std::system_error(errno, std::generic_category(), "waitpid");
  }
  id_ = 0;
  return {WIFEXITED(status) ? WEXITSTATUS(status) : -1, WIFSIGNALED(status) ? WTERMSIG(status) : 0,
          contents(out_.get()), contents(err_.get())};
}

Result run(const Command& command, const RunOptions& options) { return Process(command, options).wait(); }

}  // namespace swell::test
