/// The part of a nest's output that stands at the top of the file: its lane function, once for each vector width.
#pragma once

#include <set>

#include "emit/printer.hpp"
#include "ir/schedule.hpp"

namespace swell::emit {

/// What the host compiler's flags make of arithmetic.
struct Host {
  std::vector<int> vector_widths;  ///< To compile for: that of the flags, and every wider one.
  bool has_fma = false;
  bool is_clang = false;
  bool is_x86 = false;
  /// Reals are computed in their own type, as they are on lanes.
  bool plain_arithmetic = true;
};

Host host_of(const std::set<std::string>& macros, const std::vector<std::string>& flags);

/// The members of `struct swell_values_<number>`, which the caller must fill.
std::vector<ir::Value> lane_values(const ir::Schedule& schedule);

/// Defines that struct and `swell_lanes_<number>_<width>`.
void print_lane_functions(Printer& printer, const ir::Schedule& schedule, const Host& host, int number);

}  // namespace swell::emit
