#pragma once

#include <fmt/format.h>

#include "align/search.hpp"
#include "align/statistics.hpp"

namespace swell::align {

enum class Format { kScore, kPaf, kSam, kBlast, kPretty };

struct Report {
  Format format;
  const Letters& letters;
  Statistics statistics{};
  long searched = 0;  ///< The letters of all targets; 0 if each query has its own.

  /// The hits of one query.
  void print(fmt::memory_buffer& out, const Query& query, std::span<const Hit> hits) const;
};

/// These two throw InputError for a name that SAM cannot hold.
void print_sam_header(fmt::memory_buffer& out, std::span<const io::Sequence> targets, const io::SequenceReader& reader);
void check_sam_query(const io::Sequence& query, const io::SequenceReader& reader);

}  // namespace swell::align
