#pragma once

#include <string>
#include <string_view>

#include "driver/words.hpp"

namespace swell::driver {

/// The --swell-* flags.
struct Options {
  std::string target = "cpu";
  Words host;  ///< Empty to take it from the environment.
  bool report = false;
  bool assume_upwind = false;
  bool check = false;
  bool suggest = false;
  bool emit = false;
  std::string emit_file;  ///< Empty for the default name.
  bool help = false;
  bool version = false;
};

/// Records one --swell-* flag, or throws UsageError.
void apply_option(std::string_view flag, Options& options);

std::string_view help_text();

}  // namespace swell::driver
