#pragma once

#include <string>

#include "driver/command_line.hpp"

namespace swell::driver {

/// How a source reaches the host.
enum class Treatment {
  untouched,
  translated,   ///< The host compiles `Unit::generated` in its place.
  kept_serial,  ///< It may hold directives, but they could not be translated.
  rejected,     ///< The translator has reported the user's error.
};

/// One source on its way to an object.
struct Unit {
  Argument source;
  Treatment treatment = Treatment::untouched;
  bool uses_library = false;
  std::string stdin_copy = {};  ///< Standard input can be read only once, so a source from there is kept in a file.
  std::string generated = {};
  std::string warning = {};  ///< For the user, if the host accepts the source. Otherwise the host's errors say more.
  std::string object = {};   ///< Temporary, when the command also links.
};

inline const std::string& readable_path(const Unit& unit) {
  return unit.stdin_copy.empty() ? unit.source.value : unit.stdin_copy;
}

/// The source's name in diagnostics.
inline std::string shown_name(const Unit& unit) { return unit.source.value == "-" ? "<stdin>" : unit.source.value; }

inline bool needs_runtime(const Unit& unit) { return unit.treatment == Treatment::translated || unit.uses_library; }

}  // namespace swell::driver
