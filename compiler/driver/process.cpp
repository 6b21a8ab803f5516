#include "driver/process.hpp"

#include <fcntl.h>
#include <spawn.h>
#include <sys/resource.h>
#include <sys/wait.h>
#include <unistd.h>

#include <cerrno>
#include <csignal>
#include <system_error>

#include "driver/errors.hpp"

namespace swell::driver {
namespace {

volatile std::sig_atomic_t interruption = 0;
volatile std::sig_atomic_t running_child = 0;

void on_interrupt(int signal) {
  const int saved = errno;
  interruption = signal;
  if (running_child != 0) kill(running_child, signal);
  errno = saved;
}

std::vector<char*> argv_of(const Words& command) {
  std::vector<char*> argv;
  argv.reserve(command.size() + 1);
  for (const std::string& word : command) argv.push_back(const_cast<char*>(word.c_str()));
  argv.push_back(nullptr);
  return argv;
}

std::system_error start_error(int code, const Words& command) {
  return {code, std::generic_category(), "cannot run '" + command.front() + "'"};
}

pid_t start(const Words& command, const Redirection& redirection) {
  posix_spawn_file_actions_t actions;
  posix_spawn_file_actions_init(&actions);
  if (!redirection.input.empty()) {
    posix_spawn_file_actions_addopen(&actions, STDIN_FILENO, redirection.input.c_str(), O_RDONLY, 0);
  }
  if (!redirection.errors.empty()) {
    posix_spawn_file_actions_addopen(&actions, STDERR_FILENO, redirection.errors.c_str(), O_WRONLY | O_CREAT | O_TRUNC,
                                     0600);
  }
  pid_t child = 0;
  const int code = posix_spawnp(&child, command.front().c_str(), &actions, nullptr, argv_of(command).data(), environ);
  posix_spawn_file_actions_destroy(&actions);
  if (code != 0) throw start_error(code, command);
  return child;
}

}  // namespace

Exit run(const Words& command, const Redirection& redirection) {
  defer_interrupts();
  throw_if_interrupted();
  std::signal(SIGCHLD, SIG_DFL);  // Were it inherited as ignored, there would be no status to wait for.
  const pid_t child = start(command, redirection);
  running_child = child;
  if (interruption != 0) kill(child, interruption);  // It came before the handler knew the child.
  int status = 0;
  while (waitpid(child, &status, 0) < 0) {
    if (errno != EINTR) throw std::system_error(errno, std::generic_category(), "cannot wait for " + command.front());
  }
  running_child = 0;
  throw_if_interrupted();
  return WIFSIGNALED(status) ? Exit{0, WTERMSIG(status)} : Exit{WEXITSTATUS(status), 0};
}

void become(const Words& command) {
  throw_if_interrupted();
  execvp(command.front().c_str(), argv_of(command).data());
  throw start_error(errno, command);
}

void defer_interrupts() {
  for (const int signal : {SIGINT, SIGTERM, SIGHUP, SIGQUIT, SIGPIPE}) {
    struct sigaction action{};
    sigaction(signal, nullptr, &action);
    if (action.sa_handler == SIG_IGN) continue;  // As under nohup.
    action.sa_handler = on_interrupt;
    sigaction(signal, &action, nullptr);
  }
}

void throw_if_interrupted() {
  if (interruption != 0) throw Killed{interruption};
}

void die_of(int signal) {
  const rlimit no_core{0, 0};  // A core of the driver would overwrite the host's.
  setrlimit(RLIMIT_CORE, &no_core);
  std::signal(signal, SIG_DFL);
  std::raise(signal);
  _exit(128 + signal);
}

}  // namespace swell::driver
