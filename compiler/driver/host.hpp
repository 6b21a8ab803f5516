#pragma once

#include "driver/command_line.hpp"
#include "driver/process.hpp"
#include "driver/scratch.hpp"
#include "driver/toolchain.hpp"

namespace swell::driver {

/// What the steps of one call to the driver share.
struct Job {
  CommandLine line;
  Toolchain tools;
  Scratch scratch = {};
};

/// Runs the host and returns its exit status. Throws Killed if a signal ended it.
int run_host(Job& job, const Words& arguments, const Redirection& redirection = {});

/// Like `run_host`, for a job's last step: with nothing to clean up, the host replaces this process.
int finish_with_host(Job& job, const Words& arguments, const Redirection& redirection = {});

}  // namespace swell::driver
