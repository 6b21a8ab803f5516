/// A row whose only recurrences are running sums, as three loops that all vectorise: the terms, their sums, the cells.
#pragma once

#include <functional>

#include "emit/cell.hpp"

namespace swell::emit {

/// Runs the columns from swell_begin_at up to swell_end_at.
void print_scanned_columns(Printer& printer, const Rewrite& rewrite, const std::function<void()>& print_body);

}  // namespace swell::emit
