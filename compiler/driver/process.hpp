#pragma once

#include <string>

#include "driver/words.hpp"

namespace swell::driver {

struct Exit {
  int status = 0;
  int signal = 0;  ///< Not zero if the process was killed.
};

inline bool succeeded(Exit exit) { return exit.status == 0 && exit.signal == 0; }

/// Files for a child's standard streams. An empty name leaves the stream as it is.
struct Redirection {
  std::string input = {};
  std::string errors = {};
};

/// Runs a program to its end. Throws std::system_error if it cannot start, and Killed if the driver was interrupted.
Exit run(const Words& command, const Redirection& redirection = {});

/// Replaces this process with `command`.
[[noreturn]] void become(const Words& command);

/// From now on, SIGINT, SIGTERM and their kin are passed to the running child and surface as Killed.
void defer_interrupts();
void throw_if_interrupted();

/// Dies of `signal`, so that make or the shell sees what really happened.
[[noreturn]] void die_of(int signal);

}  // namespace swell::driver
