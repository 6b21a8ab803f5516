#pragma once

#include <array>
#include <span>

#include "swell/plan/plan.hpp"

namespace swell {

/// The way from an earlier cell to a later one that conflicts with it. Parts beyond the rank are 0.
using Distance = std::array<int, SWELL_MAX_RANK>;

/// Sets the shape's coupling, skews and order to the least that keeps every distance. Its rank is given.
void fit_to_dependences(Shape& shape, std::span<const Distance> distances);

}  // namespace swell
