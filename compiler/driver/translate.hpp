#pragma once

#include "driver/host.hpp"
#include "driver/unit.hpp"

namespace swell::driver {

/// Finds out what a source needs from Swell, and runs the translator on it if it may hold a directive.
Unit prepare_unit(Job& job, const Argument& source);

}  // namespace swell::driver
