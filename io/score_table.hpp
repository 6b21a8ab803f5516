/// Substitution scores in NCBI's format: a line of letters, and then a row for each.
#pragma once

#include <string>
#include <vector>

namespace swell::io {

struct ScoreTable {
  std::string alphabet;
  std::vector<int> scores;  ///< Rows and columns are both in the alphabet's order.
};

/// Throws InputError.
ScoreTable read_score_table(const std::string& path);

}  // namespace swell::io
