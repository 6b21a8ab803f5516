#pragma once

#include <string>
#include <string_view>

namespace swell::driver {

/// The --swell-* flags.
struct Options {
  std::string target = "cpu";
  bool report = false;
  bool assume_upwind = false;
  bool emit = false;
  std::string emit_file;  ///< Empty for the default name.
  bool help = false;
  bool version = false;
};

/// Records one --swell-* flag, or throws UsageError.
void apply_option(std::string_view flag, Options& options);

std::string_view help_text();

}  // namespace swell::driver
