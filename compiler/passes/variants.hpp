/// Splits a nest on the choices that it makes before it starts, so that each variant has fixed directions:
///
///     for (i = i0; i != i1; i += di)            di == 1,  or di == -1
///     i = upwards ? k : n - 1 - k               upwards,  or not
#pragma once

#include "ir/schedule.hpp"

namespace swell::passes {

/// At least one and at most 16, without verdicts. Their conditions exclude each other.
std::vector<ir::Variant> find_variants(const ir::Nest& nest);

}  // namespace swell::passes
