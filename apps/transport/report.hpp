/// A solution as its user sees it: in the groups of the file, also when the adjoint was solved.
#pragma once

#include <nlohmann/json_fwd.hpp>

#include "transport/solver.hpp"

namespace swell::transport {

nlohmann::ordered_json summarise(const Problem& problem, const Discretisation& space, const Solution& solution);

/// The same for people.
std::string to_text(const nlohmann::ordered_json& summary);

/// The scalar flux of each group, and each cell's material and region, counted from 1.
void write_flux(const std::string& path, const Problem& problem, const Discretisation& space, const Solution& solution);

}  // namespace swell::transport
