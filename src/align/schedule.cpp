// Sorts pairs into batches, which take a lane each, and those that are better off alone.
#include <atomic>
#include <climits>
#include <numeric>

#include "align/one_pair.hpp"
#include "align/windows.hpp"
#include "swell/plan/plan.hpp"

namespace swell::align::detail {
namespace {

class Scheduler {
 public:
  Scheduler(const Engine& engine, std::span<const Pair> pairs, const Options& options)
      : engine_(engine), pairs_(pairs), options_(options), results_(pairs.size(), Alignment{kNever}) {}

  std::vector<Alignment> run() {
    std::vector<int> open;
    for (int place = 0; place < std::ssize(pairs_); ++place) {
      const Box box = box_of(pairs_[place], options_);
      (box.query.empty() || box.target.empty() ? alone_ : open).push_back(place);
    }
    sort(open);
    for (int bytes = 1; !open.empty(); bytes *= 2) {
      run_batches(open, bytes);
      std::erase_if(open, [&](int place) { return results_[place].score != kNever; });
    }
    run_alone();
    return std::move(results_);
  }

 private:
  [[nodiscard]] bool share_query(long one, long other) const {
    return pairs_[one].query.data() == pairs_[other].query.data() &&
           pairs_[one].query.size() == pairs_[other].query.size();
  }

  // Whether a neighbour has the same sequence.
  [[nodiscard]] bool is_searched(long place, std::string_view Pair::* side) const {
    const auto has_it = [&](long other) { return (pairs_[other].*side).data() == (pairs_[place].*side).data(); };
    return (place > 0 && has_it(place - 1)) || (place + 1 < std::ssize(pairs_) && has_it(place + 1));
  }

  // Longest first. A table's pairs with one query stay together, in the order in which the queries came.
  void sort(std::vector<int>& places) const {
    std::vector<std::array<int, 4>> keys(places.size());
    for (std::size_t k = 0; k < keys.size(); ++k) {
      const Pair& pair = pairs_[places[k]];
      const bool is_shared = is_table_ && is_searched(places[k], &Pair::query);
      const int group = !is_shared ? -1 : k > 0 && share_query(places[k - 1], places[k]) ? keys[k - 1][1] : places[k];
      keys[k] = {-static_cast<int>(pair.query.size()), group, -static_cast<int>(pair.target.size()), places[k]};
    }
    if (!std::ranges::is_sorted(keys)) std::ranges::sort(keys);
    std::ranges::transform(keys, places.begin(), [](const auto& key) { return key[3]; });
  }

  // Most scores of a search are low, but the two of a pair are often alike.
  [[nodiscard]] bool may_fit(int place, int bytes) const {
    const long rows = std::ssize(pairs_[place].query), columns = std::ssize(pairs_[place].target);
    const auto range =
        range_of(options_.scoring, options_.mode, rows, columns + kHeld, bytes, options_.band.has_value());
    return range && (bytes > 1 || std::min(rows, columns) * options_.scoring.letters.highest() <= range->highest ||
                     is_searched(place, &Pair::query) || (is_table_ && is_searched(place, &Pair::target)));
  }

  // Of the diagonals that lie in the band of any of the pairs.
  [[nodiscard]] long width_of(std::span<const int> places, long columns) const {
    if (!options_.band) return columns;
    Span diagonals = kNothing;
    for (const int place : places) {
      const Box box = box_of(pairs_[place], options_);
      diagonals = hull(diagonals, {box.low, box.high + kHeld});
    }
    return std::min(diagonals.size(), columns);
  }

  void run_batches(std::span<const int> open, int bytes) {
    constexpr long kMostBytes = 64 << 20, kLeastShare = 5;
    const long lanes = engine_.vector_bytes / bytes;
    std::vector<int> places;
    std::ranges::copy_if(open, std::back_inserter(places), [&](int place) { return may_fit(place, bytes); });
    std::vector<Batch> batches;
    double total = 0;
    for (std::span<const int> rest = places; !rest.empty();) {
      std::span<const int> own = rest.first(std::min(lanes, std::ssize(rest)));
      const long same = std::ranges::find_if(own, [&](int place) { return !share_query(place, own[0]); }) - own.begin();
      if (is_table_ && same * kLeastShare >= lanes) own = own.first(same);
      const long rows = std::ssize(pairs_[own[0]].query);
      const int longest = std::ranges::max(own, {}, [&](int place) { return pairs_[place].target.size(); });
      const long columns = round_up(std::ssize(pairs_[longest].target), kHeld);
      const bool shares_query = same == std::ssize(own);
      const double cost =
          static_cast<double>(rows * width_of(own, columns)) * (shares_query ? 1 : lane_cost(options_.scoring));
      const long vectors = 5 * rows + 3 * columns + (options_.traces ? rows * columns : 0);
      if (vectors > kMostBytes / engine_.vector_bytes || are_faster_alone(own, cost)) {
        alone_.push_back(own[0]), results_[own[0]].score = 0, rest = rest.subspan(1);
        continue;
      }
      if (const auto range = range_of(options_.scoring, options_.mode, rows, columns, bytes, options_.band.has_value()))
        batches.push_back({options_, *range, pairs_, own, results_.data(), rows, columns, shares_query}), total += cost;
      rest = rest.subspan(own.size());
    }
    share_out(std::ssize(batches), total, [&](long k, Workspace& workspace) { engine_.batch(batches[k], workspace); });
  }

  [[nodiscard]] double cost_whole(int place) const {
    return single_.cost(box_of(pairs_[place], options_)) * (options_.traces ? 2 : 1);
  }

  [[nodiscard]] double cost_alone(int place) const {
    return std::min(cost_whole(place), Windows(engine_, pairs_[place], options_, 1).cost());
  }

  [[nodiscard]] bool are_faster_alone(std::span<const int> places, double together) const {
    for (const int place : places) {
      together -= cost_alone(place);
      if (together <= 0) return false;
    }
    return true;
  }

  // A pair that would leave threads idle gets them all.
  void run_alone() {
    constexpr double kShares = 8;
    const auto run = [&](const BoxSweeper& sweeper, int place) {
      const Windows windows(engine_, pairs_[place], options_, sweeper.workers());
      results_[place] = windows.cost() < cost_whole(place)
                            ? windows.align()
                            : align_box(sweeper, box_of(pairs_[place], options_), options_.traces);
    };
    double total = 0;
    for (const int place : alone_) total += cost_alone(place);
    std::erase_if(alone_, [&](int place) {
      if (box_of(pairs_[place], options_).is_banded() || cost_alone(place) * kShares * team_.workers() < total)
        return false;
      return run(team_, place), true;
    });
    share_out(std::ssize(alone_), total, [&](long k, Workspace& /*workspace*/) { run(single_, alone_[k]); });
  }

  void share_out(long jobs, double cost, const auto& work) const {
    constexpr double kCyclesEach = 3;
    std::atomic<long> next{0};  // A ticket; it orders nothing.
    const auto take_jobs = [&](int /*worker*/) {
      Workspace workspace;
      for (long job = next++; job < jobs; job = next++) work(job, workspace);
    };
    const auto workers = static_cast<int>(std::min<long>(team_.workers(), jobs));
    if (workers < 2) return take_jobs(0);
    std::vector<int> owners(workers);
    std::iota(owners.begin(), owners.end(), 0);
    const auto cycles = static_cast<int>(std::clamp(kCyclesEach * cost / workers, 1.0, 1e9));
    engine_.run(options_.cpu,
                make_plan(Graph(workers, {}), {.workers = workers, .node_cycles = cycles, .owners = owners}),
                take_jobs);
  }

  const Engine& engine_;
  std::span<const Pair> pairs_;
  const Options& options_;
  bool is_table_ = options_.scoring.letters.is_table();
  BoxSweeper single_{engine_, options_.scoring, {.threads = 1}}, team_{engine_, options_.scoring, options_.cpu};
  std::vector<Alignment> results_;
  std::vector<int> alone_;
};

}  // namespace

std::vector<Alignment> schedule(const Engine& engine, std::span<const Pair> pairs, const Options& options) {
  const Scoring& scoring = options.scoring;
  if (std::min(scoring.open, scoring.extend) < 0 || std::max(scoring.open, scoring.extend) > Letters::kLargestScore)
    throw std::invalid_argument("swell: a gap's costs must be from 0 to 1000000");
  if (options.band.value_or(0) < 0) throw std::invalid_argument("swell: a band must not be negative");
  const auto is_too_long = [](const Pair& pair) { return std::max(pair.query.size(), pair.target.size()) >= INT_MAX; };
  if (pairs.size() >= INT_MAX || std::ranges::any_of(pairs, is_too_long))
    throw std::invalid_argument("swell: pairs, and the letters of a sequence, must be fewer than 2^31");
  return Scheduler(engine, pairs, options).run();
}

}  // namespace swell::align::detail
