#include "emit/folds.hpp"

#include "emit/invariants.hpp"

namespace swell::emit {
namespace {

std::string address_of(const Rewrite& rewrite, const std::string& name) {
  return rewrite.unit.is_cxx ? fmt::format("(void*)&(const volatile char&){}", name) : "(void*)&" + name;
}

using ir::Fold;

template <class Visit>
void for_each_scalar(const Rewrite& rewrite, const Visit& visit) {
  for (std::size_t k = 0; k < rewrite.nest.scalars.size(); ++k) {
    const ir::Scalar& scalar = rewrite.nest.scalars[k];
    if (scalar.before) visit(scalar, scalar.site.text, rewrite.schedule.folds[k]);
  }
}

template <class Visit>
void for_each_storage(const Rewrite& rewrite, const Visit& visit) {
  for (const ir::Scalar& scalar : rewrite.nest.scalars) {
    if (!scalar.before) visit(scalar.site.text, scalar.read_later);
  }
}

// Folding in the variable's own value again changes nothing, except for sums, products and exclusive or.
std::string start_of(const ir::Scalar& scalar, Fold fold) {
  if (fold == Fold::kSum && !scalar.before->type.is_integer()) return "-0.0";
  return fold == Fold::kSum || fold == Fold::kXor ? "0" : fold == Fold::kProduct ? "1" : scalar.site.text;
}

std::string folded(const ir::Scalar& scalar, Fold fold, const std::string& x, const std::string& part) {
  // A row's share of an integer sum may overflow where the whole does not.
  const std::string wraps = scalar.before->type.is_integer() && !scalar.is_bool ? "(swell_u64)" : "";
  const char* const suffix = scalar.before->type.bytes == 4 ? "f" : "";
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

}  // namespace

std::vector<std::string> folded_names(const Rewrite& rewrite) {
  std::vector<std::string> names;
  for_each_scalar(rewrite, [&](const ir::Scalar&, const std::string& name, Fold fold) {
    if (fold != Fold::kNone) names.push_back(name);
  });
  return names;
}

std::string allocate_rows(Printer& printer, const Rewrite& rewrite) {
  std::string rows =
      rewrite.rank() > 1 ? "swell_n0" : fmt::format("(swell_n0 - 1) / {} + 1", cells_per_row(rewrite.nest));
  for (int axis = 1; axis < rewrite.rank() - 1; ++axis) rows += fmt::format(" * swell_n{}", axis);
  printer.line("const long swell_row_count = {};", rows);
  std::string exist = "1";
  for (const std::string& name : folded_names(rewrite)) {
    printer.line("typedef __typeof__({0}) swell_type_{0};", name);
    printer.line(
        "swell_type_{0}* const swell_rows_{0} = (swell_type_{0}*)__builtin_malloc(swell_row_count * sizeof {0});",
        name);
    exist += " && swell_rows_" + name;
  }
  for_each_storage(rewrite, [&](const std::string& name, bool) {
    printer.line("void* const swell_original_{} = {};", name, address_of(rewrite, name));
    printer.line("void* const swell_last_{0} = sizeof {0} <= {1} ? __builtin_malloc(sizeof {0}) : 0;", name,
                 ir::kMostPrivateBytes);
    exist += " && swell_last_" + name;
  });
  return exist == "1" ? exist : exist.substr(std::string_view("1 && ").size());
}

void start_rows(Printer& printer, const Rewrite& rewrite) {
  printer.line("long swell_k;");
  for_each_scalar(rewrite, [&](const ir::Scalar& scalar, const std::string& name, Fold fold) {
    if (fold == Fold::kNone) return;
    // A scalar that every cell overwrites may have no value yet.
    const bool overwritten = fold == Fold::kLast;
    printer.line("const swell_type_{0} swell_start_{0} = (swell_type_{0}){1};", name,
                 overwritten ? "0" : start_of(scalar, fold));
    printer.line("for (swell_k = 0; swell_k < swell_row_count; swell_k++) swell_rows_{0}[swell_k] = swell_start_{0};",
                 name);
  });
}

void finish_variables(Printer& printer, const Rewrite& rewrite) {
  for_each_scalar(rewrite, [&](const ir::Scalar& scalar, const std::string& name, Fold fold) {
    if (fold == Fold::kLast) {
      printer.line("{0} = swell_rows_{0}[swell_row_count - 1];", name);
    } else if (fold != Fold::kNone) {
      printer.line("for (swell_k = 0; swell_k < swell_row_count; swell_k++) {0} = (swell_type_{0})({1});", name,
                   folded(scalar, fold, name, fmt::format("swell_rows_{}[swell_k]", name)));
    }
  });
  for_each_storage(rewrite, [&](const std::string& name, bool read_later) {
    if (read_later) printer.line("__builtin_memcpy(swell_original_{0}, swell_last_{0}, sizeof {0});", name);
  });
  for (int axis = 0; axis < rewrite.rank(); ++axis) {
    const ir::Loop& loop = rewrite.nest.loops[axis];
    if (loop.declared_outside)
      printer.line("{0} = ({1})(swell_first{2} + swell_n{2} * {3}L);", loop.site.text, loop.type_name, axis, loop.step);
  }
}

void free_rows(Printer& printer, const Rewrite& rewrite) {
  for (const std::string& name : folded_names(rewrite)) printer.line("__builtin_free(swell_rows_{});", name);
  for_each_storage(rewrite,
                   [&](const std::string& name, bool) { printer.line("__builtin_free(swell_last_{});", name); });
}

void load_scalars(Printer& printer, const Rewrite& rewrite, const std::string& prefix, const std::string& slot) {
  for_each_scalar(rewrite, [&](const ir::Scalar&, const std::string& name, Fold fold) {
    if (fold == Fold::kNone) {
      printer.line("__typeof__({0}) {0};", name);
    } else {
      printer.line("swell_type_{0} {0} = {1}{0}[{2}];", name, prefix, slot);
    }
  });
}

void save_scalars(Printer& printer, const Rewrite& rewrite, const std::string& prefix, const std::string& slot) {
  for (const std::string& name : folded_names(rewrite)) printer.line("{1}{0}[{2}] = {0};", name, prefix, slot);
}

void declare_storage(Printer& printer, const Rewrite& rewrite) {
  for_each_storage(rewrite, [&](const std::string& name, bool) {
    printer.line("enum {{ swell_alignment_{0} = __alignof__({0}) }};", name);
    printer.line("__typeof__({0}) {0} __attribute__((__aligned__(swell_alignment_{0})));", name);
    printer.line("__builtin_memcpy({1}, swell_original_{0}, sizeof {0});", name, address_of(rewrite, name));
  });
}

void keep_last_storage(Printer& printer, const Rewrite& rewrite, const std::string& is_last) {
  for_each_storage(rewrite, [&](const std::string& name, bool read_later) {
    if (read_later)
      printer.line("if ({1}) __builtin_memcpy(swell_last_{0}, {2}, sizeof {0});", name, is_last,
                   address_of(rewrite, name));
  });
}

}  // namespace swell::emit
