/// A nest of the second family, while it is being made. Its arithmetic is plain; what varies is everything around the
/// cell. Whatever its loops look like, the cell at (k, i, j) has 0 <= k < l, 0 <= i < m and 0 <= j < n.
#pragma once

#include <string>
#include <vector>

#include "fuzz/random.hpp"

namespace swell::fuzz {

/// One of the loops, with the text that stands around the loop within it.
struct RowLoop {
  std::string start, test, step;
  std::string opening, closing;
  std::string direction;  ///< An expression for what an iteration adds to the cell's index.
  std::string first;      ///< Of the index that the cell uses.
};

struct RowDraft {
  Random random;
  bool cxx;
  bool has_planes = false;
  bool ragged = false;
  bool upwind = false;  ///< It keeps to neighbours that suit the lanes.
  RowLoop planes = {}, rows = {}, columns = {};
  std::string before = {}, after = {};
  int names = 0;

  std::string new_name(const std::string& stem) { return stem + std::to_string(names++); }

  /// Declares a variable for a row: in its prologue, or as C89 has it, before the nest.
  std::string row_variable(const std::string& type, const std::string& value) {
    const std::string name = new_name("r");
    const bool outside = random.percent(30);
    if (outside) before += "  " + type + ' ' + name + " = 0;\n";
    if (outside && !type.ends_with('*') && random.percent(40)) after += "  note_integer(" + name + ");\n";
    rows.opening += "    " + (outside ? "" : type + ' ') + name + " = " + value + ";\n";
    return name;
  }
};

/// Sets the three loops. They may use `down` and `back`, which are 0 or 1.
void choose_row_loops(RowDraft& draft);

}  // namespace swell::fuzz
