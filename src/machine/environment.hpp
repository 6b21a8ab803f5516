#pragma once

#include <cstdio>
#include <cstdlib>
#include <exception>

namespace swell {

/// Null unless the variable is set to something.
inline const char* value_of(const char* variable) {
  const char* const value = std::getenv(variable);
  return value && *value ? value : nullptr;
}

/// For a file that a variable names. No caller could catch its faults, since a C program has no handlers.
auto or_exit(const char* variable, const auto& use) {
  try {
    return use(value_of(variable));
  } catch (const std::exception& error) {
    std::fprintf(stderr, "swell: error: %s: %s\n", variable, error.what());
    std::fflush(nullptr);
    std::_Exit(2);
  }
}

}  // namespace swell
