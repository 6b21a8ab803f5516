#pragma once

#include "swell/cuda/cuda.hpp"
#include "transport/discretisation.hpp"

namespace swell::transport {

/// A point for each vertex of each cell, and a lagged place for each vertex of each lagged face and direction. The
/// conditions are those of discretise_grid.
std::unique_ptr<Discretisation> discretise_mesh(const Problem& problem, const std::optional<Cuda>& cuda);

}  // namespace swell::transport
