#pragma once

#include <sstream>
#include <string>

namespace swell {

/// The parts one after another, as a stream prints them.
std::string text_of(const auto&... parts) {
  std::ostringstream stream;
  stream.imbue(std::locale::classic());
  (stream << ... << parts);
  return stream.str();
}

}  // namespace swell
