/// Gathers the accesses that move with the cell into windows, which the runtime stages for the lanes:
///
///     u[i][j] = u[i - 1][j] + u[i][j - 1] + x[i] * y[j]      a grid window on u with taps (0,0), (-1,0) and (0,-1);
///                                                            a window for each row on x; one for each column on y
///
/// An access that cannot be staged safely gets no window, and is made in memory one lane at a time.
#pragma once

#include "passes/dependences.hpp"

namespace swell::passes {

/// What the earlier passes have found.
struct Findings {
  const Space& space;
  const Arrays& arrays;
  const std::vector<Conflict>& conflicts;
  const Polyhedra& polyhedra;
  const ir::Schedule& schedule;
};

/// Sets the plan's windows and margin, and a placement for every access of the plan's nest that the lanes may make.
void place_accesses(const Findings& findings, ir::LanePlan& plan);

/// One for each group of neighbouring accesses that moves along both rows and columns.
std::vector<ir::Stream> find_streams(const ir::Nest& nest, const Findings& findings);

}  // namespace swell::passes
