#include <fmt/format.h>

#include "fuzz/row_draft.hpp"

namespace swell::fuzz {
namespace {

void declare_index(RowDraft& draft, RowLoop& loop, const std::string& type, const std::string& index) {
  if (draft.random.percent(75)) {
    loop.start.insert(0, type + ' ');
    return;
  }
  draft.before += fmt::format("  {} {} = 77;\n", type, index);
  draft.after += fmt::format("  note_integer({});\n", index);
}

RowLoop whole_axis(RowDraft& draft, const std::string& index, const std::string& size, const std::string& reversed) {
  const auto text = [&](const char* pattern) { return fmt::format(fmt::runtime(pattern), index, size, reversed); };
  const auto loop_of = [&](std::initializer_list<const char*> parts) {
    const auto* part = parts.begin();
    return RowLoop{text(part[0]), text(part[1]), text(part[2]), text(part[3]), {}, text(part[4]), text(part[5])};
  };
  const int form = draft.random.between(0, 15);
  RowLoop loop;
  switch (form) {
    case 0: loop = loop_of({"{0} = {1} - 1", "{0} >= 0", "{0}--", "", "-1", "({1} - 1)"}); break;
    case 1:
      loop = loop_of({"{0}u = {1}", "{0}u-- > 0", "", "    const int {0} = (int){0}u;\n", "-1", "({1} - 1)"});
      break;
    case 2:
      loop = loop_of(
          {"{0}u = {1} - 1", "{0}u != (size_t)-1", "--{0}u", "    const long {0} = {0}u;\n", "-1", "({1} - 1)"});
      break;
    case 3:
      draft.before +=
          text("  const int {0}_step = 1 - 2 * {2}, {0}_first = {2} * ({1} - 1), {0}_end = {2} ? -1 : {1};\n");
      loop = loop_of({"{0} = {0}_first", "{0} != {0}_end", "{0} += {0}_step", "", "{0}_step", "{0}_first"});
      break;
    case 4:
      loop = loop_of({"{0}u = 0", "{0}u < {1}", "{0}u++", "    const int {0} = {2} ? {1} - 1 - {0}u : {0}u;\n",
                      "({2} ? -1 : 1)", "({2} ? {1} - 1 : 0)"});
      break;
    case 5: loop = loop_of({"{0} = 1", "{0} <= {1} - 2", "{0} = {0} + 1", "", "1", "1"}); break;
    case 6:
      loop = loop_of({"{0} = {2} * ({1} - 1)", "{0} >= 0 && {0} < {1}", "{0} += {2} ? -1 : 1", "", "({2} ? -1 : 1)",
                      "({2} * ({1} - 1))"});
      break;
    case 7: loop = loop_of({"{0} = 0", "{0} < {1}", "{0} += 2", "", "2", "0"}); break;
    default: loop = loop_of({"{0} = 0", "{0} < {1}", "{0}++", "", "1", "0"});
  }
  declare_index(draft, loop, form == 1 || form == 2 ? "size_t" : draft.random.pick({"int", "int", "long"}),
                loop.opening.empty() ? index : index + 'u');
  return loop;
}

RowLoop ragged_columns(RowDraft& draft) {
  Random& random = draft.random;
  draft.before +=
      "  int* const limits = (int*)allocate(m, sizeof(int));\n  fill(limits, m, sizeof(int), sizeof(int), INTEGER, 0, "
      "n / 3);\n";
  std::string low = random.pick(
      {"0", "i", "i + 1", "MAX(i - 40, 0)", "(i > 9 ? i - 9 : 0)", "limits[i]", "i / 2", "MAX(n - 1 - i, 0)"});
  std::string high =
      random.pick({"n", "n", "MIN(i + 30, n)", "MIN(i, n)", "n - limits[i]", "(i < n ? i + 1 : n)", "n - i"});
  if (random.percent(40)) low = draft.row_variable("int", low);
  if (random.percent(40)) high = draft.row_variable("int", high);
  RowLoop loop = random.percent(75)
                     ? RowLoop{"j = " + low, "j < " + high, "j++", {}, {}, "1", '(' + low + ')'}
                     : RowLoop{"j = " + high + " - 1", "j >= " + low, "j--", {}, {}, "-1", '(' + high + " - 1)"};
  declare_index(draft, loop, "int", "j");
  return loop;
}

}  // namespace

void choose_row_loops(RowDraft& draft) {
  draft.has_planes = draft.random.percent(20);
  draft.ragged = draft.random.percent(25);
  draft.planes = {"int k = 0", "k < l", "k++", {}, {}, "1", "0"};
  if (!draft.has_planes) draft.before += "  const int k = 0;\n";
  draft.rows = whole_axis(draft, "i", "m", "down");
  draft.columns = draft.ragged ? ragged_columns(draft) : whole_axis(draft, "j", "n", "back");
}

}  // namespace swell::fuzz
