/// Replaces some values by others, and simplifies what depends on them.
#pragma once

#include "ir/nest.hpp"

namespace swell::ir {

using Replacements = std::map<Value, Value, ById>;

/// The replacements are not themselves searched.
Value substitute(Graph& graph, Value root, const Replacements& replacements);

/// Throughout a nest. An access that can no longer happen keeps its place, with a false guard.
void substitute(Nest& nest, const Replacements& replacements);

}  // namespace swell::ir
