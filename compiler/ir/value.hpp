/// The values of a cell, as a graph without control flow: a branch has become a Select, a local variable has become
/// the value last assigned to it, and a visible function has been inlined.
#pragma once

#include <cstdint>
#include <deque>
#include <functional>
#include <map>
#include <optional>
#include <string>
#include <tuple>
#include <vector>

namespace swell::ir {

struct Type {
  enum Kind { kCondition, kSigned, kUnsigned, kReal, kPointer, kOther };
  Kind kind = kOther;
  long bytes = 0;

  [[nodiscard]] bool is_integer() const { return kind == kSigned || kind == kUnsigned; }
  [[nodiscard]] bool is_number() const { return is_integer() || kind == kReal; }
  auto operator<=>(const Type&) const = default;
};

inline constexpr Type kCondition{Type::kCondition, 0};
inline constexpr Type kLong{Type::kSigned, 8};
inline constexpr Type kPointer{Type::kPointer, 8};

/// Whether every value of the integer type `from` is also one of `to`.
bool holds(Type to, Type from);

enum class Op {
  // The same for every cell.
  kConstant,
  kSymbol,  ///< `text` is an expression that has this value where the nest begins.
  kFetch,   ///< What memory holds, where the nest begins, at an invariant address.
  // Different from cell to cell.
  kIndex,       ///< The index of loop `integer`.
  kInnerIndex,  ///< The index of a loop within the cell; the guards of the accesses bound it.
  kCarried,     ///< The value of scalar `integer` as an earlier iteration left it; see Passage.
  kLoad,        ///< What an access reads.
  kLocal,       ///< An address in the cell's own storage.
  kOpaque,      ///< Depends on its arguments in a way that the graph does not describe.
  // Operations, with the meaning that C gives them. Adding to a pointer counts bytes.
  kAdd,
  kSubtract,
  kMultiply,
  kDivide,
  kRemainder,
  kAnd,
  kOr,
  kXor,
  kShiftLeft,
  kShiftRight,
  kNegate,
  kNot,
  kLess,
  kLessEqual,
  kEqual,
  kSelect,
  kMin,        ///< a < b ? a : b
  kMax,        ///< a > b ? a : b
  kMinNumber,  ///< fmin
  kMaxNumber,  ///< fmax
  kConvert,
  kSqrt,
  kAbs,   ///< Of a real.
  kCall,  ///< `text` names a built-in function without effects.
};

struct Node;
using Value = const Node*;

struct Node {
  Op op = Op::kConstant;
  Type type;
  std::vector<Value> args;
  std::int64_t integer = 0;  ///< For a real constant, the bits of a double.
  std::string text;
  int id = 0;  ///< Counts up, so that arguments come first, except those of kOpaque.
  bool invariant = false;
};

/// Orders values the same way in every run.
struct ById {
  bool operator()(Value a, Value b) const { return a->id < b->id; }
};

inline bool is_constant(Value value) { return value->op == Op::kConstant; }
inline bool is_constant(Value value, std::int64_t integer) { return is_constant(value) && value->integer == integer; }
inline bool is_true(Value condition) { return is_constant(condition, 1); }
inline bool is_false(Value condition) { return is_constant(condition, 0); }

/// Whether it is an integer division or remainder by something other than a positive constant.
inline bool may_trap(Value value) {
  if ((value->op != Op::kDivide && value->op != Op::kRemainder) || !value->type.is_integer()) return false;
  return !is_constant(value->args[1]) || value->args[1]->integer <= 0;
}

/// The values that `roots` depend on, themselves included, in order of id. It does not look behind a value for which
/// `is_leaf` holds.
std::vector<Value> reachable(const std::vector<Value>& roots, const std::function<bool(Value)>& is_leaf = nullptr);

/// Whether `root` depends on a value for which `is_wanted` holds, or is one.
bool depends_on(Value root, const std::function<bool(Value)>& is_wanted);

/// The pointer that an address is an offset from.
Value root_of(Value address);
/// That offset, if it is a sum of constants.
std::optional<long> constant_offset(Value address);

/// Owns the nodes. Equal expressions are one node, and each builder simplifies what it exactly can.
class Graph {
 public:
  Value constant(Type type, std::int64_t integer);
  Value real(Type type, double number);
  /// The greatest or the least number of a type; for a real, an infinity.
  Value limit(Type type, bool greatest);
  Value truth(bool holds) { return constant(kCondition, holds); }
  Value leaf(Op op, Type type, std::int64_t integer, std::string text = {});
  /// A node that equals no other.
  Node* fresh(Op op, Type type, std::vector<Value> args = {});

  Value unary(Op op, Value a);
  Value binary(Op op, Value a, Value b);
  Value select(Value condition, Value a, Value b);
  Value convert(Type type, Value a);
  Value fetch(Type type, Value address) { return intern({Op::kFetch, type, {address}, 0, {}}); }
  Value call(Type type, std::string name, std::vector<Value> args);

  /// The operation of `like`, which equal arguments make equal, on other arguments.
  Value with_arguments(Value like, const std::vector<Value>& args);

  Value both(Value a, Value b) { return binary(Op::kAnd, a, b); }
  Value either(Value a, Value b) { return binary(Op::kOr, a, b); }
  Value opposite(Value a) { return unary(Op::kNot, a); }
  Value nonzero(Value a) { return opposite(binary(Op::kEqual, a, constant(a->type, 0))); }

  [[nodiscard]] std::size_t size() const { return nodes_.size(); }

 private:
  Value intern(Node node);
  Value logical(Op op, Value a, Value b);
  Value compare(Op op, Value a, Value b);
  Value extreme(Value condition, Value a, Value b);
  Value narrowed(Value value, Type type);

  std::deque<Node> nodes_;
  std::map<std::tuple<Op, Type, std::vector<Value>, std::int64_t, std::string>, Value> interned_;
};

}  // namespace swell::ir
