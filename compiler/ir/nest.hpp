/// A nest as the front end found it.
#pragma once

#include <memory>
#include <optional>
#include <string>
#include <vector>

#include "ir/refusal.hpp"
#include "ir/value.hpp"

namespace swell::ir {

/// How the cells' values of a scalar make the value after the nest.
enum class Fold {
  kNone,  ///< Nothing reads it after the nest.
  kLast,
  kFlag,  ///< Some cells assign it one invariant value.
  kSum,
  kProduct,
  kMin,
  kMax,
  kMinNumber,  ///< fmin
  kMaxNumber,  ///< fmax
  kAnd,
  kOr,
  kXor,
  kAll,
  kAny,
};

/// The distances that `depend(upwind)` stands for: a unit on each axis.
inline std::vector<std::vector<long>> upwind(int depth) {
  std::vector<std::vector<long>> distances(depth, std::vector<long>(depth));
  for (int axis = 0; axis < depth; ++axis) distances[axis][axis] = 1;
  return distances;
}

struct Directive {
  struct Variable {
    Site site;                 ///< Its text is the name.
    std::optional<Fold> fold;  ///< Empty for `private`.
  };

  Site site;
  int depth = 0;
  /// The distances that `depend` promises.
  std::optional<std::vector<std::vector<long>>> promise;
  std::vector<Variable> variables;
};

struct Loop {
  Site site;  ///< Its text is the index's name.
  std::string type_name;
  bool declared_outside = false;
  Value index = nullptr, first = nullptr, condition = nullptr;
  long step = 0;
};

struct Access {
  Site site;
  Type type;
  Value address = nullptr;
  Value guard = nullptr;  ///< The cell makes the access only if this holds.
  Value value = nullptr;  ///< What is stored, or the node that stands for what is loaded.
  bool is_store = false;
  /// Accesses of different nonzero classes cannot touch the same object, by the language's aliasing rules.
  int alias_class = 0;
  /// It stands for a variable that the nest uses by name, and that no other access may touch.
  bool is_variable = false;
  /// For a store to an element whose old value is known: what the element holds afterwards, guard or not.
  Value outcome = nullptr;
};

/// Private storage goes on each thread's stack.
inline constexpr long kMostPrivateBytes = 1 << 20;

/// A variable from outside the nest that the cells assign.
struct Scalar {
  Site site;                                ///< Its text is the name.
  Value before = nullptr, after = nullptr;  ///< One cell's view of it. Null for private storage, such as an array.
  bool read_later = false;
  bool is_bool = false;
  bool listed_private = false;
  std::optional<Fold> listed_fold;
};

/// What is known of the memory behind a pointer symbol.
struct Object {
  long bytes = 0;  ///< Of the variable that the symbol is the address of; 0 if unknown.
  bool constant = false;
  bool restricted = false;
};

/// A stretch of a file's text.
struct Excerpt {
  std::size_t begin = 0, end = 0;
  Site site;  ///< Of `begin`.
};

struct Nest {
  Directive directive;
  std::shared_ptr<Graph> graph = std::make_shared<Graph>();
  std::vector<Loop> loops;
  std::vector<Access> accesses;  ///< In the order that a cell makes them.
  std::vector<Scalar> scalars;
  std::map<Value, Object, ById> objects;
  /// Values that go where the graph does not follow: into hidden calls, or the cell's own arrays.
  std::vector<Value> escaping;
  /// The first thing in the cell that may touch memory unseen.
  std::optional<Refusal> hidden;
  std::optional<Site> may_throw;  ///< The first such thing that may throw a C++ exception.
  /// The first thing in the cell that the graph does not describe exactly.
  std::optional<Site> inexact;
  /// The name that the user gave a value.
  std::map<Value, std::string, ById> names;
  /// The statement that first computes the values from this id on.
  std::map<int, Site> statements;
  /// Of pow, where they are the same for all cells but not literals.
  std::vector<std::pair<Value, Site>> exponents;
  long cost = 0;
  bool has_inner_loop = false;
  bool signed_wraps = false;
  /// A C function that is `inline` but not `static` may not name a static one.
  bool may_use_statics = true;

  Excerpt body;
  /// Local variables that the cell only reads, which each thread may copy.
  std::vector<std::string> read_only;
};

}  // namespace swell::ir
