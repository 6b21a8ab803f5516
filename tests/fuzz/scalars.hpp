/// The scalars that outlive a cell.
#pragma once

#include "fuzz/draft.hpp"

namespace swell::fuzz {

/// A variable that the nest only reads, and whose value the compiler cannot know.
Value new_invariant(Draft& draft);
/// A statement that assigns a new variable from outside the nest, and adds it to the scope. Every cell must run it.
std::string assign_scratch(Draft& draft, Scope& scope);
/// The same for a small array, which may also be declared within the cell.
std::string assign_scratch_array(Draft& draft, Scope& scope);
/// A statement that gathers into a new variable: a sum, an extreme, a flag and so on. The order cannot matter, unless
/// Swell has no permission to change it.
std::string random_fold(Draft& draft, const Scope& scope);

}  // namespace swell::fuzz
