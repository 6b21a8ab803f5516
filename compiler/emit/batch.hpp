/// What stands before the statements of a batch. They follow it, for whenever the sweeps cannot overlap:
///
///     { the statements, with each nest only saying what it would touch
///       if (the sweeps can overlap) in parallel { the statements, with each thread taking its share of each nest }
///       else { the statements, with each nest on its own }
///     }
#pragma once

#include <map>

#include "emit/entry.hpp"

namespace swell::emit {

/// Why a nest cannot share its threads with other sweeps.
std::optional<ir::Refusal> obstacle_to_sharing(const ir::Variant& variant);

/// Leaves two blocks open, for the caller to close after the statements. `cases` is by annotation.
void print_batch(Printer& printer, const ir::Batch& batch, const std::map<std::size_t, std::vector<Case>>& cases,
                 const Host& host);

}  // namespace swell::emit
