/// The grammar of the directive:
///
///     wavefront(N) [depend(upwind) | depend((d, ...), ...) | private(x, ...) | reduction(op: x, ...) | async(q)] ...
#pragma once

#include <span>

#include "ir/nest.hpp"

namespace swell::frontend {

/// Each word is a token, with its spelling as the text. The first is the one after `acc` or `swell`, and the last is
/// empty and marks the end of the line. Throws ir::Refusal.
ir::Directive parse_directive(const ir::Site& site, std::span<const ir::Site> words);

}  // namespace swell::frontend
