/// What the analysis took for granted about memory, as conditions to test where the nest begins:
///
///     out[i * n + j] = in[i * n + j] + out[i * n + j - 1]
///
/// needs the columns that `out` touches to be at most n, or one row would run into the next, and the bytes of `in`
/// to lie apart from those of `out`.
#pragma once

#include "ir/schedule.hpp"
#include "passes/polyhedra.hpp"

namespace swell::passes {

/// Adds to the schedule's checks, and sets its bytes, footprints, records, transfers, tables and regions: separate rows
/// can be told apart only by looking at each. Throws ir::Refusal if there is no telling how far an array reaches.
void check_memory(const ir::Nest& nest, const Space& space, const Arrays& found, Polyhedra& polyhedra,
                  ir::Schedule& schedule);

/// A host compiler that knows an exponent to be 2, -1 or 0.5 replaces pow with something whose last bit can differ. It
/// knows less within a parallel region, so in that case only the loop as written gives the serial answer.
std::vector<ir::Check> exponent_checks(const ir::Nest& nest);

/// Each row starts its search for a best value that takes ties from the worst possible one. The rows' results show
/// whether they found any, unless the best so far is that too.
std::vector<ir::Check> contest_checks(const ir::Nest& nest, const std::vector<ir::Role>& roles);

}  // namespace swell::passes
