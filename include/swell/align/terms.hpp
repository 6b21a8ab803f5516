/// What an alignment takes and gives.
#pragma once

#include <array>
#include <cstdint>
#include <optional>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "swell/cpu/team.hpp"

namespace swell::align {

/// The score of a letter of the query against one of the target, in either case.
class Letters {
 public:
  static constexpr int kCodes = 32;
  /// Codes that fill lanes. They never score above zero.
  static constexpr std::uint8_t kQueryPadding = 30, kTargetPadding = 31;
  static constexpr long kLargestScore = 1'000'000;

  /// U is T. N matches nothing, and nor does anything but a letter or `*`.
  explicit Letters(long match = 2, long mismatch = -3);
  /// A table with a row for each letter of the query, and scores from -127 to 127. A letter that it lacks counts as X;
  /// if that is lacking too, it gets the lowest score. In a table of nucleotides, which has no E, U is T and X is N.
  Letters(std::string_view alphabet, std::span<const int> scores);
  /// `blosum` with 45, 50, 62, 80 or 90, or `pam` with 30, 70, 120 or 250, in any letter case.
  static std::optional<Letters> named(std::string_view name);

  [[nodiscard]] constexpr bool is_table() const { return is_table_; }
  [[nodiscard]] constexpr long highest() const { return highest_; }
  [[nodiscard]] constexpr long lowest() const { return lowest_; }
  [[nodiscard]] constexpr std::uint8_t query_code(char letter) const {
    return codes_[0][static_cast<unsigned char>(letter)];
  }
  [[nodiscard]] constexpr std::uint8_t target_code(char letter) const {
    return codes_[1][static_cast<unsigned char>(letter)];
  }
  /// Of a table, by the other sequence's code.
  [[nodiscard]] constexpr const std::int8_t* row(int query_code) const { return table_[query_code].data(); }
  [[nodiscard]] const std::int8_t* column(int target_code) const { return transposed_[target_code].data(); }
  [[nodiscard]] bool are_same(char query, char target) const { return query_code(query) == target_code(target); }
  [[nodiscard]] long score(char query, char target) const {
    return is_table_ ? row(query_code(query))[target_code(target)] : are_same(query, target) ? highest_ : lowest_;
  }

 private:
  bool is_table_;
  long highest_, lowest_;
  std::array<std::array<std::uint8_t, 256>, 2> codes_;
  std::array<std::array<std::int8_t, kCodes>, kCodes> table_{}, transposed_{};
};

/// A gap of length k costs `open + k * extend`.
struct Scoring {
  Letters letters{};
  long open = 5, extend = 2;
};

enum class Mode {
  kLocal,
  kGlobal,
  kSemiGlobal  ///< The whole query, against a part of the target.
};

struct Options {
  Scoring scoring{};
  Mode mode = Mode::kLocal;
  /// How far a path may stray from the diagonals that lie between the two corners.
  std::optional<long> band{};
  bool traces = false;  ///< Otherwise only the score is worked out.
  Cpu cpu{};
};

struct Pair {
  std::string_view query, target;
};

struct Run {
  char operation;  ///< As in a CIGAR: `=`, `X`, `I` for letters of the query alone, or `D`.
  long length;
};

struct Alignment {
  long score = 0;
  long query_begin = 0, query_end = 0, target_begin = 0, target_end = 0;  ///< From 0, and past the last letter.
  std::vector<Run> cigar{};
};

}  // namespace swell::align
