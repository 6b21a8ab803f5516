#pragma once

#include "driver/host.hpp"
#include "driver/unit.hpp"

namespace swell::driver {

/// Finds out what a source needs from Swell, and runs the translator on it if it may hold a directive.
Unit prepare_unit(Job& job, const Argument& source);

/// Has the translator list the nests of a C or C++ source that would gain from a directive. False, after a message,
/// if it could not look.
bool suggest_directives(Job& job, const Argument& source);

}  // namespace swell::driver
