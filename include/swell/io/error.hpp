#pragma once

#include <stdexcept>
#include <string>

#include "swell/core/text.hpp"

namespace swell::io {

/// The user's input is at fault.
class InputError : public std::runtime_error {
 public:
  using runtime_error::runtime_error;
  /// Line 0 stands for the whole file.
  InputError(const std::string& file, long line, const std::string& cause)
      : runtime_error(line > 0 ? text_of(file, ':', line, ": ", cause) : text_of(file, ": ", cause)) {}
};

}  // namespace swell::io
