#include "passes/polyhedra.hpp"

#include <fmt/format.h>
#include <isl/options.h>
#include <isl/set.h>

#include <algorithm>

namespace swell::passes {
namespace {

using ir::Op;
using ir::Value;

// About a second.
constexpr unsigned long kMostOperations = 6'000'000;
constexpr int kMostGuardTerms = 24;
const char* const kAlways = "0 = 0";

std::string numbered(const char* prefix, std::size_t count) {
  std::string list;
  for (std::size_t k = 0; k < count; ++k) list += fmt::format("{}{}{}", k ? ", " : "", prefix, k);
  return list;
}

}  // namespace

Polyhedra::Polyhedra(const ir::Nest& nest, const Space& space, Algebra& algebra)
    : nest_(nest), space_(space), algebra_(algebra), context_(isl_ctx_alloc(), isl_ctx_free) {
  isl_options_set_on_error(context_.get(), ISL_ON_ERROR_CONTINUE);
  isl_ctx_set_max_operations(context_.get(), kMostOperations);
}

// A product of invariants is a parameter of its own: isl does not know that it is one, which errs on the safe side.
std::string Polyhedra::name_of(const Polynomial::Monomial& monomial) {
  if (!monomial[0]->invariant) {
    return monomial[0]->op == Op::kIndex ? fmt::format("x{}", monomial[0]->integer)
                                         : fmt::format("k{}", monomial[0]->id);
  }
  if (std::ranges::count(parameters_, monomial) == 0) parameters_.push_back(monomial);
  return fmt::format("p{}", std::ranges::find(parameters_, monomial) - parameters_.begin());
}

std::optional<std::string> Polyhedra::affine(const Polynomial& polynomial) {
  for (const Value variable : polynomial.variables()) {
    const bool counts = variable->op == Op::kIndex || variable->op == Op::kInnerIndex;
    if (!counts || !polynomial.coefficient(variable).as_constant()) return std::nullopt;
  }
  const Polynomial expanded = space_.in_iterations(polynomial);
  std::string text = "0";
  for (const auto& [monomial, coefficient] : expanded.terms()) {
    text += fmt::format(" {} {}{}", coefficient < 0 ? '-' : '+', std::abs(coefficient),
                        monomial.empty() ? "" : name_of(monomial));
  }
  return text;
}

std::string Polyhedra::comparison(Value condition, bool holds) {
  const auto is_data = [](Value part) {
    return part->op == Op::kLoad || part->op == Op::kCarried || part->op == Op::kOpaque;
  };
  const auto is_leaf = [](Value part) { return part->invariant || part->op == Op::kInnerIndex; };
  if (condition->invariant || !condition->args[0]->type.is_integer() ||
      std::ranges::any_of(ir::reachable({condition}, is_leaf), is_data)) {
    return kAlways;
  }
  // A trial first, so that a comparison which isl cannot use leaves no assumption to check.
  Algebra trial(nest_);
  if (!affine(trial.exact(condition->args[0]) - trial.exact(condition->args[1]))) return kAlways;
  const std::string difference = *affine(algebra_.exact(condition->args[0]) - algebra_.exact(condition->args[1]));
  if (condition->op == Op::kEqual) return holds ? difference + " = 0" : fmt::format("({0} < 0 or {0} > 0)", difference);
  if (condition->op == Op::kLess) return difference + (holds ? " < 0" : " >= 0");
  return difference + (holds ? " <= 0" : " > 0");
}

// A formula that holds at least wherever the condition has the given truth.
std::string Polyhedra::formula(Value condition, bool holds, int& budget) {
  if (--budget < 0) return kAlways;
  switch (condition->op) {
    case Op::kNot: return formula(condition->args[0], !holds, budget);
    case Op::kLess:
    case Op::kLessEqual:
    case Op::kEqual: return comparison(condition, holds);
    case Op::kAnd:
    case Op::kOr: break;
    default: return kAlways;
  }
  const bool needs_both = (condition->op == Op::kAnd) == holds;
  const std::string b = formula(condition->args[1], holds, budget), a = formula(condition->args[0], holds, budget);
  if (a == kAlways || b == kAlways) return !needs_both ? kAlways : a == kAlways ? b : a;
  return fmt::format("({} {} {})", a, needs_both ? "and" : "or", b);
}

// Each other value in it becomes a variable. A minimum, a maximum or a choice gets a definition; the rest stay free.
std::optional<std::string> Polyhedra::with_atoms(const Polynomial& polynomial,
                                                 std::map<int, std::string>& definitions) {
  Polynomial rest = polynomial;
  std::string atoms;
  for (const Value atom : polynomial.variables()) {
    const std::optional<long> factor = polynomial.coefficient(atom).as_constant();
    if (!factor) return std::nullopt;
    if (atom->op == Op::kIndex) continue;
    rest = rest.with(atom, 0);
    const std::string name = fmt::format("m{}", atom->id);
    atoms += fmt::format(" {} {}{}", *factor < 0 ? '-' : '+', std::abs(*factor), name);
    const bool chooses = atom->op == Op::kSelect;
    if (!definitions.emplace(atom->id, kAlways).second || (!chooses && atom->op != Op::kMin && atom->op != Op::kMax))
      continue;
    const auto compared = [&](Value side, const char* relation) {
      Algebra trial(nest_);
      const Polynomial read = trial.exact(side);
      const auto varies = [](const Assumption& assumption) { return !assumption.polynomial.invariant(); };
      const auto text = std::ranges::any_of(trial.take_assumptions(), varies)
                            ? std::nullopt
                            : with_atoms(algebra_.exact(side), definitions);
      return text ? fmt::format("{} {} {}", name, relation, *text) : kAlways;
    };
    const Value a = atom->args[chooses], b = atom->args[chooses + 1];
    const char* const relation = atom->op == Op::kMin ? "<=" : ">=";
    int budget = kMostGuardTerms;
    const std::string when_a = chooses ? formula(atom->args[0], true, budget) : compared(b, relation);
    const std::string when_b = chooses ? formula(atom->args[0], false, budget) : compared(a, relation);
    const std::string definition =
        fmt::format("(({} and {}) or ({} and {}))", when_a, compared(a, "="), when_b, compared(b, "="));
    definitions[atom->id] = definition;
  }
  return *affine(rest) + atoms;
}

std::string Polyhedra::place_in_row(ir::Part part) {
  const Axis& axis = space_.axes.back();
  const bool at_start = part == ir::Part::kPrologue || part == ir::Part::kHeader;
  if (!space_.row) {
    if (part == ir::Part::kCell) return kAlways;
    if (at_start) return fmt::format("x{} = 0", axis.index->integer);
    return *affine(axis.slack.with(axis.index, Polynomial::of(axis.index) + axis.step)) + " < 0";
  }
  std::map<int, std::string> definitions;
  const auto done = with_atoms((Polynomial::of(axis.index) - space_.row->first) * axis.step, definitions);
  const auto left = with_atoms(space_.row->slack, definitions);
  if (!done || !left) return kAlways;
  // An empty row still has a place for its prologue and epilogue.
  std::string text = at_start ? *done + " = 0"
                     : part == ir::Part::kCell
                         ? fmt::format("{} >= 0 and {} >= 0", *done, *left)
                         : fmt::format("{0} >= 0 and {1} <= 0 and ({0} = 0 or {1} = 0)", *done, *left);
  for (const auto& [id, definition] : definitions) text += " and " + definition;
  for (const auto& [id, definition] : definitions) text = fmt::format("exists (m{} : {})", id, text);
  return '(' + text + ')';
}

std::string Polyhedra::guard_of(const Reference& reference) {
  const ir::Access& access = nest_.accesses[reference.access];
  int budget = 4 * kMostGuardTerms;
  const std::string guard = formula(access.guard, true, budget);
  const std::string place = access.address->invariant && !access.is_store && access.value->op != Op::kLoad
                                ? kAlways
                                : place_in_row(access.part);
  return place == kAlways ? guard : guard + " and " + place;
}

bool Polyhedra::is_restricted(const Reference& reference) {
  const auto is_inner = [](Value variable) { return variable->op == Op::kInnerIndex; };
  return std::ranges::any_of(reference.offset.variables(), is_inner) ||
         (!nest_.accesses[reference.access].is_variable && guard_of(reference) != kAlways);
}

isl::map Polyhedra::touched(const Reference& reference, long period) {
  const ir::Access& access = nest_.accesses[reference.access];
  std::string constraints = guard_of(reference);
  for (std::size_t k = 0; k < space_.axes.size(); ++k)
    constraints += fmt::format(" and x{} >= 0 and {} >= 0", k, *affine(space_.axes[k].slack));
  std::size_t last = 0;
  for (const Polynomial& row : reference.rows)
    constraints += fmt::format(" and s{} = ({}){}", last++, *affine(row), period ? fmt::format(" mod {}", period) : "");
  for (std::size_t d = 0; d + 1 < reference.subscripts.size(); ++d)
    constraints += fmt::format(" and s{} = {}", last++, *affine(reference.subscripts[d]));
  constraints +=
      fmt::format(" and {1} <= s{0} < {1} + {2}", last, *affine(reference.subscripts.back()), access.type.bytes);
  const auto is_leaf = [](Value part) { return part->op == Op::kInnerIndex; };
  for (const Value part : ir::reachable({access.guard, access.address}, is_leaf)) {
    if (is_leaf(part)) constraints = fmt::format("exists (k{} : {})", part->id, constraints);
  }
  const std::string text = fmt::format("[{}] -> {{ [{}] -> [{}] : {} }}", numbered("p", parameters_.size()),
                                       numbered("x", space_.axes.size()), numbered("s", last + 1), constraints);
  const auto known = known_.find(text);
  return known != known_.end() ? known->second : known_.emplace(text, isl::map(context_.get(), text)).first->second;
}

std::optional<Bounds> Polyhedra::bounds(const Reference& reference, int dimension) {
  const isl::set all = touched(reference).range();
  dimension += static_cast<int>(reference.rows.size());
  isl_set* const leading = isl_set_project_out(all.copy(), isl_dim_set, dimension + 1, all.tuple_dim() - dimension - 1);
  const isl::set subscripts = isl::manage(isl_set_project_out(leading, isl_dim_set, 0, dimension)).coalesce();
  if (isl_set_is_bounded(subscripts.get()) != isl_bool_true) return std::nullopt;
  // Where no cell makes the access, any value will do.
  const isl::ast_build build = isl::ast_build::from_context(subscripts.params());
  return Bounds{value_of(build.expr_from(isl::manage(isl_set_dim_min(subscripts.copy(), 0)))),
                value_of(build.expr_from(isl::manage(isl_set_dim_max(subscripts.copy(), 0))))};
}

Value Polyhedra::value_of(const isl::ast_expr& expression) {
  ir::Graph& graph = *nest_.graph;
  if (expression.isa<isl::ast_expr_int>())
    return graph.constant(ir::kLong, expression.as<isl::ast_expr_int>().val().num_si());
  if (expression.isa<isl::ast_expr_id>()) {
    return Polynomial::term(parameters_[std::stoul(expression.as<isl::ast_expr_id>().id().name().substr(1))], 1)
        .value(graph);
  }
  const auto operation = expression.as<isl::ast_expr_op>();
  std::vector<Value> args;
  args.reserve(operation.n_arg());
  for (unsigned k = 0; k < operation.n_arg(); ++k) args.push_back(value_of(operation.arg(static_cast<int>(k))));
  const auto chain = [&](Op op) {
    Value result = args[0];
    for (std::size_t k = 1; k < args.size(); ++k) result = graph.binary(op, result, args[k]);
    return result;
  };
  const auto truth = [&](Value value) { return value->type == ir::kCondition ? value : graph.nonzero(value); };
  switch (isl_ast_expr_op_get_type(operation.get())) {
    case isl_ast_expr_op_and:
    case isl_ast_expr_op_and_then: return graph.both(truth(args[0]), truth(args[1]));
    case isl_ast_expr_op_or:
    case isl_ast_expr_op_or_else: return graph.either(truth(args[0]), truth(args[1]));
    case isl_ast_expr_op_max: return chain(Op::kMax);
    case isl_ast_expr_op_min: return chain(Op::kMin);
    case isl_ast_expr_op_minus: return graph.unary(Op::kNegate, args[0]);
    case isl_ast_expr_op_add: return chain(Op::kAdd);
    case isl_ast_expr_op_sub: return chain(Op::kSubtract);
    case isl_ast_expr_op_mul: return chain(Op::kMultiply);
    case isl_ast_expr_op_div:
    case isl_ast_expr_op_pdiv_q: return chain(Op::kDivide);
    case isl_ast_expr_op_pdiv_r:
    case isl_ast_expr_op_zdiv_r: return chain(Op::kRemainder);
    case isl_ast_expr_op_fdiv_q: {
      const Value rounded_up = graph.binary(Op::kLess, chain(Op::kRemainder), graph.constant(ir::kLong, 0));
      return graph.binary(Op::kSubtract, chain(Op::kDivide), graph.convert(ir::kLong, rounded_up));
    }
    case isl_ast_expr_op_cond:
    case isl_ast_expr_op_select: return graph.select(truth(args[0]), args[1], args[2]);
    case isl_ast_expr_op_eq: return chain(Op::kEqual);
    case isl_ast_expr_op_le: return chain(Op::kLessEqual);
    case isl_ast_expr_op_lt: return chain(Op::kLess);
    case isl_ast_expr_op_ge: return graph.binary(Op::kLessEqual, args[1], args[0]);
    case isl_ast_expr_op_gt: return graph.binary(Op::kLess, args[1], args[0]);
    default: throw std::logic_error("isl built an expression that is not arithmetic");
  }
}

isl::set Polyhedra::distances(const std::string& constraints) const {
  return isl::set(context_.get(), fmt::format("{{ [{}] : {} }}", numbered("d", space_.axes.size()), constraints));
}

}  // namespace swell::passes
