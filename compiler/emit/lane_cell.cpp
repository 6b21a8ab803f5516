#include "emit/lane_cell.hpp"

#include <algorithm>
#include <set>

#include "emit/invariants.hpp"

namespace swell::emit {
namespace {

using ir::Op;
using ir::Type;
using ir::Value;

class CellPrinter {
 public:
  CellPrinter(Printer& printer, const ir::Schedule& schedule)
      : printer_(printer),
        nest_(std::get<ir::LanePlan>(schedule.lanes).nest),
        schedule_(schedule),
        plan_(std::get<ir::LanePlan>(schedule.lanes)),
        rank_(nest_.rank()) {}

  std::vector<Value> print() {
    for (int w = 0; w < std::ssize(plan_.windows); ++w) {
      const ir::Window& window = plan_.windows[w];
      if (window.inherits)
        store_staged(w, {}, define(vector_type(window.type), "old", staged(w, {-window.period, 0})), nullptr);
    }
    for (const auto& [k, placement] : plan_.placements) {
      const ir::Access& access = nest_.accesses[k];
      access.is_store ? store(access, placement) : load(access, placement);
    }
    std::vector<std::pair<int, std::string>> scalars;
    for (int w = 0; w < std::ssize(plan_.windows); ++w) {
      if (plan_.windows[w].scalar >= 0)
        scalars.emplace_back(w, lanes(nest_.scalars[plan_.windows[w].scalar].in_cell().end));
    }
    for (const auto& [w, value] : scalars) store_staged(w, {}, value, nullptr);
    return {invariants_.begin(), invariants_.end()};
  }

 private:
  std::string define(const std::string& type, const std::string& stem, const std::string& expression) {
    std::string name = fmt::format("{}_{}", stem, ++defined_);
    printer_.line("const {} {} = {};", type, name, expression);
    return name;
  }

  // The user's name, unless the result could be one of this file's own.
  [[nodiscard]] std::string stem_of(Value value) const {
    const auto found = nest_.names.find(value);
    const bool usable = found != nest_.names.end() && found->second != "all" && found->second != "at" &&
                        !found->second.starts_with('_') && found->second != "line" && found->second != "pitch" &&
                        found->second != "ahead" && !found->second.empty();
    return usable ? found->second : "t";
  }

  std::string scalar(Value invariant) {
    if (ir::is_constant(invariant)) return literal(invariant);
    invariants_.insert(invariant);
    return fmt::format("values.v{}", invariant->id);
  }

  /// The size of a condition's lanes is that of what it compared.
  [[nodiscard]] long mask_bytes(Value condition) const {
    if (condition->invariant) return plan_.widest;
    return condition->args[0]->type == ir::kCondition ? mask_bytes(condition->args[condition->args[0]->invariant])
                                                      : condition->args[0]->type.bytes;
  }

  std::string resized(const std::string& mask, long from, long to) {
    if (from == to) return mask;
    std::string& name = resized_[{mask, to}];
    if (name.empty()) name = converted(mask, {Type::kSigned, from}, {Type::kSigned, to}, "mask");
    return name;
  }

  std::string mask(Value condition, long bytes) { return resized(lanes(condition), mask_bytes(condition), bytes); }
  std::string active(long bytes) { return resized("active", plan_.widest, bytes); }

  // GCC converts in one step only between neighbouring sizes, and between reals and integers of 4 bytes or more.
  std::string converted(std::string name, Type from, Type to, const std::string& stem) {
    while (from != to) {
      Type next = to;
      if (from.kind == Type::kReal && to.bytes < 4) next = {Type::kSigned, 4};
      if (to.kind == Type::kReal && from.bytes < 4) next = {Type::kSigned, 4};
      if (from.is_integer() && to.is_integer() && from.bytes > 2 * to.bytes) next = {to.kind, from.bytes / 2};
      name = define(vector_type(next), stem, fmt::format("SWELL_CONVERT({}, {})", vector_type(next), name));
      from = next;
    }
    return name;
  }

  static std::string select(Type type, const std::string& mask, const std::string& a, const std::string& b) {
    return fmt::format("SWELL_SELECT({}, {}, {}, {}, {})", vector_type(type), mask_type(type.bytes), mask, a, b);
  }

  std::string lanes(Value value) {
    if (value->invariant) {
      invariants_.insert(value);
      return fmt::format("all_{}", value->id);
    }
    if (const auto known = names_.find(value); known != names_.end()) return known->second;
    for (const Value arg : value->args) lanes(arg);
    if (const auto statement = nest_.statements.upper_bound(value->id); statement != nest_.statements.begin()) {
      printer_.origin(std::prev(statement)->second);
    }
    if (value->op == Op::kConvert && value->args[0]->type != ir::kCondition) {
      return names_[value] = converted(lanes(value->args[0]), value->args[0]->type, value->type, stem_of(value));
    }
    const std::string type = value->type == ir::kCondition ? mask_type(mask_bytes(value)) : vector_type(value->type);
    return names_[value] =
               define(type, value->type == ir::kCondition ? "mask" : stem_of(value), expression(value, type));
  }

  std::string expression(Value value, const std::string& type) {
    const auto arg = [&](int k) {
      return value->args[k]->type == ir::kCondition
                 ? mask(value->args[k], value->type == ir::kCondition ? mask_bytes(value) : value->type.bytes)
                 : lanes(value->args[k]);
    };
    const std::string bits = mask_type(value->type.bytes);
    const auto pairwise = [&](const char* macro) {
      return fmt::format("{}({}, {}, {}, {})", macro, type, bits, arg(0), arg(1));
    };
    switch (value->op) {
      case Op::kIndex: return index(value);
      case Op::kCarried: {
        const auto window = std::ranges::find(plan_.windows, value->integer, &ir::Window::scalar);
        // A term of an ordered sum starts from nothing.
        if (window->kind == ir::Window::kGrid) return lanes(nest_.graph->real(value->type, -0.0));
        return staged(static_cast<int>(window - plan_.windows.begin()), {});
      }
      case Op::kConvert: return fmt::format("__builtin_convertvector(-{}, {})", arg(0), type);
      case Op::kNegate: return "-" + arg(0);
      case Op::kNot: return "~" + arg(0);
      case Op::kSqrt: return fmt::format("SWELL_SQRT({}, {})", type, arg(0));
      case Op::kAbs:
        return fmt::format("({})(({}){} & {})", type, bits, arg(0),
                           value->type.bytes == 4 ? "0x7fffffff" : "0x7fffffffffffffffL");
      case Op::kSelect: {
        const std::string chosen = arg(0);
        return select(value->type, chosen, arg(1), arg(2));
      }
      case Op::kMin: return pairwise("SWELL_MIN");
      case Op::kMax: return pairwise("SWELL_MAX");
      case Op::kMinNumber: return pairwise("SWELL_MIN_NUMBER");
      case Op::kMaxNumber: return pairwise("SWELL_MAX_NUMBER");
      default: break;
    }
    const std::string a = arg(0);
    std::string b = arg(1);
    const Value right = value->args[1];
    if (value->op == Op::kShiftLeft || value->op == Op::kShiftRight) {
      b = fmt::format("({} & {})", right->invariant ? scalar(right) : b, 8 * value->type.bytes - 1);
    } else if (ir::may_trap(value)) {
      // A lane that is switched off, or holds no cell, must not trap.
      std::string traps = fmt::format("({})({} == 0)", bits, b);
      if (value->type.kind == Type::kSigned)
        traps += fmt::format(" | (({0})({1} == -1) & ({0})({2} == -{3} - 1))", bits, b, a,
                             value->type.bytes == 4 ? "0x7fffffff" : "0x7fffffffffffffffL");
      b = define(type, "divisor",
                 select(value->type, define(bits, "mask", traps), fmt::format("({} - {} + 1)", b, b), b));
    }
    if (value->type == ir::kCondition && right->type != ir::kCondition)
      return fmt::format("SWELL_COMPARE({}, {}, {}, {})", type, a, operator_of(value->op), b);
    return fmt::format("{} {} {}", a, operator_of(value->op), b);
  }

  /// The iteration on an axis of the cell in lane 0, and how much it grows from lane to lane.
  [[nodiscard]] std::pair<std::string, long> iteration(int axis) const {
    if (axis == rank_ - 1) return {"first_column", -schedule_.row_skew};
    if (axis == rank_ - 2) return {"first_row", 1};
    return {fmt::format("block.outer[{}]", axis), 0};
  }

  std::string index(Value value) {
    const ir::Loop& loop = nest_.loops[value->integer];
    const auto [first, growth] = iteration(static_cast<int>(value->integer));
    const std::string code = type_code({Type::kUnsigned, value->type.bytes}),
                      type = vector_type({Type::kUnsigned, value->type.bytes});
    return fmt::format("({})(SWELL_EACH({}, (swell_{})(swell_lane * {}L)) + (swell_{})({} + {} * {}L))",
                       vector_type(value->type), type, code, growth * loop.step(), code,
                       scalar(schedule_.firsts[value->integer]), first, loop.step());
  }

  /// An expression of swell_lane.
  std::string linear(const ir::Linear& form) {
    std::string text = scalar(form.origin);
    for (int axis = 0; axis < rank_; ++axis) {
      if (ir::is_constant(form.strides[axis], 0)) continue;
      const auto [first, growth] = iteration(axis);
      text += fmt::format(" + {} * ({} + {}L * swell_lane)", scalar(form.strides[axis]), first, growth);
    }
    return text;
  }

  /// Likewise.
  std::string address(const ir::Address& address) {
    std::string text = linear(address.bytes);
    if (address.table >= 0) {
      const Value table = nest_.graph->leaf(Op::kSymbol, ir::kLong, 0, fmt::format("swell_table{}", address.table));
      text += fmt::format(" + SWELL_ROW_AT((const long*){}, {}, {})", scalar(table),
                          schedule_.tables[address.table].ring.size(), linear(address.entry));
    }
    for (const auto& [factor, value] : address.gathered)
      text += fmt::format(" + {} * (long){}[swell_lane]", scalar(factor), lanes(value));
    return text;
  }

  /// An expression of swell_lane: whether the lane has a cell that makes the access.
  std::string wanted(const ir::Access& access) {
    const std::string has_cell = "(!edge || active[swell_lane])";
    return ir::is_true(access.guard) ? has_cell : fmt::format("{} && {}[swell_lane]", has_cell, lanes(access.guard));
  }

  [[nodiscard]] std::string line_of(int window, const ir::Tap& tap) const {
    const long steps = tap.column + schedule_.row_skew * tap.row;
    if (steps == 0 || plan_.windows[window].kind == ir::Window::kPerRow) return fmt::format("at_{}", window);
    return fmt::format("at_{0} {1} {2} * pitch_{0}", window, steps < 0 ? '-' : '+', std::abs(steps));
  }

  [[nodiscard]] std::string staged(int window, const ir::Tap& tap) const {
    const Type type = plan_.windows[window].type;
    if (tap.row == 0) return fmt::format("SWELL_LOAD({}, {})", vector_type(type), line_of(window, tap));
    return fmt::format("SWELL_LOAD_SHIFTED({}, {}, {}, {})", vector_type(type), mask_type(type.bytes),
                       line_of(window, tap), tap.row);
  }

  void load(const ir::Access& access, const ir::Placement& placement) {
    const std::string type = vector_type(access.type), name = fmt::format("{}_{}", stem_of(access.value), ++defined_);
    names_[access.value] = name;
    if (placement.window < 0) {
      const std::string when = wanted(access), where = address(placement.address);
      printer_.origin(access.site);
      printer_.line("{} {} = {{0}}; /* {} */", type, name, quoted(access.site.text));
      return printer_.line("SWELL_GATHER({}, {}, {});", name, when, where);
    }
    const ir::Window& window = plan_.windows[placement.window];
    const ir::Tap& tap = window.taps[placement.tap];
    printer_.origin(access.site);
    printer_.line("{}{} {} = {}; /* {} */", tap.certain ? "const " : "", type, name, staged(placement.window, tap),
                  quoted(access.site.text));
    if (tap.certain) return;
    // Beside the plane, only what some cell is certain to touch was staged.
    const std::string when = wanted(access), where = address(placement.address);
    printer_.line(
        "if (edge) SWELL_GATHER({}, ((unsigned long)(first_row + swell_lane + {}L) >= (unsigned long){} || "
        "(unsigned long)(first_column - {}L * swell_lane + {}L) >= (unsigned long)columns) && {}, {});",
        name, tap.row, scalar(schedule_.counts[rank_ - 2]), schedule_.row_skew, tap.column, when, where);
  }

  void store(const ir::Access& access, const ir::Placement& placement) {
    if (placement.window >= 0) {
      const std::string value = lanes(access.outcome ? access.outcome : access.value);
      const Value guard = access.outcome || ir::is_true(access.guard) ? nullptr : access.guard;
      if (guard) mask(guard, access.type.bytes);
      printer_.origin(access.site);
      return store_staged(placement.window, plan_.windows[placement.window].taps[placement.tap], value, guard);
    }
    const std::string value = lanes(access.value), when = wanted(access), where = address(placement.address);
    printer_.origin(access.site);
    const std::string copy = fmt::format("stored_{}", ++defined_);
    printer_.line("{} {} = {};", vector_type(access.type), copy, value);
    printer_.line("SWELL_SCATTER({}, {}, {});", copy, when, where);
  }

  void store_staged(int window, const ir::Tap& tap, std::string value, Value guard) {
    const Type type = plan_.windows[window].type;
    const std::string old = define(vector_type(type), "old", staged(window, tap));
    if (guard) value = define(vector_type(type), "t", select(type, mask(guard, type.bytes), value, old));
    const std::string stored =
        define(vector_type(type), "stored",
               fmt::format("edge ? {} : {}", select(type, active(type.bytes), value, old), value));
    printer_.line("SWELL_STORE({}{}, {});", line_of(window, tap),
                  tap.row ? fmt::format(" + {}", tap.row * type.bytes) : "", stored);
  }

  Printer& printer_;
  const ir::Nest& nest_;
  const ir::Schedule& schedule_;
  const ir::LanePlan& plan_;
  int rank_;
  int defined_ = 0;
  std::map<Value, std::string> names_;
  std::map<std::pair<std::string, long>, std::string> resized_;
  std::set<Value, ir::ById> invariants_;
};

}  // namespace

std::string vector_type(Type type) { return "v" + type_code(type); }
std::string mask_type(long bytes) { return fmt::format("vi{}", 8 * bytes); }

Type splat_type(Value invariant, const ir::LanePlan& plan) {
  return invariant->type == ir::kCondition ? Type{Type::kSigned, plan.widest} : invariant->type;
}

std::vector<Value> print_lane_cell(Printer& printer, const ir::Schedule& schedule) {
  return CellPrinter(printer, schedule).print();
}

}  // namespace swell::emit
