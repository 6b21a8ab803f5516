#pragma once

#include <cstdio>
#include <stdexcept>
#include <string>

namespace swell::driver {

/// A mistake on the command line or in the environment: exit status 2.
struct UsageError : std::runtime_error {
  using std::runtime_error::runtime_error;
};

/// The driver must die of `signal`. It is thrown so that temporary files are removed on the way out.
struct Killed {
  int signal;
};

inline void tell_user(const std::string& text) { std::fputs(text.c_str(), stderr); }

}  // namespace swell::driver
