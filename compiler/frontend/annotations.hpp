/// Finds the statement that each directive stands above, and reads it as a nest.
#pragma once

#include "frontend/recorder.hpp"
#include "frontend/surroundings.hpp"

namespace swell::frontend {

/// Adds an annotation or an error to the recording's unit for each of its pragmas.
void read_annotations(const Compilation& compilation, Recording& recording);

/// Adds the loops that have no directive, as far as they can be read as nests.
void read_candidates(const Compilation& compilation, Recording& recording);

}  // namespace swell::frontend
