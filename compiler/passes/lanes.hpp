/// Decides whether the cell can run with a row on each lane, and whether that pays.
#pragma once

#include "passes/dependences.hpp"

namespace swell::passes {

/// `folds` are those of the nest's scalars.
std::variant<ir::Refusal, ir::LanePlan> plan_lanes(const ir::Nest& nest, const Space& space,
                                                   const std::vector<Array>& arrays,
                                                   const std::vector<Conflict>& conflicts, const Polyhedra& polyhedra,
                                                   const std::vector<ir::Fold>& folds);

}  // namespace swell::passes
