#include "fuzz/row_nest.hpp"

#include <fmt/format.h>

#include "fuzz/row_arrays.hpp"

namespace swell::fuzz {
namespace {

/// Writes a cell that mixes its neighbours into `v`, and what goes with that between the loops. Each feature has
/// illegal neighbours, which it picks now and then.
class Writer {
 public:
  explicit Writer(RowDraft& draft) : draft_(draft), random_(draft.random) {
    for (int count = random_.pick({1, 1, 2, 2, 3}); count > 0; --count) arrays_.push_back(random_row_array(draft));
  }

  std::string cell() {
    line("unsigned v = (unsigned)(i * 3 + j + k);");
    for (int count = random_.between(1, 4); count > 0; --count) mix();
    for (const auto& [chance, feature] : {std::pair{35, &Writer::carry},
                                          {10, &Writer::carry},
                                          {10, &Writer::running_sum},
                                          {12, &Writer::search},
                                          {5, &Writer::row_scratch},
                                          {12, &Writer::aggregates},
                                          {25, &Writer::border}}) {
      if (random_.percent(chance)) (this->*feature)();
    }
    store(arrays_[0]);
    for (const auto& [chance, feature] : {std::pair{5, &Writer::skip},
                                          {15, &Writer::scatter},
                                          {15, &Writer::mix},
                                          {20, &Writer::best},
                                          {15, &Writer::residual},
                                          {15, &Writer::counter}}) {
      if (random_.percent(chance)) (this->*feature)();
    }
    if (random_.percent(35)) store(random_.pick(arrays_));
    return cell_;
  }

 private:
  void line(const std::string& text) { cell_ += "      " + text + '\n'; }
  int offset() { return draft_.upwind ? random_.pick({-1, -1, 0, 0, 1}) : random_.between(-2, 2); }
  std::string condition() { return random_.pick({"v & 4", "v % 3 != 0", "j > 1", "i == 0 || j == n - 1", "down"}); }

  std::string outer_variable(const std::string& type, const std::string& start) {
    std::string name = draft_.new_name("s");
    const int form = random_.between(0, 7);
    draft_.before += fmt::format(form == 0   ? fmt::runtime("  struct {{ {0} v; }} {1} = {{{2}}};\n")
                                 : form == 1 ? fmt::runtime("  {0} {1}_place = {2}, *{1} = &{1}_place;\n")
                                             : fmt::runtime("  {0} {1} = {2};\n"),
                                 type, name, start);
    if (form <= 1) name = form == 0 ? name + ".v" : "(*" + name + ')';
    draft_.after += fmt::format("  note_{}({});\n", type == "double" || type == "float" ? "real" : "integer", name);
    return name;
  }

  // Of the row, or of the one before or after it, at either end.
  std::string border_element(const RowArray& array) {
    const std::string row = array.pad > 0 && random_.percent(25) ? random_.pick({"(i - 1)", "(i + 1)"}) : "i";
    return array.at(row,
                    array.pad > 0 ? random_.pick({"-1", "-1", "0", "n", "n - 1"}) : random_.pick({"0", "0", "n - 1"}));
  }

  void mix() {
    const RowArray& array = random_.percent(60) ? arrays_[0] : random_.pick(arrays_);
    const std::pair way{offset(), offset()};
    const std::string guard = random_.percent(6) ? "if (" + condition() + ") " : "";
    line(fmt::format("{}v = v * 3 + {};", guard, array.load(way.first, way.second)));
  }

  void store(const RowArray& array) {
    const std::string guard = random_.percent(20) ? "if (" + condition() + ") " : "";
    line(fmt::format("{}{{ {} }}", guard, array.store(0, 0, "v >> 1")));
  }

  void scatter() {
    const RowArray& array = random_.pick(arrays_);
    for (int count = random_.between(1, 3); count > 0; --count) {
      const std::pair way{-offset(), offset()};
      line(array.store(way.first, way.second, "v + " + array.load(way.first, way.second)));
    }
  }

  void skip() { line("if (" + condition() + ") continue;"); }

  void use_after_row(const std::string& name) {
    const RowArray& array = random_.pick(arrays_);
    std::string& closing = draft_.rows.closing;
    switch (random_.between(0, 7)) {
      case 0: closing += fmt::format("    {} += {};\n", outer_variable("unsigned", "1"), name); break;
      case 1: closing += fmt::format("    {} += {} / 3.0;\n", outer_variable("double", "0.1"), name); break;
      case 2: closing += fmt::format("    {} = {};\n", outer_variable("unsigned", "1"), name); break;
      case 3: closing += "    " + array.write(border_element(array), name) + '\n'; break;
      default: break;
    }
  }

  void carry() {
    const RowArray& array = random_.pick(arrays_);
    const std::string start = random_.percent(30) ? array.read(border_element(array))
                                                  : random_.pick({"0", "7", "(unsigned)i", "(unsigned)n"});
    const std::string name =
        random_.percent(8) ? outer_variable("unsigned", "2") : draft_.row_variable("unsigned", start);
    line(fmt::format("v += {};", name));
    line(fmt::format("{} = {};", name, random_.percent(50) ? "v / 2" : array.load(0, 0)));
    use_after_row(name);
  }

  void running_sum() {
    const std::string name = draft_.row_variable(random_.pick({"unsigned", "unsigned long"}), "3");
    line(fmt::format("{0} += {1}; v ^= (unsigned){0};", name, arrays_.back().load(0, 0)));
    use_after_row("(unsigned)" + name);
  }

  void row_scratch() {
    const std::string name = draft_.new_name("t");
    draft_.rows.opening += fmt::format("    unsigned {}[3] = {{1, 2, (unsigned)i}};\n", name);
    line(fmt::format("v += {0}[v % 3]; {0}[j % 3] = v;", name));
    use_after_row(name + "[1]");
  }

  void aggregates() {
    const std::string name = draft_.new_name("p");
    line(fmt::format("struct {0} {{ unsigned x, y[2]; }} {0} = {{v, {{{1}}}}}, {0}_copy = {0};", name,
                     arrays_[0].load(0, 0)));
    line(fmt::format("if ({1}) {0}.y[{2}] += 9; else {0}_copy.x = 1;", name, condition(),
                     random_.percent(80) ? "1" : "v & 1"));
    line(fmt::format("{0}_copy = v & 8 ? {0} : {0}_copy; v += {0}_copy.x + {0}_copy.y[0] * 5 + {0}_copy.y[1];", name));
  }

  void border() {
    const RowArray& array = random_.pick(arrays_);
    const std::string element = border_element(array);
    if (random_.percent(12)) {
      draft_.rows.closing += fmt::format("    for (int q = 0; q < n; q++) {}\n",
                                         array.write(array.at("i", "q"), array.read(array.at("i", "q")) + " / 2"));
    } else {
      (random_.percent(75) ? draft_.rows.opening : draft_.rows.closing) +=
          "    " + array.write(element, "(unsigned)i * 2") + '\n';
    }
  }

  void search() {
    const RowArray &array = random_.pick(arrays_), &other = random_.pick(arrays_);
    const int form = random_.between(0, 3);
    const std::string range =
        std::vector{"q = 0; q < j", "q = 0; q < i", "q = j; q <= n - 1", "q = 0; q < MIN(m, n)"}[form];
    const std::string term =
        form == 1 ? array.read(array.at("q", "j"))
                  : array.read(array.at("i", "q")) + " + " + other.read(other.at(form == 3 ? "q" : "i", "j"));
    const char* const update = random_.pick(
        {"v = MAX(v, {0});", "v += {0};", "{{ const unsigned w = {0}; if (w < v) v = w; }}", "v = v / 2 + {0};"});
    line(fmt::format("for (int {}; q++) {}", range, fmt::format(fmt::runtime(update), term)));
  }

  void best() {
    const std::string type = random_.pick({"int", "int", "short", "double", "unsigned"}),
                      test = random_.pick({">", ">=", "<", "<="});
    const std::string best = outer_variable(type, random_.pick({"0", "30"})), where = outer_variable("long", "-1"),
                      value = draft_.new_name("x");
    const std::string guard = random_.percent(25) ? '(' + condition() + ") && " : "";
    const std::string extra = random_.percent(12) ? random_.pick({" + " + best, " + " + where + " % 7"}) : "";
    line(fmt::format("const {0} {1} = ({0})(int)(v % 61);", type, value));
    line(fmt::format("if ({0}{1} {2} {3}) {{ {3} = {1}; {4} = (long)(i * 1000 + j{5}); }}", guard, value, test, best,
                     where, extra));
    if (random_.percent(8)) line(fmt::format("if (v % 5 == 0) {} = 3;", where));
  }

  void residual() {
    const std::string type = random_.pick({"double", "float"}), sum = outer_variable(type, "0.25");
    for (int count = random_.percent(10) ? 2 : 1; count > 0; --count) {
      const std::string guard = random_.percent(25) ? "if (" + condition() + ") " : "";
      line(fmt::format("{}{} {} ({})(int)(v >> 8) / 7;", guard, sum, random_.pick({"+=", "-="}), type));
    }
  }

  void counter() {
    const std::string count = outer_variable("unsigned", "5");
    line(fmt::format("v ^= {}++;", count));
    if (random_.percent(30))
      draft_.rows.closing += fmt::format("    {} += {};\n", count, random_.pick({"n", "2", "i"}));
    store(arrays_.back());
  }

  RowDraft& draft_;
  Random& random_;
  std::vector<RowArray> arrays_;
  std::string cell_;
};

std::string opened(const RowLoop& loop) {
  return fmt::format("  for ({}; {}; {}) {{\n{}", loop.start, loop.test, loop.step, loop.opening);
}

}  // namespace

Nest random_row_nest(std::uint64_t seed, int number, bool cxx) {
  RowDraft draft{.random = Random(seed << 16 | number), .cxx = cxx};
  Random& random = draft.random;
  draft.upwind = random.percent(60);
  choose_row_loops(draft);
  const std::string cell = Writer(draft).cell();
  std::string loops = opened(draft.rows) + opened(draft.columns) + cell + "  }\n" + draft.rows.closing + "  }\n";
  if (draft.has_planes) loops = opened(draft.planes) + loops + "  }\n";
  const bool is_template = cxx && random.percent(40);
  const std::string name = fmt::format("nest{}_run", number);
  Nest nest{number,
            fmt::format(
                "{}NOINLINE void {}({} l, int m, int n, int down, int back) {{\n{}#pragma acc wavefront({})\n{}{}}}\n",
                is_template ? "template <class Size> " : "", name, is_template ? "Size" : "int", draft.before,
                draft.has_planes ? 3 : 2, loops, draft.after),
            {}};
  for (const auto& [rows, columns] : {std::pair{3, 3}, {12, 70}, {70, 12}, {50, 90}, {90, 130}, {150, 300}}) {
    const std::vector<int> sizes = {draft.has_planes ? random.between(1, 4) : 1, random.between(1 + rows / 2, rows),
                                    random.between(1 + columns / 2, columns), random.between(0, 1),
                                    random.between(0, 1)};
    const std::string arguments = fmt::format("{}{}", is_template && rows > 50 ? "(long)" : "", fmt::join(sizes, ", "));
    nest.calls += fmt::format("  start({0}); {1}({2}); finish(\"{3} ({2})\");\n", random.between(0, 9999), name,
                              arguments, number);
  }
  return nest;
}

}  // namespace swell::fuzz
