#include "fuzz/nest.hpp"

#include <fmt/format.h>

#include "fuzz/body.hpp"
#include "fuzz/promise.hpp"

namespace swell::fuzz {
namespace {

void add_hazard(Draft& draft) {
  draft.hazard = draft.random.pick({Hazard::kOverlap, Hazard::kOverlap, Hazard::kLeavesRow, Hazard::kLeavesRow,
                                    Hazard::kCarriedScalar, Hazard::kIndirectWrite});
  Array& first = draft.arrays[0];
  if (draft.hazard == Hazard::kLeavesRow) {
    first.layout = Layout::kFlat;
    first.leaves_rows = true;
  } else if (draft.hazard == Hazard::kOverlap) {
    if (first.layout == Layout::kGlobal) first.layout = Layout::kFixed;
    if (first.layout == Layout::kRowPointers) first.layout = Layout::kFlat;
    first.restricted = false;
    Array alias = first;
    first.is_overlapped = true;
    alias.name = "alias";
    alias.lies_in = first.name;
    alias.written = draft.random.percent(50);
    draft.arrays.push_back(alias);
  }
}

void add_arrays(Draft& draft) {
  const int count = draft.random.pick({1, 2, 2, 3, 3, 4, 5});
  for (int number = 0; number < count; ++number)
    draft.arrays.push_back(random_array(draft.random, draft.loops, draft.palette, draft.prefix, number, draft.cxx));
  if (draft.random.percent(12)) add_hazard(draft);
  for (const Array& array : draft.arrays) {
    draft.definitions += definitions(array);
    draft.preparation += preparation(array);
    if (array.layout != Layout::kGlobal) draft.parameters.push_back({declarator(array), array.name});
  }
}

std::string annotated_loops(Draft& draft) {
  const std::vector<std::string> body = random_body(draft);
  if (draft.promised) draft.clauses += depend_clause(draft);
  const bool is_batch = draft.random.percent(25);
  if (is_batch) draft.clauses += " async(again)";
  std::string text = fmt::format("#pragma {} wavefront({}){}\n", draft.random.pick({"acc", "acc", "swell"}),
                                 draft.loops.rank(), draft.clauses);
  std::string indent;
  for (const Loop& loop : draft.loops.axes) {
    indent += "  ";
    text += fmt::format("{}{}{}\n", indent, loop.header, &loop == &draft.loops.axes.back() ? " {" : "");
    if (!loop.declared_outside) continue;
    draft.before += fmt::format("  {} {} = 77;\n", loop.index.type.name, loop.index.text);
    draft.after += fmt::format("  note_integer({});\n", loop.index.text);
  }
  for (const std::string& line : body) text += fmt::format("{}  {}\n", indent, line);
  text += indent + "}\n";
  return is_batch ? "  for (int again = 0; again < 3; again++) {\n" + text + "  }\n#pragma acc wait\n" : text;
}

// The arrays reach the nest as parameters, or else are locals of its own function.
std::string functions(Draft& draft, const std::string& loops) {
  std::string sizes, arguments;
  for (int axis = 0; axis < draft.loops.rank(); ++axis) {
    const Loop& loop = draft.loops.axes[axis];
    const std::string size = fmt::format("{} {}", draft.loops.size_type.name, loop.size);
    if (draft.loops.constant) {
      draft.preparation.insert(0, fmt::format("  const {} = {};\n", size, draft.loops.shapes[0][axis]));
    }
    sizes += size + (draft.loops.constant ? "_unused, " : ", ");
    arguments += loop.size + ", ";
  }
  sizes += "int pad";
  arguments += "pad";
  std::string text, work = draft.before + loops + draft.after;
  if (!draft.loops.constant && draft.random.percent(75)) {
    std::string parameters = sizes;
    for (const Parameter& parameter : draft.parameters) {
      parameters += ", " + parameter.declarator;
      arguments += ", " + parameter.name;
    }
    text = fmt::format("static void {}sweep({}) {{\n{}}}\n", draft.prefix, parameters, work);
    work = fmt::format("  {}sweep({});\n", draft.prefix, arguments);
  }
  return text + fmt::format("NOINLINE void {}run({}) {{\n{}{}}}\n", draft.prefix, sizes, draft.preparation, work);
}

}  // namespace

Nest random_nest(std::uint64_t seed, int number, bool cxx) {
  Draft draft{.random = Random(seed << 16 | number), .prefix = fmt::format("nest{}_", number), .cxx = cxx};
  Random& random = draft.random;
  draft.loops = random_loops(random);
  draft.palette = random_palette(random);
  add_arrays(draft);
  draft.plain = random.percent(65);
  draft.promised = can_promise(draft) && random.percent(15);
  draft.upwind = random.percent(draft.promised ? 60 : 25);
  const std::string code = functions(draft, annotated_loops(draft));

  Nest nest{number, draft.definitions + code, {}};
  for (const std::vector<int>& shape : draft.loops.shapes) {
    const std::string arguments = fmt::format("{}, {}", fmt::join(shape, ", "), random.between(1, 9));
    nest.calls += fmt::format("  start({0}); {1}run({2}); finish(\"{3} ({2})\");\n", random.between(0, 9999),
                              draft.prefix, arguments, number);
  }
  return nest;
}

}  // namespace swell::fuzz
