#pragma once

#include "driver/words.hpp"

namespace swell::driver {

/// Replaces each `@file` with the words in that file, recursively. Like GCC, leaves one that cannot be read as it is.
Words expand_response_files(const Words& words);

}  // namespace swell::driver
