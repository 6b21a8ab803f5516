#include "emit/searches.hpp"

#include "emit/invariants.hpp"

namespace swell::emit {
namespace {

using ir::Fold;
using ir::Search;

void print_group(Printer& printer, const Rewrite& rewrite, const Search& search, std::size_t k) {
  const ir::Loop& loop = rewrite.nest.loops.back();
  const ir::Type type = search.before->type;
  printer.open("");
  Invariants range = rewrite.values_at(printer, {search.begin, search.end}, "swell_leader");
  range.define("swell_low", search.begin);
  range.define("swell_high", search.end);
  printer.line("swell_skip_from{0} = swell_low; swell_skip_to{0} = swell_high;", k);
  printer.line("swell_{} swell_lanes[{}];", type_code(type), Search::kGroup);
  printer.line("swell_{} swell_counter; int swell_lane;", type_code(search.loop.counter->type));
  const ir::Value start = search.fold == Fold::kSum ? rewrite.nest.graph->constant(type, 0)
                                                    : rewrite.nest.graph->limit(type, search.fold == Fold::kMin);
  printer.line("for (swell_lane = 0; swell_lane < {}; swell_lane++) swell_lanes[swell_lane] = {};", Search::kGroup,
               literal(start));
  printer.open(
      "if (swell_low < swell_skip_to{0}) for (swell_counter = swell_low; swell_counter < swell_skip_to{0}; "
      "swell_counter++)",
      k);
  printer.line("#pragma omp simd");
  printer.open("for (swell_lane = 0; swell_lane < {}; swell_lane++)", Search::kGroup);
  Invariants lane = rewrite.values_at(printer, {search.after},
                                      fmt::format("({})(swell_leader + swell_lane * {})", loop.type_name, loop.step()));
  lane.give(search.loop.counter, "swell_counter");
  lane.give(search.before, "swell_lanes[swell_lane]");
  lane.define("swell_gathered", search.after);
  printer.line("swell_lanes[swell_lane] = swell_gathered;");
  printer.close();
  printer.close();
  printer.line("__builtin_memcpy(swell_part{0}, swell_lanes, sizeof swell_lanes);", k);
  printer.close();
}

void print_skip(Printer& printer, const Rewrite& rewrite, const Search& search, std::size_t k) {
  const std::string type = "swell_" + type_code(search.before->type),
                    part = fmt::format("swell_part{}[swell_at - swell_group]", k);
  printer.open("if ((long){1} == swell_skip_from{0} && swell_skip_from{0} < swell_skip_to{0})", k,
               search.loop.counter_name);
  if (search.address) {
    Invariants values = rewrite.values_at(printer, {search.address}, rewrite.index_at(rewrite.rank() - 1, "swell_at"));
    values.define("swell_address", search.address);
    printer.line("{} swell_so_far; __builtin_memcpy(&swell_so_far, (void*)swell_address, sizeof swell_so_far);", type);
  }
  const std::string name = search.address ? "swell_so_far" : search.name;
  if (search.fold == Fold::kSum) {
    printer.line("{0} = ({1})((swell_u64){0} + (swell_u64){2});", name, type, part);
  } else {
    printer.line("if ({1} {2} {0}) {0} = {1};", name, part, search.fold == Fold::kMin ? '<' : '>');
  }
  if (search.address) printer.line("__builtin_memcpy((void*)swell_address, &swell_so_far, sizeof swell_so_far);");
  printer.line("{} = swell_skip_to{};", search.loop.counter_name, k);
  printer.close();
}

}  // namespace

void declare_searches(Printer& printer, const Rewrite& rewrite) {
  if (!rewrite.schedule.searches.empty()) printer.line("long swell_group = swell_begin_at - {};", Search::kGroup);
  std::size_t k = 0;
  for (const Search& search : rewrite.schedule.searches) {
    printer.line("long swell_skip_from{0} = 0, swell_skip_to{0} = 0;", k);
    printer.line("swell_{} swell_part{}[{}];", type_code(search.before->type), k++, Search::kGroup);
  }
}

// The last group of a piece is moved back over cells that are done, if the row has so many.
void print_groups(Printer& printer, const Rewrite& rewrite) {
  if (rewrite.schedule.searches.empty()) return;
  printer.open("if (swell_at == swell_group + {})", Search::kGroup);
  printer.line("swell_group = swell_end_at - swell_at < {0} ? swell_end_at - {0} : swell_at;", Search::kGroup);
  printer.line("const {} swell_leader = {};", rewrite.nest.loops.back().type_name,
               rewrite.index_at(rewrite.rank() - 1, "swell_group"));
  printer.open("if (swell_group >= swell_row_first)");
  for (std::size_t k = 0; k < rewrite.schedule.searches.size(); ++k)
    print_group(printer, rewrite, rewrite.schedule.searches[k], k);
  printer.close();
  printer.close();
}

void print_skipping_body(Printer& printer, const Rewrite& rewrite) {
  ir::Excerpt rest = rewrite.nest.body;
  for (std::size_t k = 0; k < rewrite.schedule.searches.size(); ++k) {
    const Search& search = rewrite.schedule.searches[k];
    printer.verbatim(rest.site, rewrite.text_of({rest.begin, search.loop.body.begin, {}}));
    printer.open("");
    print_skip(printer, rewrite, search, k);
    rewrite.copy(printer, search.loop.body);
    printer.close();
    rest = {search.loop.body.end, rest.end, search.loop.after};
  }
  rewrite.copy(printer, rest);
}

}  // namespace swell::emit
