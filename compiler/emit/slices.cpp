#include "emit/slices.hpp"

#include <map>

#include "emit/folds.hpp"
#include "emit/targets.hpp"

namespace swell::emit {
namespace {

using ir::Code;

std::string slice_type(ir::Type type) {
  return type == ir::kPointer ? "long" : type == ir::kCondition ? "swell_u8" : "swell_" + type_code(type);
}

// The variables whose values come from the host. They follow the first index among the inputs.
std::vector<long> inputs_of(const ir::Slices& slices) {
  std::vector<long> inputs;
  std::ranges::copy_if(slices.touches.variables, std::back_inserter(inputs),
                       [&](long k) { return slices.variables[k].capture >= 0; });
  return inputs;
}

// A pointer is a `long`, and a statement within an expression is GNU's statement expression.
class SlicePrinter {
 public:
  SlicePrinter(const ir::Slices& slices, bool widens)
      : widens_(widens), written_(slices.stores.stores + std::ssize(slices.assigned)) {}

  [[nodiscard]] long written() const { return written_; }

  std::string statement(const Code& code) {
    const auto part = [&](int k) { return statement(code.parts[k]); };
    switch (code.kind) {
      case Code::kBlock: {
        std::string text;
        for (const Code& one : code.parts) text.append(statement(one)).append(" ");
        return text;
      }
      case Code::kIf: return fmt::format("if ({}) {{ {} }} else {{ {} }}", expression(code.parts[0]), part(1), part(2));
      case Code::kLoop:
        return fmt::format("for (; {}; __extension__({{ {} (void)0; }})) {{ {} }}", expression(code.parts[0]), part(1),
                           part(2));
      case Code::kDoWhile: return fmt::format("do {{ {} }} while ({});", part(2), expression(code.parts[0]));
      case Code::kSwitch: return fmt::format("switch ({}) {{ {} }}", expression(code.parts[0]), part(1));
      case Code::kLabel: return code.parts.empty() ? "default:;" : fmt::format("case {}:;", expression(code.parts[0]));
      case Code::kBreak: return "break;";
      case Code::kContinue: return "continue;";
      case Code::kReturn: return "goto swell_returned;";
      case Code::kCall:
        return fmt::format("{{ __label__ swell_returned; {} swell_returned: __attribute__((__unused__)); }}", part(0));
      case Code::kNote:
        return widens_ ? fmt::format("swell_note_store(&swell_to, &swell_written[{}], {}, {});", code.number,
                                     expression(code.parts[0]), code.type.bytes)
                       : fmt::format("swell_note_touch(&swell_to, swell_written, {}, {}, {});", written_,
                                     expression(code.parts[0]), code.type.bytes);
      default: return expression(code) + ';';
    }
  }

 private:
  std::string expression(const Code& code) {
    const auto part = [&](int k) { return expression(code.parts[k]); };
    switch (code.kind) {
      case Code::kConstant:
        return code.type == ir::kCondition ? ir::is_false(code.constant) ? "0" : "1" : literal(code.constant);
      case Code::kVariable: return fmt::format("swell_v{}", code.number);
      case Code::kAddress: return "SWELL_LOCAL";
      case Code::kCast:
        return code.type == ir::kCondition ? fmt::format("({} != 0)", part(0))
                                           : fmt::format("({}){}", slice_type(code.type), part(0));
      case Code::kPrefix: return fmt::format("({} {})", code.text, part(0));
      case Code::kPostfix: return fmt::format("({}{})", part(0), code.text);
      case Code::kChoice: return fmt::format("({} ? {} : {})", part(0), part(1), part(2));
      case Code::kCall: return fmt::format("__extension__({{ {} {}; }})", statement(code), part(1));
      case Code::kBinary:
        return code.text == "," ? fmt::format("__extension__({{ {} {}; }})", statement(code.parts[0]), part(1))
                                : fmt::format("({} {} {})", part(0), code.text, part(1));
      case Code::kMath: {
        std::vector<std::string> arguments(code.parts.size());
        for (int k = 0; k < std::ssize(arguments); ++k) arguments[k] = part(k);
        return fmt::format("__builtin_{}({})", code.text, fmt::join(arguments, ", "));
      }
      case Code::kIndex: {
        // Loads of one address share a site, so that one under a condition leaves no holes in what is copied.
        const auto& [address, site] = *sites_.try_emplace(part(0), code.number).first;
        return fmt::format(
            "__extension__({{ const long swell_a{0} = {1}; {2} swell_i{0}; "
            "if (!swell_note_index(&swell_to, swell_written, {3}, &swell_runs[{0}], {0}, {4:d}, swell_a{0}, sizeof "
            "swell_i{0})) return 0; "
            "__builtin_memcpy(&swell_i{0}, (const void*)swell_a{0}, sizeof swell_i{0}); swell_i{0}; }})",
            site, address, slice_type(code.type), written_, widens_);
      }
      default: throw std::logic_error("a statement where a slice needs a value");
    }
  }

  bool widens_;
  long written_;
  std::map<std::string, long> sites_;
};

void print_slice(Printer& printer, const Rewrite& rewrite, bool is_of_stores) {
  const ir::Slices& slices = *rewrite.schedule.slices;
  const ir::Slice& slice = is_of_stores ? slices.stores : slices.touches;
  const std::vector<long> inputs = inputs_of(slices);
  SlicePrinter text(slices, is_of_stores);
  printer.open(
      "static __attribute__((__unused__)) int swell_{}_{}(const long* swell_in, struct swell_bytes* swell_hulls, "
      "struct swell_trace swell_to, long swell_k, long swell_end)",
      is_of_stores ? "stores" : "touches", rewrite.number);
  printer.line("struct swell_bytes swell_written[{}], swell_runs[{}] = {{{{0, 0}}}};", text.written() + 1,
               slice.sites + 1);
  for (const long k : slice.variables) {
    const ir::Type type = slices.variables[k].type;
    const long input = std::ranges::find(inputs, k) - inputs.begin();
    printer.line("{0} swell_v{1} = ({0}){2};", slice_type(type), k,
                 input == std::ssize(inputs)
                     ? "0"
                     : fmt::format("{}(swell_in[{}])", type.kind == ir::Type::kReal ? "swell_real_of" : "", input + 1));
  }
  for (long k = 0; k < text.written(); ++k) printer.line("swell_written[{0}] = swell_hulls[{0}];", k);
  printer.open("for (; swell_k < swell_end; swell_k++, swell_note(&swell_to, SWELL_ITERATION_END))");
  if (slice.variables.contains(slices.index))
    printer.line("swell_v{} = ({})(swell_in[0] + swell_k * {}L);", slices.index,
                 slice_type(slices.variables[slices.index].type), rewrite.nest.loops[0].step());
  for (const Code& statement : slice.code.kind == Code::kBlock ? slice.code.parts : std::vector{slice.code})
    printer.line("{}", text.statement(statement));
  printer.close();
  printer.line("swell_take_notes(swell_to.notes, swell_to.first, swell_to.next);");
  for (int k = 0; k < slice.sites; ++k)
    printer.line("swell_take_indices(swell_to.notes, {0}, swell_runs[{0}].first, swell_runs[{0}].end);", k);
  for (int k = 0; k < slice.stores && is_of_stores; ++k) printer.line("swell_hulls[{0}] = swell_written[{0}];", k);
  printer.line("return 1;");
  printer.close();
}

}  // namespace

void print_slices(Printer& printer, const Rewrite& rewrite) {
  printer.line("#include <swell/inspect.h>");
  print_slice(printer, rewrite, true);
  print_slice(printer, rewrite, false);
}

std::vector<ir::Value> inspection_invariants(const Rewrite& rewrite) {
  std::vector<ir::Value> values;
  if (!rewrite.schedule.slices) return values;
  for (const auto* list : {&rewrite.schedule.slices->read, &rewrite.schedule.slices->assigned})
    std::ranges::transform(*list, std::back_inserter(values), &ir::Access::address);
  return values;
}

void print_inspected_sweep(Printer& printer, const Rewrite& rewrite, Invariants& invariants) {
  const ir::Slices& slices = *rewrite.schedule.slices;
  const ir::Loop& loop = rewrite.nest.loops[0];
  std::vector<std::string> inputs = {"swell_first0"};
  for (const long k : inputs_of(slices)) {
    const ir::Program::Capture& capture = slices.captures[slices.variables[k].capture];
    inputs.push_back(
        fmt::format("{}({})", capture.type.kind == ir::Type::kReal ? "swell_bits_of" : "(long)", capture.expression));
  }
  std::string variables;
  for (const auto* list : {&slices.read, &slices.assigned}) {
    for (const ir::Access& access : *list)
      variables += fmt::format("{{{0}, {0} + {1}}}, ", invariants(access.address), std::max(access.type.bytes, 1L));
  }
  printer.line("const long swell_inputs[] = {{{}}};", fmt::join(inputs, ", "));
  printer.line("const struct swell_bytes swell_variables[] = {{{}{{0, 0}}}};", variables);
  printer.line(
      "const struct swell_inspected swell_what = {{{0}, swell_stores_{1}, swell_touches_{1}, {2}, {3}, {4}, {5}, "
      "swell_inputs, swell_variables, swell_n0}};",
      runtime_name(rewrite.nest), rewrite.number, slices.stores.stores, inputs.size(), slices.read.size(),
      slices.assigned.size());
  printer.line("struct swell_loop* const swell_run = swell_loop_begin(&swell_what);");
  printer.open("if (swell_run)");
  start_rows(printer, rewrite, invariants);
  open_team(printer, rewrite, " num_threads(swell_loop_team_size(swell_run))");
  printer.line("const int swell_self = swell_loop_join(swell_run);");
  printer.line("const int* swell_given;");
  printer.line("long swell_count;");
  printer.open("while ((swell_count = swell_loop_next(swell_run, swell_self, &swell_given)) != 0)");
  printer.open("for (; swell_count > 0; swell_count--, swell_given += 2)");
  printer.line("long swell_from = swell_given[0];");
  printer.line("const long swell_last = swell_given[1];");
  printer.line("{} swell_index0 = {};", loop.type_name, rewrite.index_at(0, "swell_from"));
  printer.open("for (; swell_from < swell_last; swell_from++, swell_index0 += {})", loop.step());
  printer.line("const long swell_to = swell_from + 1;");
  print_iteration(printer, rewrite);
  printer.close();
  printer.close();
  printer.close();
  printer.close();
  printer.line("swell_loop_end(swell_run);");
  finish_variables(printer, rewrite);
  printer.line("swell_done = 1;");
  printer.close();
}

}  // namespace swell::emit
