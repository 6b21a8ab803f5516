/// A nest as the front end found it.
#pragma once

#include <algorithm>
#include <memory>
#include <optional>
#include <string>
#include <variant>
#include <vector>

#include "ir/program.hpp"
#include "ir/refusal.hpp"
#include "ir/value.hpp"

namespace swell::ir {

/// How the cells' values of a scalar make the value after the nest.
enum class Fold {
  kNone,  ///< Nothing reads it after the nest.
  kLast,
  kFollows,  ///< It is assigned when a minimum or maximum is, as the position of the best value is.
  kFlag,     ///< Some cells assign it one invariant value.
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

inline constexpr int kMostLoops = 4;

/// An item of a data clause, in the user's words.
struct Section {
  std::string name, first, count;
  bool is_range = false;  ///< Otherwise it is the whole variable.
  bool goes_out = false;  ///< To the host, when its region ends.
};

struct Directive {
  struct Variable {
    Site site;                 ///< Its text is the name.
    std::optional<Fold> fold;  ///< Empty for `private`.
  };

  Site site;
  int depth = 0;
  bool is_async = false;
  /// The distances that `depend` promises.
  std::optional<std::vector<std::vector<long>>> promise;
  std::vector<Variable> variables;
  std::vector<Section> sections = {};
};

/// A stretch of a file's text.
struct Excerpt {
  std::size_t begin = 0, end = 0;
  Site site;  ///< Of `begin`.
};

struct Loop {
  Site site;  ///< Its text is the index's name.
  std::string type_name;
  bool declared_outside = false;
  Value index = nullptr, first = nullptr, condition = nullptr;
  Value stride = nullptr;  ///< What an iteration adds to the index, as a `long`.
  /// The statements between the header around this loop and this one, and the rest of its own initialiser.
  std::vector<Excerpt> before;
  /// What ends an iteration: the statements after the loop within, and the rest of the increment.
  std::vector<Excerpt> closing;

  /// Known once the stride is a constant.
  [[nodiscard]] long step() const { return stride->integer; }
};

/// The innermost loop's iterations are a row of cells. Its prologue is all that stands between the loop headers, and
/// counts as made just before the row's first cell; its epilogue follows the last.
enum class Part {
  kCell,
  kPrologue,
  kEpilogue,
  kHeader,  ///< In a loop's header, or between outer loops: repeated at will, so it must read nothing that is written.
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
  Part part = Part::kCell;
  /// It reads a swapped vector through its stand-in. The checks on that variable cover it.
  bool is_redirected = false;
};

/// Private storage goes on each thread's stack.
inline constexpr long kMostPrivateBytes = 1 << 20;

/// A variable's values around one loop. All are null unless the loop may assign it.
struct Passage {
  Value entry = nullptr;  ///< Before the loop.
  Value head = nullptr;   ///< Where an iteration begins: a kCarried, unless a closed form has taken its place.
  Value end = nullptr;    ///< Where that iteration ends.
  Value exit = nullptr;   ///< After the loop: likewise.
  /// For a closed form: what each iteration adds, as a `long`, or the values that it takes in turn.
  Value step = nullptr;
  std::vector<Value> cycle;

  [[nodiscard]] bool is_solved() const { return step || !cycle.empty(); }
  [[nodiscard]] bool is_open() const { return head && !is_solved(); }
};

/// A variable that outlives a cell: one from outside that the nest assigns, or one that a prologue declares.
struct Scalar {
  enum Form { kValue, kStorage, kReference, kRecord };  ///< The last is a struct that only its prologue assigns.

  Site site;         ///< Its text is what the user calls it.
  std::string name;  ///< In generated code.
  /// If it stands in for something in memory: the expression for its first value, and the statement that ends its use.
  std::string source, write_back;
  Type type;
  Form form = kValue;
  std::vector<Passage> passages;  ///< By loop.
  Value initial = nullptr;        ///< Before the nest, for a value from outside.
  Value final = nullptr;          ///< After the nest, for a value from outside.
  bool declared_in_nest = false;
  bool set_in_prologue = false, set_in_epilogue = false;
  bool read_later = false;
  bool is_bool = false;
  bool listed_private = false;
  std::optional<Fold> listed_fold;

  [[nodiscard]] const Passage& in_cell() const { return passages.back(); }
  [[nodiscard]] bool is_solved() const { return std::ranges::any_of(passages, &Passage::is_solved); }
  /// Each thread has a copy of it, not each row.
  [[nodiscard]] bool is_private_storage() const { return form == kStorage && !declared_in_nest; }
};

/// A `for` loop that every cell runs to its end, with a counter that goes up by one.
struct InnerLoop {
  Excerpt body;
  Site after;  ///< Of the end of that.
  std::string counter_name;
  Value counter = nullptr, first = nullptr, condition = nullptr;
  Value guard = nullptr;                         ///< Of the statements directly in its body.
  std::size_t first_access = 0, end_access = 0;  ///< Those that it makes.
  /// The other variables that it assigns, and their values where an iteration begins and ends.
  struct Variable {
    std::string name;
    Value head, end;
  };
  std::vector<Variable> variables;
};

/// A declaration in a prologue.
struct Declaration {
  Excerpt text;
  int depth = 0;             ///< The loops around it.
  bool is_timeless = false;  ///< It declares only constants or types, and so can simply be repeated.
  std::vector<int> scalars;
};

/// What is known of the memory behind a pointer symbol.
struct Object {
  long bytes = 0;  ///< Of the variable that the symbol is the address of; 0 if unknown.
  bool constant = false;
  bool restricted = false;
};

struct Nest {
  Directive directive;
  std::shared_ptr<Graph> graph = std::make_shared<Graph>();
  std::vector<Loop> loops;
  std::vector<Access> accesses;  ///< In the order that they are made.
  std::vector<Scalar> scalars;
  std::vector<InnerLoop> inner_loops;  ///< Only those whose text holds no other loop.
  std::map<Value, Object, ById> objects;
  /// Values that go where the graph does not follow: into hidden calls, or the cell's own arrays.
  std::vector<Value> escaping;
  /// The first thing in the cell that may touch memory unseen.
  std::optional<Refusal> hidden;
  std::optional<Site> may_throw;  ///< The first such thing that may throw a C++ exception.
  std::optional<Site> assertion;  ///< The first thing that may end the program.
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
  std::vector<Declaration> declarations;
  /// By where they begin: where the stretches end that every copy of the text replaces, and with what.
  std::map<std::size_t, std::pair<std::size_t, std::string>> renames;
  /// Local variables that the cell only reads, which each thread may copy.
  std::vector<std::string> read_only;
  bool is_inspected = false;
  /// For the targets that have a device, and for a single loop.
  std::shared_ptr<const std::variant<Program, Refusal>> program;

  [[nodiscard]] int rank() const { return static_cast<int>(loops.size()); }
};

}  // namespace swell::ir
