#include "align/search.hpp"

#include <algorithm>

#include "align/device.hpp"
#include "align/lanes.hpp"

namespace swell::align {
namespace {

std::vector<Alignment> align_hits(std::span<const Hit> hits, const Search& search, bool traces) {
  std::vector<Pair> pairs(hits.size());
  std::ranges::transform(hits, pairs.begin(), &Hit::pair);
  if (search.is_on_device && !traces) return DeviceSearch({}, pairs, search.options).run();
  Options options = search.options;
  options.traces = traces;
  return align_here(pairs, options);
}

void fill(std::vector<Hit>& hits, const Search& search, bool traces) {
  std::vector<Alignment> found = align_hits(hits, search, traces);
  for (std::size_t k = 0; k < hits.size(); ++k) hits[k].alignment = std::move(found[k]);
}

void try_other_strand(std::vector<Hit>& hits, const Search& search) {
  for (Hit& hit : hits) hit.is_reversed = true;
  const std::vector<Alignment> found = align_hits(hits, search, false);
  for (std::size_t k = 0; k < hits.size(); ++k) {
    hits[k].is_reversed = found[k].score > hits[k].alignment.score;
    if (hits[k].is_reversed) hits[k].alignment = found[k];
  }
}

std::vector<Hit> best_of_each_query(std::span<Hit> rest, long top) {
  std::vector<Hit> kept;
  while (!rest.empty()) {
    const auto end = std::ranges::find_if(rest, [&](const Hit& hit) { return hit.query != rest[0].query; });
    const auto cut = rest.begin() + std::min(top, end - rest.begin());
    std::partial_sort(rest.begin(), cut, end, [](const Hit& a, const Hit& b) {
      return std::pair(-a.alignment.score, a.target) < std::pair(-b.alignment.score, b.target);
    });
    std::move(rest.begin(), cut, std::back_inserter(kept));
    rest = {end, rest.end()};
  }
  return kept;
}

}  // namespace

std::optional<std::string> reverse_complement(std::string_view letters) {
  static constexpr auto kComplements = [] {
    constexpr std::string_view kFrom = "ACGTURYKMBVDHSWNXacgturykmbvdhswnx", kTo = "TGCAAYRMKVBHDSWNXtgcaayrmkvbhdswnx";
    std::array<char, 256> table{};
    for (std::size_t k = 0; k < kFrom.size(); ++k) table[kFrom[k]] = kTo[k];
    return table;
  }();
  std::string reversed(letters.rbegin(), letters.rend());
  for (char& letter : reversed) letter = kComplements[static_cast<unsigned char>(letter)];
  return reversed.find('\0') == std::string::npos ? std::optional(std::move(reversed)) : std::nullopt;
}

std::vector<Hit> find_hits(const Search& search, std::span<const Query> queries,
                           std::span<const io::Sequence> targets) {
  std::vector<Hit> hits;
  hits.reserve(queries.size() * (search.is_paired ? 1 : targets.size()));
  for (std::size_t k = 0; k < queries.size(); ++k) {
    for (const io::Sequence& target : search.is_paired ? targets.subspan(k, 1) : targets)
      hits.push_back({&queries[k], &target});
  }
  // Only what is kept is traced.
  const bool chooses =
      search.is_on_device || search.has_both_strands || search.top > 0 || search.least_score > LONG_MIN;
  fill(hits, search, search.options.traces && !chooses);
  if (search.has_both_strands) try_other_strand(hits, search);
  std::erase_if(hits, [&](const Hit& hit) { return hit.alignment.score < search.least_score; });
  if (search.top > 0) hits = best_of_each_query(hits, search.top);
  if (search.options.traces && chooses) fill(hits, search, true);
  return hits;
}

}  // namespace swell::align
