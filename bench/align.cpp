// Times alignment against the fastest routine of parasail that gives the same scores, and against WFA2. Many pairs are
// shared among the threads for parasail too. The sequences are seeded random ones, or relatives of those.
#include <fmt/core.h>
#include <omp.h>
#include <parasail.h>

#include <algorithm>
#include <deque>
#include <random>

#include "align/lanes.hpp"
#include "common/stopwatch.hpp"

#include <bindings/cpp/WFAligner.hpp>

namespace {

using namespace swell::align;
using Scores = std::vector<long>;

std::mt19937 random_bits(1);
std::deque<std::string> sequences;

std::string_view any_sequence(long size, std::string_view alphabet = "ACGT") {
  std::string& made = sequences.emplace_back(size, ' ');
  for (char& letter : made) letter = alphabet[random_bits() % alphabet.size()];
  return made;
}

// A fifth of the changes are insertions and deletions.
std::string_view relative(std::string_view of, long rarity) {
  std::string& made = sequences.emplace_back();
  for (const char letter : of) {
    const auto change = random_bits() % (10 * rarity);
    if (change >= 9) made += letter;
    if (change > 0 && change < 10) made += "ACGT"[random_bits() % 4];
  }
  return made;
}

using swell::app::best_seconds;

// NOLINTBEGIN(bugprone-suspicious-stringview-data-usage): each size follows its letters.
// Empty if it has no such routine.
Scores run_parasail(const std::string& name, std::span<const Pair> pairs, const Options& options,
                    const parasail_matrix_t* matrix) {
  const bool has_profile = name.find("profile") != std::string::npos;
  parasail_function_t* const plain = has_profile ? nullptr : parasail_lookup_function(name.c_str());
  const parasail_pfunction_info_t* const profiled =
      has_profile ? parasail_lookup_pfunction_info(name.c_str()) : nullptr;
  if (!plain && !profiled) return {};
  const auto size = [](std::string_view letters) { return static_cast<int>(letters.size()); };
  const auto extend = static_cast<int>(options.scoring.extend), first = static_cast<int>(options.scoring.open) + extend;
  parasail_profile_t* const profile =
      profiled ? profiled->creator(pairs[0].query.data(), size(pairs[0].query), matrix) : nullptr;
  Scores scores(pairs.size());
#pragma omp parallel for schedule(dynamic, 16)
  for (std::size_t k = 0; k < pairs.size(); ++k) {
    const auto [query, target] = pairs[k];
    parasail_result_t* const result =
        profiled ? profiled->pointer(profile, target.data(), size(target), first, extend)
                 : plain(query.data(), size(query), target.data(), size(target), first, extend, matrix);
    scores[k] = parasail_result_is_saturated(result) ? -1 : parasail_result_get_score(result);
    if (options.traces && scores[k] != -1)
      parasail_cigar_free(
          parasail_result_get_cigar(result, query.data(), size(query), target.data(), size(target), matrix));
    parasail_result_free(result);
  }
  if (profile) parasail_profile_free(profile);
  return scores;
}
// NOLINTEND(bugprone-suspicious-stringview-data-usage)

void compare(const char* title, const std::vector<Pair>& pairs, const Options& options,
             const parasail_matrix_t* matrix) {
  double cells = 0;
  for (const auto [query, target] : pairs) cells += 1e-9 * static_cast<double>(query.size() * target.size());
  std::vector<Alignment> found;
  const double own = best_seconds(5, [&] { found = align_here(pairs, options); });
  Scores scores(found.size());
  std::ranges::transform(found, scores.begin(), &Alignment::score);
  std::pair<double, std::string> best{HUGE_VAL, "none agrees"};
  const bool is_search = pairs.size() > 1 && pairs[0].query.data() == pairs[1].query.data();
  for (const char* method : {"striped", "scan"}) {
    for (const char* width : {"sat", "16", "32"}) {
      if (best.first < HUGE_VAL && width[0] == '3' && !best.second.ends_with("32")) continue;
      const std::string name = fmt::format("{}{}_{}{}_{}", options.mode == Mode::kLocal ? "sw" : "nw",
                                           options.traces ? "_trace" : "", method, is_search ? "_profile" : "", width);
      Scores theirs;
      const double seconds = best_seconds(2, [&] { theirs = run_parasail(name, pairs, options, matrix); });
      if (theirs == scores) best = std::min(best, {seconds, name});
    }
  }
  fmt::print("{:32}{:8.1f}{:10.1f}{:7.1f}  {}\n", title, cells / own, cells / best.first, best.first / own,
             best.second);
}

// WFA2 needs a match to cost nothing. Costs of 2(a + b), 2 open and 2 extend + a give the same best paths.
void compare_with_wfa(long size, long rarity) {
  const std::string_view query = any_sequence(size), target = relative(query, rarity);
  const Pair pair{query, target};
  long score = 0;
  const double own = best_seconds(3, [&] { score = align_here({&pair, 1}, {.mode = Mode::kGlobal})[0].score; });
  wfa::WFAlignerGapAffine aligner(10, 10, 6, wfa::WFAligner::Score);
  aligner.setHeuristicNone();
  const double theirs = best_seconds(3, [&] {
    aligner.alignEnd2End(query.data(), static_cast<int>(query.size()), target.data(), static_cast<int>(target.size()));
  });
  const bool agrees = std::ssize(query) + std::ssize(target) + aligner.getAlignmentScore() / 2 == score;
  fmt::print("{:8}{:8.1f}%{:9.2f}{:9.2f}{}\n", size, 100.0 / static_cast<double>(rarity), 1e3 * own, 1e3 * theirs,
             agrees ? "" : "  scores differ");
}

}  // namespace

int main() {
  parasail_matrix_t* const bases = parasail_matrix_create("ACGT", 2, -3);
  const Scoring blosum{*Letters::named("blosum62"), 11, 1};
  constexpr std::string_view kAcids = "ARNDCQEGHILKMFPSTWYVALGSEKVTDRIP";
  const std::string_view genome = any_sequence(30'000), short_one = genome.substr(0, 10'000),
                         protein = any_sequence(350, kAcids);
  std::vector<Pair> search, reads;
  std::lognormal_distribution<> lengths(5.6, 0.7);
  for (int k = 0; k < 10'000; ++k)
    search.push_back({protein, any_sequence(1 + std::lround(lengths(random_bits)), kAcids)});
  for (int k = 0; k < 30'000; ++k)
    reads.push_back({any_sequence(150), {}}), reads[k].target = relative(reads[k].query, 30);

  fmt::print("{:32}{:>8}{:>10}{:>7}\n", fmt::format("GCUPS on {} thread(s)", omp_get_max_threads()), "Swell",
             "parasail", "ratio");
  compare("30 kb pair, unrelated", {{genome, any_sequence(30'000)}}, {}, bases);
  compare("30 kb pair, 90% alike", {{genome, relative(genome, 10)}}, {}, bases);
  compare("the same, global", {{genome, sequences.back()}}, {.mode = Mode::kGlobal}, bases);
  compare("protein search", search, {blosum}, parasail_matrix_lookup("blosum62"));
  compare("150-base pairs", reads, {}, bases);
  const std::string_view chromosome = any_sequence(2'000'000);
  for (const long size : {7, 20, 150})
    compare(fmt::format("{} bases against 2 Mb", size).c_str(), {{any_sequence(size), chromosome}}, {}, bases);
  std::vector<Pair> mapped(200);
  for (long k = 0; k < std::ssize(mapped); ++k) mapped[k] = {relative(short_one.substr(40 * k, 150), 30), genome};
  compare("200 reads against 30 kb, traced", mapped, {.traces = true}, bases);
  compare("10 kb pair, traced", {{short_one, relative(short_one, 10)}}, {.traces = true}, bases);
  compare("protein search, traced", search, {.scoring = blosum, .traces = true}, parasail_matrix_lookup("blosum62"));
  compare("150-base pairs, traced", reads, {.traces = true}, bases);
  parasail_matrix_free(bases);

  fmt::print("Global scores, in ms.\n{:>8}{:>9}{:>9}{:>9}\n", "bases", "changed", "Swell", "WFA2");
  for (const long rarity : {1000, 300, 100, 30, 10}) compare_with_wfa(30'000, rarity);
}
