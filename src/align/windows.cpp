#include "align/windows.hpp"

#include <cmath>

#include "align/one_pair.hpp"

namespace swell::align::detail {

Windows::Windows(const Engine& engine, const Pair& pair, const Options& options, int workers)
    : engine_(engine), pair_(pair), options_(options), cpu_(options.cpu) {
  if (workers == 1) cpu_.threads = 1;
  constexpr long kLongStep = 2048, kLeastWindows = 8;
  const Scoring& scoring = options.scoring;
  const long rows = std::ssize(pair.query), columns = std::ssize(pair.target);
  if (options.mode == Mode::kGlobal || options.band || scoring.extend == 0 || rows == 0) return;
  if (columns < 2 * kLeastWindows * rows) return;
  // With more deletions a path is worse than the empty one, or than inserting the whole query.
  const long gain = std::max(scoring.letters.highest(), 0L) + (options.mode == Mode::kLocal ? 0 : scoring.extend);
  reach_ = rows + rows * gain / scoring.extend;
  if (columns < 2 * kLeastWindows * reach_) return;
  const long at_once = static_cast<long>(engine.vector_bytes) * workers;
  const long rounds = divide_up(columns, at_once * std::max(16 * reach_, kLongStep));
  step_ = std::max(divide_up(columns, at_once * rounds), 2 * reach_);
}

long Windows::count() const { return divide_up(std::ssize(pair_.target) - reach_, step_); }

double Windows::cost() const {
  // Gathering a column's letters takes as long as so many rows.
  constexpr long kGathering = 10, kSetUp = 1000;
  if (step_ == 0) return HUGE_VAL;
  const long batches = divide_up(count(), engine_.vector_bytes / 2);
  return kSetUp +
         static_cast<double>(std::ssize(pair_.query) + kGathering) * static_cast<double>(batches * (step_ + reach_));
}

Alignment Windows::align() const {
  std::vector<Pair> pairs(count());
  for (long k = 0; k < count(); ++k) pairs[k] = {pair_.query, pair_.target.substr(k * step_, step_ + reach_)};
  Options scores_only = options_;
  scores_only.traces = false, scores_only.cpu = cpu_;
  const std::vector<Alignment> scores = schedule(engine_, pairs, scores_only);
  const long best = std::ranges::max_element(scores, {}, &Alignment::score) - scores.begin();
  if (!options_.traces) return scores[best];
  Alignment path = align_box({engine_, options_.scoring, cpu_}, box_of(pairs[best], options_), true);
  path.target_begin += best * step_, path.target_end += best * step_;
  return path;
}

}  // namespace swell::align::detail
