/// From records to the alignments that are to be printed.
#pragma once

#include <climits>

#include "io/sequences.hpp"
#include "swell/align/terms.hpp"

namespace swell::align {

struct Search {
  Options options;
  bool is_paired = false, has_both_strands = false;
  bool is_on_device = false;  ///< For the scores; paths are traced on the host.
  long top = 0;               ///< 0 keeps all, in the order of the targets.
  long least_score = LONG_MIN;
};

struct Query {
  io::Sequence record;
  std::string reversed{};  ///< Its reverse complement, if both strands are searched.
};

struct Hit {
  const Query* query;
  const io::Sequence* target;
  bool is_reversed = false;  ///< The alignment's places are then in `query->reversed`.
  Alignment alignment{};

  [[nodiscard]] Pair pair() const { return {is_reversed ? query->reversed : query->record.letters, target->letters}; }
};

/// Empty if a letter is no code of nucleotides.
std::optional<std::string> reverse_complement(std::string_view letters);

/// In the order of the queries. A pair has one hit, on its better strand.
std::vector<Hit> find_hits(const Search& search, std::span<const Query> queries, std::span<const io::Sequence> targets);

}  // namespace swell::align
