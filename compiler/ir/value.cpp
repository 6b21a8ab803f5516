#include "ir/value.hpp"

#include <algorithm>
#include <bit>
#include <cmath>
#include <optional>
#include <set>

namespace swell::ir {
namespace {

std::int64_t wrapped(Type type, std::uint64_t bits) {
  if (!type.is_integer() || type.bytes == 8) return static_cast<std::int64_t>(bits);
  const long spare = 64 - 8 * type.bytes;
  return type.kind == Type::kSigned ? static_cast<std::int64_t>(bits << spare) >> spare
                                    : static_cast<std::int64_t>(bits << spare >> spare);
}

std::optional<std::uint64_t> fold(Op op, Type type, std::int64_t x, std::int64_t y) {
  const auto a = static_cast<std::uint64_t>(x), b = static_cast<std::uint64_t>(y);
  const bool is_signed = type.kind == Type::kSigned, less = is_signed ? x < y : a < b;
  switch (op) {
    case Op::kAdd: return a + b;
    case Op::kSubtract: return a - b;
    case Op::kMultiply: return a * b;
    case Op::kAnd: return a & b;
    case Op::kOr: return a | b;
    case Op::kXor: return a ^ b;
    case Op::kLess: return less;
    case Op::kLessEqual: return less || a == b;
    case Op::kEqual: return a == b;
    case Op::kMin: return less ? a : b;
    case Op::kMax: return less ? b : a;
    default: break;
  }
  if (y <= 0) return std::nullopt;
  if (op == Op::kDivide) return is_signed ? x / y : a / b;
  if (op == Op::kRemainder) return is_signed ? x % y : a % b;
  if (y >= 8 * type.bytes) return std::nullopt;
  return op == Op::kShiftLeft ? a << b : is_signed ? x >> y : a >> b;
}

bool is_widening(Value value) {
  if (value->op != Op::kConvert || !value->type.is_integer()) return false;
  return value->args[0]->type.is_integer() && holds(value->type, value->args[0]->type);
}

bool are_opposite(Value a, Value b) {
  return (a->op == Op::kNot && a->args[0] == b) || (b->op == Op::kNot && b->args[0] == a);
}

}  // namespace

bool holds(Type to, Type from) {
  return to.kind == from.kind ? to.bytes >= from.bytes : to.kind == Type::kSigned && to.bytes > from.bytes;
}

std::vector<Value> reachable(const std::vector<Value>& roots, const std::function<bool(Value)>& is_leaf) {
  std::set<Value, ById> seen;
  for (std::vector<Value> pending = roots; !pending.empty();) {
    const Value value = pending.back();
    pending.pop_back();
    if (!seen.insert(value).second || (is_leaf && is_leaf(value))) continue;
    pending.insert(pending.end(), value->args.begin(), value->args.end());
  }
  return {seen.begin(), seen.end()};
}

bool depends_on(Value root, const std::function<bool(Value)>& is_wanted) {
  return std::ranges::any_of(reachable({root}), is_wanted);
}

Value root_of(Value address) {
  while (address->op == Op::kAdd) address = address->args[0];
  return address;
}

std::optional<long> constant_offset(Value address) {
  long bytes = 0;
  for (; address->op == Op::kAdd; address = address->args[0]) {
    if (!is_constant(address->args[1])) return std::nullopt;
    bytes += address->args[1]->integer;
  }
  return bytes;
}

Node* Graph::fresh(Op op, Type type, std::vector<Value> args) {
  return &nodes_.emplace_back(Node{op, type, std::move(args), 0, {}, static_cast<int>(nodes_.size())});
}

Value Graph::intern(Node node) {
  Value& known = interned_[{node.op, node.type, node.args, node.integer, node.text}];
  if (known) return known;
  node.id = static_cast<int>(nodes_.size());
  node.invariant = node.op != Op::kIndex && node.op != Op::kCarried && std::ranges::all_of(node.args, &Node::invariant);
  return known = &nodes_.emplace_back(std::move(node));
}

Value Graph::constant(Type type, std::int64_t integer) {
  if (type.kind == Type::kOther) return fresh(Op::kOpaque, type);
  if (type.kind == Type::kReal) return real(type, static_cast<double>(integer));
  return leaf(Op::kConstant, type, wrapped(type, integer));
}

Value Graph::real(Type type, double number) { return leaf(Op::kConstant, type, std::bit_cast<std::int64_t>(number)); }

Value Graph::limit(Type type, bool greatest) {
  if (type.kind == Type::kReal) return real(type, greatest ? HUGE_VAL : -HUGE_VAL);
  const std::uint64_t least = type.kind == Type::kSigned ? 1UL << (8 * type.bytes - 1) : 0;
  return constant(type, static_cast<std::int64_t>(greatest ? ~least : least));
}

Value Graph::leaf(Op op, Type type, std::int64_t integer, std::string text) {
  return intern({op, type, {}, integer, std::move(text)});
}

Value Graph::call(Type type, std::string name, std::vector<Value> args) {
  return intern({Op::kCall, type, std::move(args), 0, std::move(name)});
}

Value Graph::with_arguments(Value like, const std::vector<Value>& args) {
  switch (like->op) {
    case Op::kFetch: return fetch(like->type, args[0]);
    case Op::kCall: return call(like->type, like->text, args);
    case Op::kConvert: return convert(like->type, args[0]);
    case Op::kSelect: return select(args[0], args[1], args[2]);
    default: return args.size() == 1 ? unary(like->op, args[0]) : binary(like->op, args[0], args[1]);
  }
}

Value Graph::unary(Op op, Value a) {
  if (a->type.kind == Type::kOther) return fresh(Op::kOpaque, a->type, {a});
  if (op == Op::kNot && a->op == Op::kNot) return a->args[0];
  if (is_constant(a) && a->type == kCondition) return truth(!a->integer);
  if (is_constant(a) && a->type.is_integer()) {
    const auto bits = static_cast<std::uint64_t>(a->integer);
    return constant(a->type, static_cast<std::int64_t>(op == Op::kNot ? ~bits : -bits));
  }
  return intern({op, a->type, {a}, 0, {}});
}

Value Graph::logical(Op op, Value a, Value b) {
  const bool neutral = op == Op::kAnd;
  if (is_constant(a)) return a->integer == neutral ? b : a;
  if (is_constant(b)) return b->integer == neutral ? a : b;
  if (a == b) return a;
  if (are_opposite(a, b)) return truth(!neutral);
  if (op == Op::kOr && a->op == Op::kAnd && b->op == Op::kAnd && a->args[0] == b->args[0]) {
    return both(a->args[0], either(a->args[1], b->args[1]));
  }
  return intern({op, kCondition, {a, b}, 0, {}});
}

// The value in a narrower integer type, if it is known to fit; otherwise null.
Value Graph::narrowed(Value value, Type type) {
  if (is_widening(value)) return value->args[0]->type == type ? value->args[0] : nullptr;
  const bool fits = is_constant(value) && wrapped(type, value->integer) == value->integer;
  return fits ? constant(type, value->integer) : nullptr;
}

Value Graph::compare(Op op, Value a, Value b) {
  if (op == Op::kEqual && a->op == Op::kConvert && a->args[0]->type == kCondition && is_constant(b, 0)) {
    return opposite(a->args[0]);
  }
  if (op == Op::kEqual && is_widening(a) && is_constant(b, 0) && a->args[0]->op == Op::kConvert) {
    return compare(op, a->args[0], constant(a->args[0]->type, 0));
  }
  return intern({op, kCondition, {a, b}, 0, {}});
}

Value Graph::binary(Op op, Value a, Value b) {
  const bool compares = op == Op::kLess || op == Op::kLessEqual || op == Op::kEqual;
  const Type type = compares ? kCondition : a->type;
  if (a->type.kind == Type::kOther || b->type.kind == Type::kOther) return fresh(Op::kOpaque, type, {a, b});
  if (a->type == kCondition) return logical(op, a, b);
  if (a->type.kind != Type::kReal && is_constant(b)) {
    if (is_constant(a)) {
      if (const auto bits = fold(op, a->type, a->integer, b->integer)) return constant(type, static_cast<long>(*bits));
    }
    if (b->integer == 0 && (op == Op::kAdd || op == Op::kSubtract)) return a;
    if (b->integer == 1 && (op == Op::kMultiply || op == Op::kDivide)) return a;
    if (b->integer == 0 && op == Op::kMultiply) return b;
    if (op == Op::kXor && a->op == Op::kXor && a->args[1] == b) return a->args[0];
  }
  if (a->type.is_integer() && is_constant(a, 0) && op == Op::kAdd) return b;
  if (a->type.is_integer() && is_constant(a, 1) && op == Op::kMultiply) return b;
  return compares ? compare(op, a, b) : intern({op, type, {a, b}, 0, {}});
}

// `condition ? a : b` as a minimum or maximum, or null.
Value Graph::extreme(Value condition, Value a, Value b) {
  if (condition->op == Op::kNot) return extreme(condition->args[0], b, a);
  const bool orders = condition->op == Op::kLess || (condition->op == Op::kLessEqual && a->type.is_integer());
  if (!orders || !a->type.is_number()) return nullptr;
  Value low = condition->args[0], high = condition->args[1];
  if (low->type != a->type && low->type.is_integer() && a->type.is_integer() && holds(low->type, a->type)) {
    low = narrowed(low, a->type);
    high = narrowed(high, a->type);
  }
  if (low == a && high == b) return binary(Op::kMin, a, b);
  if (low == b && high == a) return binary(Op::kMax, a, b);
  return nullptr;
}

Value Graph::select(Value condition, Value a, Value b) {
  if (is_constant(condition)) return condition->integer ? a : b;
  if (a == b) return a;
  if (a->type.kind == Type::kOther || a->type != b->type) return fresh(Op::kOpaque, a->type, {condition, a, b});
  if (a->type == kCondition) return either(both(condition, a), both(opposite(condition), b));
  if (const Value found = extreme(condition, a, b)) return found;
  if (condition->op == Op::kAnd) {
    for (const int k : {0, 1}) {
      if (const Value found = extreme(condition->args[k], a, b)) return select(condition->args[1 - k], found, b);
    }
  }
  if (condition->op == Op::kNot) return select(condition->args[0], b, a);
  return intern({Op::kSelect, a->type, {condition, a, b}, 0, {}});
}

Value Graph::convert(Type type, Value a) {
  if (type.kind == Type::kOther || a->type.kind == Type::kOther) return fresh(Op::kOpaque, type, {a});
  if (type == a->type) return a;
  const bool from_whole = a->type.is_integer() || a->type == kCondition;
  if (is_constant(a) && from_whole && type.kind != Type::kReal) return constant(type, a->integer);
  if (type.is_integer() && (is_widening(a) || (a->op == Op::kConvert && a->args[0]->type == kCondition))) {
    return convert(type, a->args[0]);
  }
  // `short best = best > x ? best : x` is a maximum of shorts.
  if ((a->op == Op::kMin || a->op == Op::kMax) && type.is_integer() && a->type.is_integer() && holds(a->type, type)) {
    const Value x = narrowed(a->args[0], type), y = narrowed(a->args[1], type);
    if (x && y) return binary(a->op, x, y);
  }
  return intern({Op::kConvert, type, {a}, 0, {}});
}

}  // namespace swell::ir
