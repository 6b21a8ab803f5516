#include "driver/host.hpp"

#include "driver/errors.hpp"
#include "driver/files.hpp"

namespace swell::driver {
namespace {

/// Linux grants at least 128 KiB to the arguments and the environment together.
constexpr std::size_t longest_command = 64 << 10;

Words host_command(Job& job, const Words& arguments) {
  std::size_t length = 0;
  for (const std::string& word : arguments) length += word.size() + 1;
  Words command = job.tools.host;
  if (length <= longest_command) {
    append(command, arguments);
  } else {
    const std::string file = job.scratch.path_for("arguments");
    write_file(file, quote(arguments));
    command.push_back('@' + file);
  }
  return command;
}

int status_of(Exit exit) {
  if (exit.signal != 0) throw Killed{exit.signal};
  return exit.status;
}

}  // namespace

int run_host(Job& job, const Words& arguments, const Redirection& redirection) {
  return status_of(run(host_command(job, arguments), redirection));
}

int finish_with_host(Job& job, const Words& arguments, const Redirection& redirection) {
  const Words command = host_command(job, arguments);
  if (!job.scratch.in_use()) become(command);
  return status_of(run(command, redirection));
}

}  // namespace swell::driver
