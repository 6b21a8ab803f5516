/// Decides whether the cell can run with a row on each lane, and whether that pays.
#pragma once

#include "passes/windows.hpp"

namespace swell::passes {

/// Adds to `algebra` what the plan assumes.
std::variant<ir::Refusal, ir::LanePlan> plan_lanes(const ir::Nest& nest, const Findings& findings, Algebra& algebra);

}  // namespace swell::passes
