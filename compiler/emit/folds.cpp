#include "emit/folds.hpp"

#include <algorithm>

#include "emit/variables.hpp"

namespace swell::emit {
namespace {

using ir::Fold;
using ir::Role;
using ir::Scalar;
using Name = const std::string&;

// What a row's cells start from, where the lanes run no prologue to say so; or null.
ir::Value known_start(const Scalar& scalar, const Role& role) {
  return role.on_lanes && scalar.set_in_prologue && !scalar.is_solved() && scalar.in_cell().entry->invariant
             ? scalar.in_cell().entry
             : nullptr;
}

ir::Value known_result(const Scalar& scalar, const Role& role) {
  return role.fold == Fold::kLast && scalar.final && scalar.final->invariant ? scalar.final : nullptr;
}

std::vector<ir::Value> moves_of(const ir::Passage& passage) {
  return passage.step ? std::vector{passage.step} : passage.cycle;
}

// Folding in the variable's own value again changes nothing, except for sums, products and exclusive or.
std::string start_of(const Rewrite& rewrite, const Scalar& scalar, const Role& role) {
  if (role.takes_ties) return literal(rewrite.nest.graph->limit(scalar.type, role.fold == Fold::kMin));
  if (role.fold == Fold::kSum && !scalar.type.is_integer()) return "-0.0";
  if (role.fold == Fold::kProduct) return "1";
  // A scalar that every row overwrites may have no value yet.
  const bool overwritten = role.fold == Fold::kNone || role.fold == Fold::kLast || role.fold == Fold::kFollows;
  const bool is_read = !scalar.declared_in_nest && (!scalar.passages[0].head || scalar.passages[0].step);
  return role.fold == Fold::kSum || role.fold == Fold::kXor || (overwritten && !is_read) ? "0" : scalar.name;
}

std::string folded(const Scalar& scalar, Fold fold, const std::string& x, const std::string& part) {
  // A row's share of an integer sum may overflow where the whole does not.
  const std::string wraps = scalar.type.is_integer() && !scalar.is_bool ? "(swell_u64)" : "";
  const char* const suffix = scalar.type.bytes == 4 ? "f" : "";
  switch (fold) {
    case Fold::kSum: return fmt::format("{0}{1} + {0}{2}", wraps, x, part);
    case Fold::kProduct: return fmt::format("{0}{1} * {0}{2}", wraps, x, part);
    case Fold::kMin: return fmt::format("{1} < {0} ? {1} : {0}", x, part);
    case Fold::kMax: return fmt::format("{1} > {0} ? {1} : {0}", x, part);
    case Fold::kMinNumber: return fmt::format("__builtin_fmin{}({}, {})", suffix, x, part);
    case Fold::kMaxNumber: return fmt::format("__builtin_fmax{}({}, {})", suffix, x, part);
    case Fold::kAnd: return fmt::format("{} & {}", x, part);
    case Fold::kOr: return fmt::format("{} | {}", x, part);
    case Fold::kXor: return fmt::format("{} ^ {}", x, part);
    case Fold::kAll: return fmt::format("{1} == swell_start_{0} ? {0} : {0} && {1}", x, part);
    case Fold::kAny: return fmt::format("{1} == swell_start_{0} ? {0} : {0} || {1}", x, part);
    case Fold::kFlag: return fmt::format("{1} != swell_start_{0} ? {1} : {0}", x, part);
    default: return part;
  }
}

void fold_rows(Printer& printer, const Rewrite& rewrite, const Scalar& scalar, const Role& role) {
  const std::string &name = scalar.name, part = fmt::format("swell_rows_{}[swell_k]", name);
  std::string followers;
  for_each_scalar(rewrite, [&](const Scalar&, Name other, const Role& follows) {
    if (follows.leader == &scalar - rewrite.nest.scalars.data())
      followers += fmt::format(" {0} = swell_rows_{0}[swell_k];", other);
  });
  printer.open("for (swell_k = 0; swell_k < swell_row_count; swell_k++)");
  if (followers.empty()) {
    printer.line("{0} = (swell_type_{0})({1});", name, folded(scalar, role.fold, name, part));
  } else {
    printer.line("if ({1} {2}{3} {0}) {{ {0} = {1};{4} }}", name, part, role.fold == Fold::kMin ? '<' : '>',
                 role.takes_ties ? "=" : "", followers);
  }
  printer.close();
}

}  // namespace

std::vector<ir::Value> fold_invariants(const Rewrite& rewrite) {
  std::vector<ir::Value> values;
  for_each_scalar(rewrite, [&](const Scalar& scalar, Name, const Role& role) {
    values.insert(values.end(), {known_start(scalar, role), known_result(scalar, role)});
    for (const ir::Passage& passage : scalar.passages) std::ranges::copy(moves_of(passage), std::back_inserter(values));
  });
  std::erase(values, nullptr);
  return values;
}

std::string allocate_rows(Printer& printer, const Rewrite& rewrite) {
  for_each_scalar(rewrite, [&](const Scalar& scalar, Name name, const Role&) {
    if (!scalar.source.empty()) printer.line("__typeof__({1}) {0} = {1};", name, scalar.source);
  });
  declare_variable_types(printer, rewrite);
  std::vector<std::string> arrays;
  for_each_scalar(rewrite, [&](const Scalar& scalar, Name name, const Role& role) {
    const std::string held =
        fmt::format("swell_held[{}]", rewrite.held_for_scalar(&scalar - rewrite.nest.scalars.data()));
    if (role.per_row) {
      printer.line(
          "swell_type_{0}* const swell_rows_{0} = (swell_type_{0}*)({1} = __builtin_malloc(swell_row_count * "
          "sizeof(swell_type_{0})));",
          name, held);
    } else if (scalar.is_private_storage()) {
      printer.line("void* const swell_original_{} = {};", name, address_of(rewrite, name));
      printer.line("void* const swell_last_{0} = {1} = sizeof {0} <= {2} ? __builtin_malloc(sizeof {0}) : 0;", name,
                   held, ir::kMostPrivateBytes);
    } else {
      if (role.ordered) printer.line("swell_type_{0} swell_total_{0} = {0};", name);
      return;
    }
    arrays.push_back(held);
  });
  return arrays.empty() ? "1" : fmt::format("{}", fmt::join(arrays, " && "));
}

void start_rows(Printer& printer, const Rewrite& rewrite, Invariants& invariants) {
  printer.line("long swell_k;");
  for_each_scalar(rewrite, [&](const Scalar& scalar, Name name, const Role& role) {
    for (int axis = 0; axis < rewrite.rank(); ++axis) {
      std::vector<std::string> moves;
      for (const ir::Value move : moves_of(scalar.passages[axis])) moves.push_back("(long)" + invariants(move));
      if (!moves.empty()) printer.line("const long swell_moves{}_{}[] = {{{}}};", axis, name, fmt::join(moves, ", "));
    }
    if (const ir::Value result = known_result(scalar, role)) invariants.define("swell_result_" + name, result);
    const ir::Value known = known_start(scalar, role);
    if (!role.per_row || (scalar.declared_in_nest && !known)) return;
    printer.line("const swell_type_{0} swell_start_{0} = (swell_type_{0}){1};", name,
                 known ? invariants(known) : start_of(rewrite, scalar, role));
    printer.line("for (swell_k = 0; swell_k < swell_row_count; swell_k++) swell_rows_{0}[swell_k] = swell_start_{0};",
                 name);
  });
}

void finish_variables(Printer& printer, const Rewrite& rewrite) {
  for_each_scalar(rewrite, [&](const Scalar& scalar, Name name, const Role& role) {
    if (role.fold == Fold::kNone || role.fold == Fold::kFollows) return;
    if (scalar.is_private_storage())
      return printer.line("__builtin_memcpy(swell_original_{0}, swell_last_{0}, sizeof {0});", name);
    if (role.ordered) return printer.line("{0} = swell_total_{0};", name);
    if (known_result(scalar, role)) return printer.line("{0} = (swell_type_{0})swell_result_{0};", name);
    if (role.fold == Fold::kLast) return printer.line("{0} = swell_rows_{0}[swell_row_count - 1];", name);
    fold_rows(printer, rewrite, scalar, role);
  });
  for (const Scalar& scalar : rewrite.nest.scalars) {
    if (!scalar.write_back.empty()) printer.line("{}", scalar.write_back);
  }
  for (int axis = 0; axis < rewrite.rank(); ++axis) {
    const bool is_ragged = rewrite.schedule.ragged && axis + 1 == rewrite.rank();
    if (rewrite.nest.loops[axis].declared_outside) {
      printer.line(
          "{} = {};", rewrite.nest.loops[axis].site.text,
          rewrite.index_at(axis, is_ragged ? "swell_spans[2 * swell_row_count - 1]" : fmt::format("swell_n{}", axis)));
    }
  }
}

}  // namespace swell::emit
