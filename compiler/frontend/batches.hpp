/// Groups `async` nests with the statements that lead from one to the next:
///
///     for (int q = 0; q < 4; q++) {               the batch begins
///       double* u = grids[q];                     a read that no sweep may change
///       #pragma acc wavefront(2) async(q)
///       for (...) for (...) ...
///     }                                           the batch ends
///     #pragma acc wait
#pragma once

#include "frontend/finder.hpp"
#include "frontend/recorder.hpp"
#include "frontend/surroundings.hpp"

namespace swell::frontend {

/// `nests` has the statement of each of the unit's annotations. Every `async` one is in one batch, perhaps on its own.
std::vector<ir::Batch> find_batches(const Compilation& compilation, const Recording& recording,
                                    const std::vector<Found>& nests);

}  // namespace swell::frontend
