/// The ways in which a nest of the second family keeps its rows.
#pragma once

#include <functional>

#include "fuzz/row_draft.hpp"

namespace swell::fuzz {

struct RowArray {
  std::string type;
  /// Rows and columns around those of the cells. Without any, an access beyond them is guarded or clamped.
  int pad;
  bool clamps;
  /// The element at a row and a column, which are expressions, in the current plane.
  std::function<std::string(const std::string&, const std::string&)> at;
  /// The element so many rows and columns from the cell, if there is another way to name it.
  std::function<std::string(int, int)> near;

  /// As an `unsigned`.
  [[nodiscard]] std::string read(const std::string& element) const;
  /// A statement that stores an `unsigned`.
  [[nodiscard]] std::string write(const std::string& element, const std::string& value) const;
  [[nodiscard]] std::string load(int rows, int columns) const;
  [[nodiscard]] std::string store(int rows, int columns, const std::string& value) const;
};

/// Adds what it needs to the draft.
RowArray random_row_array(RowDraft& draft);

}  // namespace swell::fuzz
