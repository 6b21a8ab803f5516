#include "fuzz/row_arrays.hpp"

#include <fmt/format.h>

#include <map>
#include <memory>

namespace swell::fuzz {
namespace {

using Text = const std::string&;

bool is_real(Text type) { return type == "float" || type == "double"; }

std::string moved(const char* index, int by) { return by == 0 ? index : fmt::format("({} {:+})", index, by); }

std::string within(int rows, int columns) {
  std::vector<std::string> tests;
  if (rows != 0) tests.push_back(rows < 0 ? fmt::format("i >= {}", -rows) : fmt::format("i + {} < m", rows));
  if (columns != 0)
    tests.push_back(columns < 0 ? fmt::format("j > {}", -columns - 1) : fmt::format("j < n - {}", columns));
  return fmt::format("{}", fmt::join(tests, " && "));
}

std::string clamped(const char* index, int by, const char* size) {
  if (by == 0) return index;
  return by < 0 ? fmt::format("MAX({} {:+}, 0)", index, by)
                : fmt::format("({0} + {1} < {2} ? {0} + {1} : {2} - 1)", index, by, size);
}

/// Allocates an array's cells, and picks how they are reached.
class Maker {
 public:
  Maker(RowDraft& draft, RowArray& array)
      : draft_(draft),
        array_(array),
        pad_(array.pad),
        type_(array.type),
        name_(draft.new_name("a")),
        width_(fmt::format("(n + {})", 2 * array.pad)),
        height_(fmt::format("(m + {})", 2 * array.pad)),
        plane_(draft.random.percent(70) ? "k" : "0") {}

  void flat() {
    allocate("l * " + height_);
    array_.at = [*this](Text i, Text j) {
      return fmt::format("{}[{} * {} + {}]", name_, row_number(i), width_, column(j));
    };
    const int way = draft_.random.between(0, 5);
    if (way == 0) hoist();
    if (way == 1) move_along_row();
    if (way == 2 && !draft_.has_planes) move_down();
  }

  void row_pointers() {
    allocate("l * " + height_);
    draft_.before += fmt::format("  {0}** const {1}_rows = ({0}**)point_at_rows({1}, l * {2}, {3} * sizeof({0}));\n",
                                 array_.type, name_, height_, width_);
    if (draft_.random.percent(12)) draft_.before += fmt::format("  {0}_rows[m / 2] = {0}_rows[m / 4];\n", name_);
    if (draft_.random.percent(40)) {
      draft_.before +=
          fmt::format("  {0}** {1}_planes[4];\n  for (int p = 0; p < l; p++) {1}_planes[p] = {1}_rows + p * {2};\n",
                      array_.type, name_, height_);
      array_.at = [*this](Text i, Text j) {
        return fmt::format("{}_planes[{}][{}][{}]", name_, plane_, column(i), column(j));
      };
    } else {
      array_.at = [*this](Text i, Text j) { return fmt::format("{}_rows[{}][{}]", name_, row_number(i), column(j)); };
    }
    if (draft_.random.percent(40)) hoist();
  }

  void rolling() {
    allocate("l");
    array_.at = [*this](Text, Text j) { return fmt::format("{}[{} * {} + {}]", name_, plane_, width_, column(j)); };
  }

  void ring() {
    allocate("4");
    const std::string turn = draft_.random.pick({"& 1", "% 2", "% 3", "& 3"});
    array_.at = [*this, turn](Text i, Text j) {
      return fmt::format("{}[(({} + 12) {}) * {} + {}]", name_, i, turn, width_, column(j));
    };
  }

  void swapped_vectors() {
    if (!draft_.cxx) return swapped();
    allocate("2");
    draft_.before += fmt::format("  std::vector<{0}> {1}_old({1}, {1} + {2}), {1}_now({1} + {2}, {1} + 2 * {2});\n",
                                 array_.type, name_, width_);
    draft_.after += fmt::format(
        "  std::copy({0}_now.begin(), {0}_now.end(), std::copy({0}_old.begin(), {0}_old.end(), {0}));\n", name_);
    draft_.rows.closing += fmt::format("    {0}_old.swap({0}_now);\n", name_);
    name_by_age();
  }

  // Now and then the swap is not made on every row.
  void swapped() {
    allocate("2");
    draft_.before +=
        fmt::format("  {0} *{1}_old = {1}, *{1}_now = {1} + {2}, *{1}_spare;\n", array_.type, name_, width_);
    draft_.after += fmt::format("  note_integer({0}_old - {0});\n", name_);
    const char* const swap =
        draft_.cxx ? "std::swap({0}_old, {0}_now);" : "{0}_spare = {0}_old, {0}_old = {0}_now, {0}_now = {0}_spare;";
    std::string& place = draft_.random.percent(75) ? draft_.rows.closing : draft_.rows.opening;
    place += fmt::format("    {}{}\n", draft_.random.percent(10) ? "if (i % 5) " : "",
                         fmt::format(fmt::runtime(swap), name_));
    name_by_age();
  }

 private:
  void name_by_age() {
    array_.at = [*this](Text i, Text j) {
      return fmt::format("{}_{}[{}]", name_, i == "i" ? "now" : "old", column(j));
    };
  }

  [[nodiscard]] std::string column(Text j) const { return fmt::format("{} + {}", j, pad_); }
  [[nodiscard]] std::string row_number(Text i) const {
    return fmt::format("({} * {} + {})", plane_, height_, column(i));
  }

  void allocate(Text rows) {
    draft_.before += fmt::format(
        "  {0}* const {1} = ({0}*)allocate({2} * {3}, sizeof({0}));\n  fill({1}, {2} * {3}, sizeof({0}), sizeof({0}), "
        "{4}, 0, 9);\n",
        array_.type, name_, rows, width_, is_real(array_.type) ? "REAL" : "ANY_BITS");
  }

  void hoist() {
    if (array_.pad == 0) return;
    array_.near = [*this, at = array_.at, rows = std::make_shared<std::map<int, std::string>>()](int di, int dj) {
      std::string& row = (*rows)[di];
      if (row.empty()) row = draft_.row_variable(type_ + '*', '&' + at(moved("i", di), "0"));
      return fmt::format("{}[{}]", row, moved("j", dj));
    };
  }

  void move_along_row() {
    const std::string pointer = draft_.row_variable(
        array_.type + '*',
        fmt::format("{} + {} * {} + {}", name_, row_number("i"), width_, column(draft_.columns.first)));
    draft_.columns.step +=
        fmt::format("{}{} += {}", draft_.columns.step.empty() ? "" : ", ", pointer, draft_.columns.direction);
    array_.near = [*this, pointer](int di, int dj) { return fmt::format("{}[{} * {} + {}]", pointer, di, width_, dj); };
  }

  void move_down() {
    draft_.before +=
        fmt::format("  {}* {}_row = {} + {} * {};\n", array_.type, name_, name_, row_number(draft_.rows.first), width_);
    draft_.after += fmt::format("  note_integer({0}_row - {0});\n", name_);
    draft_.rows.closing += fmt::format("    {}_row += {} * {};\n", name_, draft_.rows.direction, width_);
    array_.near = [*this](int di, int dj) {
      return fmt::format("{}_row[{} * {} + {}]", name_, di, width_, column(moved("j", dj)));
    };
  }

  RowDraft& draft_;
  RowArray& array_;  // Valid only until the array is made.
  int pad_;
  std::string type_, name_, width_, height_, plane_;
};

}  // namespace

std::string RowArray::read(Text element) const {
  return fmt::format(is_real(type) ? fmt::runtime("(unsigned)(int)({} * 8)") : fmt::runtime("(unsigned){}"), element);
}

std::string RowArray::write(Text element, Text value) const {
  return fmt::format(
      is_real(type) ? fmt::runtime("{0} = ({1})(int)(({2}) & 1023) * 0.37f;") : fmt::runtime("{0} = ({1})({2});"),
      element, type, value);
}

std::string RowArray::load(int rows, int columns) const {
  if (pad == 0 && clamps) return read(at(clamped("i", rows, "m"), clamped("j", columns, "n")));
  const std::string value = read(near ? near(rows, columns) : at(moved("i", rows), moved("j", columns)));
  return pad > 0 || within(rows, columns).empty() ? value : fmt::format("({} ? {} : 5u)", within(rows, columns), value);
}

std::string RowArray::store(int rows, int columns, Text value) const {
  const std::string statement = write(near ? near(rows, columns) : at(moved("i", rows), moved("j", columns)), value);
  return pad > 0 || within(rows, columns).empty() ? statement
                                                  : fmt::format("if ({}) {}", within(rows, columns), statement);
}

RowArray random_row_array(RowDraft& draft) {
  Random& random = draft.random;
  RowArray array{random.pick({"unsigned", "unsigned", "unsigned", "unsigned char", "unsigned short", "unsigned long",
                              "float", "double"}),
                 random.pick({0, 2, 2}),
                 random.percent(25),
                 {},
                 {}};
  Maker maker(draft, array);
  (maker.*random.pick({&Maker::flat, &Maker::flat, &Maker::flat, &Maker::row_pointers, &Maker::row_pointers,
                       &Maker::rolling, &Maker::ring, &Maker::swapped, &Maker::swapped_vectors}))();
  return array;
}

}  // namespace swell::fuzz
