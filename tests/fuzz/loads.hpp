/// The cell's reads of memory.
#pragma once

#include "fuzz/draft.hpp"

namespace swell::fuzz {

/// Where a neighbour of the cell lies in the array.
Offset random_offset(Draft& draft, const Array& array);
/// Notes the access, for the `depend` clause.
Element access(Draft& draft, int array, const Field& field, const Offset& offset, bool is_store);

/// A neighbour in any array, under a guard if it may lie outside.
Value random_load(Draft& draft);
/// The cell before this one on `axis`, in the first array.
Value upwind_load(Draft& draft, int axis);

/// A new array of `count` elements that does not move with the cell; returns its name.
std::string new_table(Draft& draft, const Slot& slot, int count);
/// An element of a new table, which `key` chooses.
Value look_up(Draft& draft, const Value& key);
/// An element of the nest's one slanted array.
Value slanted_element(Draft& draft);
/// An element of a new array that may be a null pointer.
Value optional_load(Draft& draft);
/// A real that may be a NaN, an infinity or a zero of either sign, and so may only be compared.
Value special_load(Draft& draft);

}  // namespace swell::fuzz
