#include "emit/lane_function.hpp"

#include <algorithm>

#include "emit/invariants.hpp"
#include "emit/lane_cell.hpp"

namespace swell::emit {
namespace {

using ir::Value;
using ir::Window;

std::vector<Value> invariants_of(const ir::Schedule& schedule) {
  Printer scratch(std::nullopt);
  return print_lane_cell(scratch, schedule);
}

// A wider instruction set than the flags ask for must not bring fused multiply-adds that the serial loop lacks.
std::string attributes(const Host& host, int width) {
  std::string list = "no_sanitize(\"undefined\")";
  if (host.is_x86 && width == 32) list += ", target(\"avx2\")";
  if (host.is_x86 && width == 64) list += ", target(\"avx512f,avx512vl,avx512dq,avx512bw,prfchw\")";
  if (host.is_x86 && width == 64 && host.is_clang) list += ", min_vector_width(512)";
  if (host.is_x86 && width == 64 && !host.has_fma && !host.is_clang) list += ", optimize(\"fp-contract=off\")";
  return list;
}

void print_prologue(Printer& printer, const ir::Schedule& schedule, int number, int width) {
  const auto& plan = std::get<ir::LanePlan>(schedule.lanes);
  printer.line("enum {{ swell_vector_bytes = {}, lanes = {} }};", width, width / plan.widest);
  declare_types(printer, "v", std::to_string(width / plan.widest));
  printer.line("const struct swell_values_{0} values = *(const struct swell_values_{0}*)chunk->values;", number);
  printer.line("const struct swell_block block = chunk->block;");
  printer.line("const long columns = chunk->columns;");
  printer.line("const {0} lane = SWELL_EACH({0}, swell_lane);", mask_type(plan.widest));
  for (const Value invariant : invariants_of(schedule)) {
    const ir::Type type = splat_type(invariant, plan);
    if (type.bytes > plan.widest) continue;
    const std::string scalar =
        ir::is_constant(invariant) ? literal(invariant) : fmt::format("values.v{}", invariant->id);
    printer.line("const {0} all_{1} = SWELL_SPLAT({0}, {2}, {3}{4});", vector_type(type), invariant->id,
                 mask_type(type.bytes), invariant->type == ir::kCondition ? "-" : "", scalar);
  }
  for (std::size_t w = 0; w < plan.windows.size(); ++w) {
    const Window& window = plan.windows[w];
    printer.line("char* const line_{0} = chunk->line[{0}];", w);
    printer.line("const long pitch_{} = {};", w,
                 window.kind == Window::kGrid
                     ? fmt::format("SWELL_LINE_LENGTH({}) * {}", plan.widest, window.type.bytes)
                 : window.kind == Window::kPerRow ? "0"
                                                  : fmt::format("chunk->pitch[{}]", w));
    if (window.kind == Window::kGrid) printer.line("const struct swell_ahead ahead_{0} = chunk->ahead[{0}];", w);
  }
}

void print_steps(Printer& printer, const ir::Schedule& schedule) {
  const auto& plan = std::get<ir::LanePlan>(schedule.lanes);
  printer.line("long step, row;");
  printer.open("for (step = 0; step < block.steps; step++)");
  printer.line("const long first = edge ? swell_first_row(block.column + step, columns, {}) : 0;", schedule.row_skew);
  printer.line("const long end = edge ? swell_end_row(block.column + step, block.rows, {}) : block.rows;",
               schedule.row_skew);
  printer.open("for (row = first & -lanes; row < end; row += lanes)");
  printer.line("const long first_row = block.row + row, first_column = block.column + step - {} * row;",
               schedule.row_skew);
  printer.line("const {0} active = ({0})(lane >= (swell_i{1})(first - row)) & ({0})(lane < (swell_i{1})(end - row));",
               mask_type(plan.widest), 8 * plan.widest);
  for (std::size_t w = 0; w < plan.windows.size(); ++w) {
    const Window& window = plan.windows[w];
    printer.line("char* const at_{0} = line_{0} + step * pitch_{0} + row * {1};", w, window.type.bytes);
    if (window.kind == Window::kGrid)
      printer.line("SWELL_PREFETCH(ahead_{}, step, row, lanes, {:d});", w, window.use != Window::kRead);
  }
  print_lane_cell(printer, schedule);
  printer.origin(plan.nest.directive.site);
  printer.close();
  printer.close();
}

}  // namespace

Host host_of(const std::set<std::string>& macros, const std::vector<std::string>& flags) {
  const auto has = [&](const char* name) { return macros.contains(name); };
  const auto given = [&](const char* flag) { return std::ranges::count(flags, flag) > 0; };
  Host host{{}, has("__FMA__"), has("__clang__"), has("__x86_64__"), !given("-fsingle-precision-constant")};
  if (host.is_x86) host.plain_arithmetic = host.plain_arithmetic && has("__SSE2_MATH__");
  const bool avx512 = has("__AVX512F__") && has("__AVX512VL__") && has("__AVX512DQ__") && has("__AVX512BW__");
  const bool avx_allowed = host.is_x86 && !given("-mno-avx") && !given("-mno-avx2");
  // Clang's -ffp-contract=fast overrides every way of switching contraction off for one function.
  const bool would_fuse = host.is_clang && !host.has_fma && (given("-ffp-contract=fast") || has("__FAST_MATH__"));
  if (!has("__AVX2__")) host.vector_widths.push_back(16);
  if (avx_allowed && !avx512) host.vector_widths.push_back(32);
  if (avx_allowed && !given("-mno-avx512f") && !would_fuse) host.vector_widths.push_back(64);
  return host;
}

std::vector<Value> lane_values(const ir::Schedule& schedule) {
  std::vector<Value> values = invariants_of(schedule);
  std::erase_if(values, [](Value value) { return ir::is_constant(value); });
  return values;
}

void print_lane_functions(Printer& printer, const ir::Schedule& schedule, const Host& host, int number) {
  const ir::Nest& nest = std::get<ir::LanePlan>(schedule.lanes).nest;
  printer.origin(nest.directive.site);
  printer.line("");
  printer.line("/* The lanes of the nest at {} line {}. */", quoted(nest.directive.site.file),
               nest.directive.site.line);
  printer.open("struct swell_values_{}", number);
  printer.line("char present;");
  for (const Value value : lane_values(schedule)) printer.line("swell_{} v{};", type_code(value->type), value->id);
  printer.close(";");
  for (const int width : host.vector_widths) {
    printer.line("");
    printer.line("__attribute__((always_inline, {}))", attributes(host, width));
    printer.open("SWELL_INLINE void swell_steps_{}_{}(const struct swell_chunk* chunk, const int edge)", number, width);
    print_prologue(printer, schedule, number, width);
    print_steps(printer, schedule);
    printer.close();
    printer.line("");
    printer.line("__attribute__((unused, {}))", attributes(host, width));
    printer.open("static void swell_lanes_{}_{}(const struct swell_chunk* chunk)", number, width);
    printer.line("if (chunk->edge) swell_steps_{0}_{1}(chunk, 1); else swell_steps_{0}_{1}(chunk, 0);", number, width);
    printer.close();
  }
}

}  // namespace swell::emit
