/// One vector of cells, as vector operations on staged lines:
///
///     if (u[i][j - 1] < u[i][j]) u[i][j] = u[i][j - 1];
///
///     const vf64 left = SWELL_LOAD(vf64, at_0 - 576);
///     const vf64 here = SWELL_LOAD(vf64, at_0);
///     const vf64 least = SWELL_MIN(vf64, vi64, left, here);
///     SWELL_STORE(at_0, least);
#pragma once

#include <vector>

#include "emit/printer.hpp"
#include "ir/schedule.hpp"

namespace swell::emit {

/// Prints the statements, for the loop that lane_function.cpp puts around them. Returns the invariants that they use:
/// as `values.v<id>`, and splat over the lanes as `all_<id>`.
std::vector<ir::Value> print_lane_cell(Printer& printer, const ir::Schedule& schedule);

/// "vf64", and for the mask of the same width "vi64".
std::string vector_type(ir::Type type);
std::string mask_type(long bytes);
/// The size of the lanes that hold an invariant.
ir::Type splat_type(ir::Value invariant, const ir::LanePlan& plan);

}  // namespace swell::emit
