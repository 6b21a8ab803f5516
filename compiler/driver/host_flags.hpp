#pragma once

#include <string_view>

namespace swell::driver {

/// What an argument is for, which decides the commands that it is passed to.
enum class Role {
  input,
  output,        ///< -o
  language,      ///< -x
  stage,         ///< -c, -S, -E, -M, -MM, -fsyntax-only
  query,         ///< The host answers and builds nothing: --version, -###.
  dependency,    ///< -MD, -MF, ...
  preprocessor,  ///< Changes what the source means, but no predefined macro: -I, -D, ...
  dialect,       ///< May change the predefined macros too: -std, -O, -m, -f, ...
  compiler,      ///< Of no use to the translator or the link.
  linker,        ///< Of no use to anything but the link.
  other,         ///< Given to the host at every step.
};

/// Where a flag keeps its value.
enum class Form {
  bare,      ///< -c
  joined,    ///< -O2
  separate,  ///< -Xlinker x
  either,    ///< -Ix or -I x
  equals,    ///< --sysroot=x or --sysroot x
};

struct HostFlag {
  std::string_view spelling;
  Form form;
  Role role;
  std::string_view alias_of = {};
};

/// The flag of GCC or Clang that `word` begins, or null if the driver has no need to understand it.
const HostFlag* find_host_flag(std::string_view word);

}  // namespace swell::driver
