/// What each target prints once the checks have passed and the rows' arrays exist: the sweep, the variables' final
/// values, and `swell_done = 1`.
#pragma once

#include "emit/cell.hpp"
#include "emit/invariants.hpp"
#include "emit/lane_function.hpp"

namespace swell::emit {

/// The invariants that print_cpu_sweep will ask for.
std::vector<ir::Value> cpu_invariants(const Rewrite& rewrite);
/// Describes the nest to the runtime, and runs the blocks that it hands out.
void print_cpu_sweep(Printer& printer, const Rewrite& rewrite, const Host& host, Invariants& invariants);

/// The same for one thread of a batch, swell_me. The nest leaves no values.
void print_cpu_share(Printer& printer, const Rewrite& rewrite, const Host& host, Invariants& invariants);

/// Hyperplanes of tiles, with a barrier for each: plain OpenMP that needs no runtime.
void print_openmp_sweep(Printer& printer, const Rewrite& rewrite, Invariants& invariants);

/// The loop over the rows of a nest of one loop.
void print_independent_rows(Printer& printer, const Rewrite& rewrite, const std::string& counter);

/// Standard OpenACC, with a launch for each hyperplane of cells.
std::optional<ir::Refusal> obstacle_to_openacc(const ir::Nest& nest, const ir::Schedule& schedule);
void print_openacc_sweep(Printer& printer, const Rewrite& rewrite, Invariants& invariants);

/// The nest's name in the runtime's messages, as a literal.
std::string runtime_name(const ir::Nest& nest);

}  // namespace swell::emit
