#include "passes/slices.hpp"

#include <algorithm>
#include <set>
#include <utility>

namespace swell::passes {
namespace {

using ir::Code;

struct CannotSlice {};

bool contains(const Code& code, const auto& holds) {
  return holds(code) || std::ranges::any_of(code.parts, [&](const Code& part) { return contains(part, holds); });
}

bool is_empty(const Code& code) { return code.kind == Code::kBlock && code.parts.empty(); }

bool assigns(const Code& code) {
  if (code.kind == Code::kPrefix || code.kind == Code::kPostfix) return code.text == "++" || code.text == "--";
  return code.kind == Code::kBinary && code.text.ends_with('=') &&
         !std::set<std::string>{"==", "!=", "<=", ">="}.contains(code.text);
}

Code block_of(std::vector<Code> parts) {
  std::erase_if(parts, is_empty);
  return parts.size() == 1 ? std::move(parts[0]) : Code{Code::kBlock, {}, std::move(parts)};
}

// Puts a copy of each function, with variables of its own, in the place of its call.
class Inliner {
 public:
  Inliner(const ir::Program& program, std::vector<ir::Program::Variable>& variables)
      : program_(program), variables_(variables) {}

  Code run(Code code, const std::map<long, long>& renamed = {}, const Code& result = {}) {
    constexpr long kMostCodes = 20'000;
    if (++codes_ > kMostCodes) throw CannotSlice{};
    for (Code& part : code.parts) part = run(std::move(part), renamed, result);
    if ((code.kind == Code::kVariable || code.kind == Code::kAddress) && renamed.contains(code.number))
      code.number = renamed.at(code.number);
    if (code.kind == Code::kReturn && !code.parts.empty())
      return {Code::kBlock, {}, {assignment(result, code.parts[0]), {Code::kReturn}}};
    return code.kind == Code::kCall ? inlined(code) : code;
  }

 private:
  static Code assignment(const Code& target, const Code& value) {
    return {Code::kBinary, target.type, {target, value}, "="};
  }

  Code added(const ir::Program::Variable& variable) {
    variables_.push_back(variable);
    return {.kind = Code::kVariable, .type = variable.type, .number = std::ssize(variables_) - 1};
  }

  static void drop_last_return(Code& code) {
    if (code.kind == Code::kReturn) code = {};
    if (code.kind == Code::kBlock && !code.parts.empty()) drop_last_return(code.parts.back());
    if (code.kind == Code::kIf) drop_last_return(code.parts[1]), drop_last_return(code.parts[2]);
  }

  Code inlined(const Code& call) {
    const ir::Program::Function& function = program_.functions[call.number];
    std::map<long, long> renamed;
    for (long k = 0; k < std::ssize(program_.variables); ++k) {
      if (program_.variables[k].function == call.number) renamed[k] = added(program_.variables[k]).number;
    }
    Code body;
    for (std::size_t k = 0; k < call.parts.size(); ++k) {
      const long parameter = renamed.at(function.parameters[k]);
      body.parts.push_back(assignment(
          {.kind = Code::kVariable, .type = variables_[parameter].type, .number = parameter}, call.parts[k]));
    }
    const Code result = function.result.kind == ir::Type::kOther ? Code{} : added({"result", function.result});
    body.parts.push_back(run(function.body, renamed, result));
    drop_last_return(body);
    return {Code::kCall, function.result, {std::move(body), result}};
  }

  const ir::Program& program_;
  std::vector<ir::Program::Variable>& variables_;
  long codes_ = 0;
};

// Keeps what the addresses depend on. What is kept only for its effects may be a statement, even within an expression.
class Slicer {
 public:
  explicit Slicer(bool notes_loads) : notes_loads_(notes_loads) {}

  ir::Slice run(const Code& cell) {
    for (std::size_t known = -1; std::exchange(known, slice_.variables.size()) != known; slice_.code = effects(cell))
      slice_.stores = slice_.sites = 0;
    if (std::ranges::any_of(slice_.variables, [&](long variable) { return is_addressed(cell, variable); }))
      throw CannotSlice{};
    return slice_;
  }

 private:
  static bool is_addressed(const Code& cell, long variable) {
    return contains(cell, [&](const Code& code) { return code.kind == Code::kAddress && code.number == variable; });
  }

  static bool is_local(const Code& address) {
    const bool passes_on = address.kind == Code::kBinary && (address.text == "+" || address.text == ",");
    return address.kind == Code::kAddress || (passes_on && is_local(address.parts[address.text == ","]));
  }

  // Running it without its condition only makes for more conflicts.
  static bool is_harmless(const Code& code) {
    return !contains(code, [](const Code& part) {
      return assigns(part) || part.kind == Code::kIndex || part.kind >= Code::kLoop || part.text == "/" ||
             part.text == "%";
    });
  }

  static long size_of(ir::Type type) { return std::max(type.bytes, 1L); }

  Code note(const Code& address, long bytes, bool is_store) {
    constexpr long kWidest = 64;
    if (is_local(address) || !(is_store || notes_loads_)) return effects(address);
    if (bytes > kWidest) throw CannotSlice{};
    return {Code::kNote, {ir::Type::kOther, bytes}, {value(address)}, {}, is_store ? slice_.stores++ : -1};
  }

  Code value(const Code& code) {
    Code kept = {code.kind, code.type, {}, code.text, code.number, code.constant};
    if (code.kind == Code::kVariable) slice_.variables.insert(code.number);
    if (code.kind == Code::kCopy || (code.kind == Code::kMemory && is_local(code.parts[0])) ||
        (assigns(code) && code.parts[0].kind != Code::kVariable))
      throw CannotSlice{};
    if (code.kind == Code::kMemory) kept.kind = Code::kIndex, kept.number = slice_.sites++;
    for (const Code& part : code.parts) {
      const bool is_unused =
          (code.kind == Code::kCall || (code.kind == Code::kBinary && code.text == ",")) && kept.parts.empty();
      kept.parts.push_back(is_unused ? effects(part) : value(part));
    }
    return kept;
  }

  Code branches(const Code& condition, Code yes, Code no) {
    const bool has_data = contains(
        condition, [](const Code& part) { return part.kind == Code::kMemory || part.type.kind == ir::Type::kReal; });
    if ((is_empty(yes) && is_empty(no)) || (has_data && is_harmless(yes) && is_harmless(no)))
      return block_of({effects(condition), yes, no});
    return {Code::kIf, {}, {value(condition), std::move(yes), std::move(no)}};
  }

  Code assignment(const Code& code) {
    const Code& target = code.parts[0];
    if (target.kind == Code::kVariable && slice_.variables.contains(target.number)) return value(code);
    return block_of({code.parts.size() > 1 ? effects(code.parts[1]) : Code{},
                     target.kind == Code::kMemory ? note(target.parts[0], size_of(target.type), true) : Code{}});
  }

  // A loop's own jumps do not make it worth keeping.
  Code loop(const Code& code) {
    const Code test = effects(code.parts[0]), step = effects(code.parts[1]), body = effects(code.parts[2]);
    const auto matters = [](const Code& part) {
      return assigns(part) || part.kind == Code::kNote || part.kind == Code::kReturn;
    };
    if (!contains(block_of({test, step, body}), matters)) return {};
    return {code.kind, {}, {value(code.parts[0]), step, body}};
  }

  Code effects(const Code& code) {
    if (assigns(code)) return assignment(code);
    switch (code.kind) {
      case Code::kMemory: return note(code.parts[0], size_of(code.type), false);
      case Code::kCopy:
        return block_of({code.parts.size() > 1 ? note(code.parts[1], code.number, false) : Code{},
                         note(code.parts[0], code.number, true)});
      case Code::kIf:
      case Code::kChoice: return branches(code.parts[0], effects(code.parts[1]), effects(code.parts[2]));
      case Code::kLoop:
      case Code::kDoWhile: return loop(code);
      case Code::kVector: throw CannotSlice{};
      case Code::kSwitch: return {code.kind, {}, {value(code.parts[0]), effects(code.parts[1])}};
      case Code::kCall: {
        Code body = effects(code.parts[0]);
        return is_empty(body) ? body : Code{code.kind, {}, {std::move(body), {}}};
      }
      case Code::kLabel:
      case Code::kBreak:
      case Code::kContinue:
      case Code::kReturn: return code;
      default: break;
    }
    if (code.kind == Code::kBinary && code.text == "&&") return branches(code.parts[0], effects(code.parts[1]), {});
    if (code.kind == Code::kBinary && code.text == "||") return branches(code.parts[0], {}, effects(code.parts[1]));
    std::vector<Code> parts(code.parts.size());
    std::ranges::transform(code.parts, parts.begin(), [&](const Code& part) { return effects(part); });
    return block_of(std::move(parts));
  }

  bool notes_loads_;
  ir::Slice slice_;
};

}  // namespace

std::optional<ir::Slices> cut_slices(const ir::Nest& nest, const std::vector<ir::Role>& roles) {
  const auto* const program = nest.program ? std::get_if<ir::Program>(nest.program.get()) : nullptr;
  const auto is_data = [](ir::Value value) { return value->op == ir::Op::kLoad || value->op == ir::Op::kOpaque; };
  const auto is_indirect = [&](const ir::Access& access) { return ir::depends_on(access.address, is_data); };
  if (nest.rank() != 1 || !program || nest.hidden || nest.may_throw || !nest.may_use_statics ||
      std::ranges::none_of(nest.accesses, is_indirect))
    return std::nullopt;
  ir::Slices slices{program->variables, program->captures, program->indices[0], {}, {}, {}, {}};
  for (const ir::Access& access : nest.accesses) {
    if (!access.is_variable && access.part != ir::Part::kHeader) continue;
    if (!access.address->invariant) return std::nullopt;
    (access.is_store ? slices.assigned : slices.read).push_back(access);
  }
  try {
    const Code cell = Inliner(*program, slices.variables).run(program->cell);
    slices.stores = Slicer(false).run(cell), slices.touches = Slicer(true).run(cell);
  } catch (const CannotSlice&) {
    return std::nullopt;
  }
  // An iteration's slice starts afresh, so it cannot have a value from the one before.
  slices.touches.variables.insert(slices.stores.variables.begin(), slices.stores.variables.end());
  for (const long variable : slices.touches.variables) {
    const int scalar = slices.variables[variable].scalar;
    if (scalar >= 0 && (nest.scalars[scalar].is_solved() || roles[scalar].fold > ir::Fold::kLast)) return std::nullopt;
  }
  return slices;
}

}  // namespace swell::passes
