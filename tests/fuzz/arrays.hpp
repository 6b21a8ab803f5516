/// The arrays that move with the cell: how each is declared, filled and indexed.
#pragma once

#include "fuzz/loops.hpp"

namespace swell::fuzz {

enum class Layout {
  kFlat,         ///< a[i * n1 + j]
  kVariable,     ///< T (*a)[n1]
  kFixed,        ///< T (*a)[163]
  kGlobal,       ///< static T a[97][163]
  kRowPointers,  ///< T **a
};

struct Dimension {
  int axis;
  bool reversed;       ///< The subscript falls as the index rises.
  std::string extent;  ///< At least the axis's size and two halos.
  int period = 0;      ///< If not 0, the storage rolls: the subscript is taken modulo this.
};

struct Field {
  std::string member;  ///< With its dot; empty unless the elements are structs.
  Slot slot;
};

struct Array {
  std::string name;
  std::string element;
  std::vector<Field> fields = {};
  std::vector<Dimension> dimensions = {};
  Layout layout = Layout::kFlat;
  int halo = 0;
  std::string index_cast = {};
  bool written = false;
  bool restricted = false;
  bool leaves_rows = false;  ///< Its last subscript is not kept within the row.
  std::string lies_in = {};  ///< The array that it overlaps.
  bool is_overlapped = false;
};

/// From the cell's indices, one for each axis.
using Offset = std::vector<int>;

struct Element {
  std::string text;
  std::string guard;  ///< Empty if the element always exists.
};

/// `prefix` sets its names at file scope apart from those of other nests.
Array random_array(Random& random, const Loops& loops, const std::vector<Type>& palette, const std::string& prefix,
                   int number, bool cxx);

Element element_at(Random& random, const Loops& loops, const Array& array, const Field& field, const Offset& offset);

/// What it needs at file scope.
std::string definitions(const Array& array);
/// As a parameter or a local; a global has none.
std::string declarator(const Array& array);
/// Statements that allocate and fill it.
std::string preparation(const Array& array);
/// A statement that fills `count` elements from `first` on, and has them hashed after the nest.
std::string filling(const std::string& first, const std::string& count, const std::string& element, const Slot& slot);

}  // namespace swell::fuzz
