#pragma once

#include <span>
#include <string>
#include <vector>

#include "swell/io/output_file.hpp"

namespace swell::io {

/// A real matrix as its file lists it. Its memory follows the file's entries, whatever sizes the header names.
struct MarketMatrix {
  struct Entry {
    int row, column;  ///< From 0.
    double value;
  };

  int rows = 0, columns = 0;
  int mirror = 0;  ///< What an entry off the diagonal is multiplied by for its image: 1, -1, or 0 if it has none.
  std::vector<std::vector<Entry>> runs;

  /// Calls `visit(row, column, value)` for the entries and their images, in the file's order.
  void for_each(const auto& visit) const {
    for (const std::vector<Entry>& run : runs) {
      for (const auto [row, column, value] : run) {
        visit(row, column, value);
        if (mirror != 0 && row != column) visit(column, row, mirror * value);
      }
    }
  }
};

/// Throws InputError.
MarketMatrix read_matrix_market(const std::string& path);

/// As an array of one column, in digits that read back exactly.
void write_matrix_market(OutputFile& file, std::span<const double> vector);

}  // namespace swell::io
