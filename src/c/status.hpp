#pragma once

#include <functional>
#include <stdexcept>

#include "swell/swell.h"

namespace swell::c {

/// Turns what the work throws into a status, and keeps its words for swell_error(). Rows are named from `base`.
int status_of(const std::function<void()>& work, int base = 0) noexcept;

inline void require(bool holds, const char* otherwise) {
  if (!holds) throw std::invalid_argument(otherwise);
}

}  // namespace swell::c
