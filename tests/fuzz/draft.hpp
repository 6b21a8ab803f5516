/// A nest while it is being made. The body is made first, and adds what it needs around itself.
#pragma once

#include <functional>
#include <optional>

#include "fuzz/arrays.hpp"

namespace swell::fuzz {

/// What keeps a nest from being a legal wavefront. Swell must notice it, and still give the serial answer.
enum class Hazard { kNone, kOverlap, kLeavesRow, kCarriedScalar, kIndirectWrite };

/// The variables that an expression may read.
struct Scope {
  std::vector<Value> variables;
  bool in_cell = true;  ///< As opposed to in a function that the cell calls.
};

struct Access {
  int array;
  Offset offset;
  bool is_store;
};

struct Parameter {
  std::string declarator, name;
};

/// A one-dimensional array whose subscript mixes or scales the indices, as in `a[i + j]` and `a[2 * j]`.
struct Slanted {
  std::string name, subscript;
  Slot slot;
};

struct Draft {
  Random random;
  std::string prefix;  ///< Of its names at file scope.
  bool cxx;
  Loops loops = {};
  std::vector<Type> palette = {};
  std::vector<Array> arrays = {};
  Hazard hazard = Hazard::kNone;
  bool plain = false;     ///< It avoids what has no form on lanes.
  bool promised = false;  ///< It has a `depend` clause, and so may make calls that Swell cannot see into.
  bool upwind = false;    ///< Its neighbours lie upwind on every axis, or downwind on every axis.

  std::vector<Access> accesses = {};
  std::optional<Slanted> slanted = {};
  std::vector<std::function<std::string(const Scope&)>> repeatable_folds = {};
  std::string definitions = {};  ///< At file scope.
  std::string preparation = {};  ///< Declares and fills the parameters.
  std::vector<Parameter> parameters = {};
  std::string before = {}, clauses = {}, after = {};
  int names = 0;

  std::string new_name(const std::string& stem) { return stem + std::to_string(names++); }
  Slot new_slot() { return random_slot(random, random.pick(palette)); }
};

}  // namespace swell::fuzz
