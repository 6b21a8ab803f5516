/// Estimates how long the serial loop waits on its own results, which decides whether overlapping rows will pay:
///
///     a[j] = (a[j - 1] + b[j]) * w          an addition and a multiplication: about 7 cycles from cell to cell
#pragma once

#include <utility>
#include <vector>

#include "ir/schedule.hpp"

namespace swell::passes {

/// Cycles. Each recurrence is a store and a later cell's load of it in the same row, as accesses; a scalar
/// that the cells carry is one too. 0 if there is none.
long recurrence_latency(const ir::Nest& nest, const std::vector<ir::Role>& roles,
                        const std::vector<std::pair<int, int>>& recurrences);

}  // namespace swell::passes
