#include "emit/invariants.hpp"

#include <bit>
#include <cmath>
#include <limits>

namespace swell::emit {

using ir::Op;
using ir::Type;
using ir::Value;

std::string type_code(Type type) {
  if (type == ir::kCondition) return "i32";
  return fmt::format("{}{}", type.kind == Type::kReal ? 'f' : type.kind == Type::kUnsigned ? 'u' : 'i', 8 * type.bytes);
}

void declare_types(Printer& printer, const char* prefix, const std::string& lanes) {
  constexpr std::pair<const char*, const char*> kTypes[] = {
      {"i8", "signed char"}, {"u8", "unsigned char"}, {"i16", "short"}, {"u16", "unsigned short"},
      {"i32", "int"},        {"u32", "unsigned"},     {"i64", "long"},  {"u64", "unsigned long"},
      {"f32", "float"},      {"f64", "double"}};
  for (const auto& [code, name] : kTypes) {
    if (lanes.empty()) {
      printer.line("typedef {0} {1}{2}, __attribute__((may_alias, aligned(1))) {1}any_{2};", name, prefix, code);
    } else {
      printer.line("typedef {0} {1}{2} __attribute__((vector_size({3} * sizeof({0})), unused));", name, prefix, code,
                   lanes);
    }
  }
}

std::string literal(Value constant) {
  const std::string cast = fmt::format("(swell_{})", type_code(constant->type));
  if (constant->type.kind == Type::kReal) {
    const auto number = std::bit_cast<double>(constant->integer);
    const double size = std::fabs(number);
    const std::string digits = std::isnan(size)   ? "__builtin_nan(\"\")"
                               : std::isinf(size) ? "__builtin_inf()"
                                                  : fmt::format("{:#}", size);
    return fmt::format(std::signbit(number) ? fmt::runtime("({}-{})") : fmt::runtime("{}{}"),
                       constant->type.bytes == 8 ? "" : cast, digits);
  }
  if (constant->integer == std::numeric_limits<long>::min()) return cast + "(-0x7fffffffffffffffL - 1)";
  const bool is_long = constant->type == ir::kLong,
             is_int = type_code(constant->type) == "i32" && constant->integer != std::numeric_limits<int>::min();
  return fmt::format(constant->integer < 0 ? fmt::runtime("{}({}{})") : fmt::runtime("{}{}{}"),
                     is_long || is_int ? "" : cast, constant->integer, is_int ? "" : "L");
}

const char* operator_of(Op op) {
  switch (op) {
    case Op::kAdd: return "+";
    case Op::kSubtract: return "-";
    case Op::kMultiply: return "*";
    case Op::kDivide: return "/";
    case Op::kRemainder: return "%";
    case Op::kAnd: return "&";
    case Op::kOr: return "|";
    case Op::kXor: return "^";
    case Op::kShiftLeft: return "<<";
    case Op::kShiftRight: return ">>";
    case Op::kLess: return "<";
    case Op::kLessEqual: return "<=";
    case Op::kEqual: return "==";
    default: throw std::logic_error("an operation without an operator");
  }
}

Invariants::Invariants(Printer& printer, const std::vector<Value>& roots) : printer_(printer) {
  for (const Value root : roots) ++uses_[root];
  for (const Value value : ir::reachable(roots)) {
    for (const Value arg : value->args) ++uses_[arg];
  }
}

void Invariants::define(const std::string& name, Value value) {
  printer_.line("const swell_{} {} = {};", type_code(value->type), name,
                names_.contains(value) ? names_[value] : expression(value));
  if (!ir::is_constant(value)) names_[value] = name;
}

std::string Invariants::variable(Value value) {
  if (ir::is_constant(value)) return literal(value);
  if (!names_.contains(value)) define(fmt::format("swell_{}", value->id), value);
  return names_[value];
}

std::string Invariants::operator()(Value value) {
  const bool is_leaf = value->args.empty() || (value->op == Op::kConvert && value->args[0]->args.empty());
  return names_.contains(value) || (uses_[value] > 1 && !is_leaf) ? variable(value) : expression(value);
}

std::string Invariants::expression(Value value) {
  const std::string type = "swell_" + type_code(value->type);
  const auto arg = [&](int k) { return (*this)(value->args[k]); };
  const std::string real_suffix = value->type.bytes == 4 ? "f" : "";
  const bool is_condition = value->type == ir::kCondition;
  switch (value->op) {
    case Op::kConstant: return literal(value);
    case Op::kSymbol: return fmt::format("({}){}", type, value->text);
    case Op::kLoad: return fmt::format("(*(const swell_any_{}*){})", type_code(value->type), arg(0));
    case Op::kFetch: {
      const std::string address = arg(0), name = fmt::format("swell_fetched_{}", value->id);
      printer_.line("{0} {1}; __builtin_memcpy(&{1}, (const void*){2}, sizeof {1});", type, name, address);
      return names_[value] = name;
    }
    case Op::kConvert:
      return type_code(value->type) == type_code(value->args[0]->type) ? arg(0) : fmt::format("({}){}", type, arg(0));
    case Op::kNegate: return fmt::format("(-{})", arg(0));
    case Op::kNot: return is_condition ? fmt::format("(!{})", arg(0)) : fmt::format("({})~{}", type, arg(0));
    case Op::kSqrt: return fmt::format("__builtin_sqrt{}({})", real_suffix, arg(0));
    case Op::kAbs: return fmt::format("__builtin_fabs{}({})", real_suffix, arg(0));
    case Op::kMin:
    case Op::kMax: {
      const std::string a = variable(value->args[0]), b = variable(value->args[1]);
      return fmt::format("({0} {2} {1} ? {0} : {1})", a, b, value->op == Op::kMin ? '<' : '>');
    }
    default: break;
  }
  std::vector<std::string> args;
  // The nest may guard a division or a shift that is worked out here regardless, so here they are total.
  const bool divides = ir::may_trap(value);
  args.reserve(value->args.size());
  for (const Value operand : value->args) args.push_back(divides ? variable(operand) : (*this)(operand));
  if (divides) {
    const std::string by_minus_one =
        value->op == Op::kDivide ? fmt::format("({})(0UL - (swell_u64){})", type, args[0]) : "0";
    const std::string quotient = fmt::format("{} {} {}", args[0], operator_of(value->op), args[1]);
    if (value->type.kind == Type::kUnsigned) return fmt::format("({} == 0 ? 0 : {})", args[1], quotient);
    return fmt::format("({0} == 0 ? 0 : {0} == -1 ? {1} : {2})", args[1], by_minus_one, quotient);
  }
  switch (value->op) {
    case Op::kSelect: return fmt::format("({} ? {} : {})", args[0], args[1], args[2]);
    case Op::kCall: return fmt::format("{}({})", value->text, fmt::join(args, ", "));
    case Op::kMinNumber: return fmt::format("__builtin_fmin{}({}, {})", real_suffix, args[0], args[1]);
    case Op::kMaxNumber: return fmt::format("__builtin_fmax{}({}, {})", real_suffix, args[0], args[1]);
    case Op::kShiftLeft:
    case Op::kShiftRight:
      return fmt::format("({} {} ({} & {}))", args[0], operator_of(value->op), args[1], 8 * value->type.bytes - 1);
    default: break;
  }
  const bool logical = is_condition && (value->op == Op::kAnd || value->op == Op::kOr);
  return fmt::format("({} {}{} {})", args[0], operator_of(value->op), logical ? operator_of(value->op) : "", args[1]);
}

}  // namespace swell::emit
