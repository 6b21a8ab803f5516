/// Gathers the accesses that move with the cell into windows, which the runtime stages for the lanes:
///
///     u[i][j] = u[i - 1][j] + u[i][j - 1] + x[i] * y[j]      a grid window on u with taps (0,0), (-1,0) and (0,-1);
///                                                            a window for each row on x; one for each column on y
///
/// An access that cannot be staged safely gets no window, and is made in memory one lane at a time.
#pragma once

#include "passes/dependences.hpp"

namespace swell::passes {

/// Sets the plan's windows and margin, and a placement for every access that is not invariant.
void place_accesses(const ir::Nest& nest, const Space& space, const std::vector<Array>& arrays,
                    const std::vector<Conflict>& conflicts, const Polyhedra& polyhedra, ir::LanePlan& plan);

/// One address for each group of neighbouring accesses that moves along both rows and columns.
std::vector<ir::Address> find_streams(const ir::Nest& nest, const Space& space, const std::vector<Array>& arrays,
                                      const Polyhedra& polyhedra);

}  // namespace swell::passes
