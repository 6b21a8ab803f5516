/// What stands in place of the directive. The loop as written follows it, for whenever the sweep does not run:
///
///     { int swell_done = 0;
///       if (the nest is large enough) if (every check holds) { the target's sweep; swell_done = 1; }
///       if (!swell_done) { for (...) ... }
///     }
#pragma once

#include "emit/cell.hpp"
#include "emit/emit.hpp"
#include "emit/lane_function.hpp"

namespace swell::emit {

/// A variant of the nest, in the instantiations for which a constant expression holds; in all if that is empty.
struct Case {
  std::string instantiation;
  Rewrite rewrite;
};

/// Leaves two blocks open, for the caller to close after the user's loops. Within a batch, the loops are for the one
/// thread that claims them.
void print_entry(Printer& printer, const std::vector<Case>& cases, Target target, const Host& host,
                 bool in_batch = false);

/// Stands in place of the whole nest in the first pass of a batch: tells swell_group what the sweep would touch. If
/// that is unknown, or the sweeps are too small, it jumps to `label`.
void print_survey(Printer& printer, const std::vector<Case>& cases, const std::string& label);

/// Warnings that are meant for code which people write, and the end of that.
void mute_warnings(Printer& printer, const Host& host, bool is_cxx);
void restore_warnings(Printer& printer);

}  // namespace swell::emit
