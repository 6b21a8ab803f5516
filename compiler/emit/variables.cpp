#include "emit/variables.hpp"

namespace swell::emit {
namespace {

using ir::Role;
using ir::Scalar;
using Name = const std::string&;

// Only the host knows the type in the user's own terms, so it is asked for that of a block that repeats the
// declarations.
void declare_row_type(Printer& printer, const Rewrite& rewrite, const ir::Declaration& last, const Scalar& scalar) {
  const std::string& name = scalar.name;
  printer.line("typedef __typeof__({}{}", scalar.form == Scalar::kStorage ? "*" : "",
               rewrite.unit.is_cxx ? "::swell_unqualified(" : "((void)0,");
  int blocks = 0, depth = 0;
  for (const ir::Declaration* declaration = rewrite.nest.declarations.data(); declaration <= &last; ++declaration) {
    for (; depth < declaration->depth; ++depth, ++blocks)
      printer.line("__extension__({{ {} {};", rewrite.nest.loops[depth].type_name, rewrite.nest.loops[depth].site.text);
    printer.line("__extension__({{");
    rewrite.copy(printer, declaration->text);
    ++blocks;
  }
  std::string end = scalar.form == Scalar::kValue || scalar.form == Scalar::kRecord ? name
                    : scalar.form == Scalar::kStorage                               ? '&' + name
                                                      : "__builtin_addressof(" + name + ')';
  while (blocks-- > 0) end += "; })";
  printer.line("{})) swell_type_{};", end, name);
}

}  // namespace

std::string address_of(const Rewrite& rewrite, Name name) {
  return rewrite.unit.is_cxx ? fmt::format("(void*)&(const volatile char&){}", name) : "(void*)&" + name;
}

void declare_variable_types(Printer& printer, const Rewrite& rewrite) {
  for_each_scalar(rewrite, [&](const Scalar& scalar, Name name, const Role& role) {
    if (!scalar.declared_in_nest && (role.per_row || role.ordered))
      printer.line("typedef __typeof__({0}) swell_type_{0};", name);
  });
  for (const ir::Declaration& declaration : rewrite.nest.declarations) {
    for (const int k : declaration.scalars) declare_row_type(printer, rewrite, declaration, rewrite.nest.scalars[k]);
  }
}

void load_outer_scalars(Printer& printer, const Rewrite& rewrite, const Slot& slot) {
  for_each_scalar(rewrite, [&](const Scalar& scalar, Name name, const Role& role) {
    if (scalar.declared_in_nest || scalar.form != Scalar::kValue) return;
    if (role.per_row) {
      printer.line("swell_type_{0} {0} = {1}{0}[{2}];", name, slot.prefix, slot.slot);
    } else {
      printer.line("__typeof__({0}) {0};", name);
    }
  });
}

void load_row_variables(Printer& printer, const Rewrite& rewrite, const Slot& slot) {
  for (const ir::Declaration& declaration : rewrite.nest.declarations) {
    if (declaration.is_timeless) rewrite.copy(printer, declaration.text);
    for (const int k : declaration.scalars) {
      const Scalar& scalar = rewrite.nest.scalars[k];
      const std::string saved = fmt::format("{}{}[{}]", slot.prefix, scalar.name, slot.slot);
      switch (scalar.form) {
        case Scalar::kRecord:
        case Scalar::kValue: printer.line("swell_type_{0} {0} = {1};", scalar.name, saved); break;
        case Scalar::kReference: printer.line("__typeof__(*{1})& {0} = *{1};", scalar.name, saved); break;
        case Scalar::kStorage:
          printer.line("swell_type_{0} {0}; __builtin_memcpy(&{0}, &{1}, sizeof {0});", scalar.name, saved);
      }
    }
  }
}

void save_scalars(Printer& printer, const Rewrite& rewrite, const Slot& slot, Saved which) {
  for_each_scalar(rewrite, [&](const Scalar& scalar, Name name, const Role& role) {
    const bool is_carried = scalar.in_cell().is_open() || scalar.form == Scalar::kStorage;
    const bool wanted = which == Saved::kCarried ? is_carried : which == Saved::kAll || role.fold != ir::Fold::kNone;
    if (!role.per_row || !wanted) return;
    const std::string saved = fmt::format("{}{}[{}]", slot.prefix, name, slot.slot);
    if (scalar.form == Scalar::kStorage || scalar.form == Scalar::kRecord)
      return printer.line("__builtin_memcpy((void*)&{1}, &{0}, sizeof {0});", name, saved);
    printer.line("{} = {};", saved, scalar.form == Scalar::kValue ? name : "__builtin_addressof(" + name + ')');
  });
}

void advance_scalars(Printer& printer, const Rewrite& rewrite, int axis, Name iterations) {
  for_each_scalar(rewrite, [&](const Scalar& scalar, Name name, const Role&) {
    const ir::Passage& passage = scalar.passages[axis];
    if (passage.step) {
      printer.line("{0} = (swell_type_{0})(({1}){0} + swell_moves{2}_{0}[0] * {3});", name,
                   scalar.type == ir::kPointer ? "char*" : "swell_u64", axis, iterations);
    } else if (!passage.cycle.empty()) {
      printer.line("{0} = (swell_type_{0})swell_moves{1}_{0}[{2} % {3}];", name, axis, iterations,
                   passage.cycle.size());
    }
  });
}

void start_terms(Printer& printer, const Rewrite& rewrite) {
  for_each_scalar(rewrite, [&](const Scalar&, Name name, const Role& role) {
    if (role.ordered) printer.line("{} = -0.0;", name);
  });
}

void keep_terms(Printer& printer, const Rewrite& rewrite, Name column) {
  for_each_scalar(rewrite, [&](const Scalar&, Name name, const Role& role) {
    if (!role.ordered) return;
    printer.line(
        "*(swell_type_{0}*)(swell_terms_{0} + (swell_row_number * SWELL_TERM_PITCH(swell_n{1}) + {2}) * (long)sizeof "
        "{0}) = {0};",
        name, rewrite.rank() - 1, column);
  });
}

void declare_storage(Printer& printer, const Rewrite& rewrite) {
  for_each_scalar(rewrite, [&](const Scalar& scalar, Name name, const Role&) {
    if (!scalar.is_private_storage()) return;
    printer.line("enum {{ swell_alignment_{0} = __alignof__({0}) }};", name);
    printer.line("__typeof__({0}) {0} __attribute__((__aligned__(swell_alignment_{0})));", name);
    printer.line("__builtin_memcpy({1}, swell_original_{0}, sizeof {0});", name, address_of(rewrite, name));
  });
}

void keep_last_storage(Printer& printer, const Rewrite& rewrite, Name is_last) {
  for_each_scalar(rewrite, [&](const Scalar& scalar, Name name, const Role&) {
    if (scalar.is_private_storage() && scalar.read_later)
      printer.line("if ({1}) __builtin_memcpy(swell_last_{0}, {2}, sizeof {0});", name, is_last,
                   address_of(rewrite, name));
  });
}

}  // namespace swell::emit
