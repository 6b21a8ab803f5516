#include "trace/summary.hpp"

#include <numeric>
#include <set>
#include <utility>

#include "swell/core/buffer.hpp"
#include "swell/plan/simulate.hpp"

namespace swell::timeline {
namespace {

constexpr int kAnyThreads = 1024;

double busy_of(const Sweep& sweep) {
  return std::accumulate(sweep.pieces.begin(), sweep.pieces.end(), 0.0,
                         [](double sum, const Piece& piece) { return sum + piece.busy(); });
}

double longest_chain_of_tasks(const Sweep& sweep) {
  std::multimap<long, const Piece*> tasks;
  for (const Piece& piece : sweep.pieces) tasks.emplace(piece.number, &piece);
  std::map<long, double> ends, chain_ends;
  double longest = 0;
  for (auto first = tasks.begin(); first != tasks.end(); first = tasks.upper_bound(first->first)) {
    double &end = chain_ends[first->second->chain], own = 0;
    for (auto entry = first; entry != tasks.end() && entry->first == first->first; ++entry)
      end = std::max(end, ends[entry->second->needs]), own += entry->second->busy();
    longest = std::max(longest, ends[first->first] = end += own);
  }
  return longest;
}

// The chains are alike and independent, so the first stands for all. A strip's time is spread evenly over its tiles.
double replay_strips(const Sweep& sweep, int threads) {
  constexpr long kMostTiles = 4096;
  std::set<long> chains;
  std::map<long, double> by_strip;
  for (const Piece& piece : sweep.pieces) chains.insert(piece.chain);
  for (const Piece& piece : sweep.pieces) {
    if (piece.chain == *chains.begin()) by_strip[piece.number] += piece.busy();
  }
  std::vector<double> times;
  times.reserve(by_strip.size());
  for (const auto& [strip, seconds] : by_strip) times.push_back(seconds);
  const long height = sweep.skew > 0 ? std::min(sweep.strip, 1L << 24) : 1;
  const Shape shape{.rank = 3,
                    .extent = {std::ssize(times) * height, std::max(sweep.columns, 1L), 1},
                    .coupled = sweep.is_coupled,
                    .tile_skew = static_cast<int>(std::min(sweep.skew, 1L << 10))};
  const long length = shape.extent[1] + shape.tile_skew * (height - 1);
  const Plan plan{.shape = shape,
                  .threaded = true,
                  .strip_height = height,
                  .tile_width = std::max(sweep.tile, length / kMostTiles),
                  .lead = sweep.lead};
  return simulate_time(plan, divide_up(threads, std::ssize(chains)), 0, [&](long strip, Span tile) {
    return times[strip] * static_cast<double>(tile.size()) / static_cast<double>(length);
  });
}

double steady_total(std::map<std::pair<long, long>, std::vector<double>>& by_size) {
  double total = 0;
  for (auto& [size, times] : by_size) {
    std::ranges::sort(times);
    total += times[(times.size() - 1) / 2] * static_cast<double>(times.size());
  }
  return total;
}

struct RankTotals {
  std::map<std::pair<long, long>, std::vector<double>> times;
  std::map<Worker, double> busy;
  long count = 0, threads = 0, last_whole = -1;
  double seconds = 0;
  Interval covered;

  // The sweeps of a batch overlap. One that lies wholly before the last is another process's.
  void cover(const Interval& time) {
    if (time.begin > covered.end || time.end < covered.begin) covered = {time.begin, time.begin};
    seconds += std::max(time.end - covered.end, 0.0);
    covered = {time.begin, std::max(covered.end, time.end)};
  }
};

Summary summary_of(std::vector<const Sweep*> sweeps) {
  Summary summary{sweeps[0]->name, nullptr};
  std::map<long, RankTotals> ranks;
  double available = 0, inside = 0;
  for (const Sweep* sweep : sweeps) {
    RankTotals& rank = ranks[sweep->caller.rank];
    const auto threads = static_cast<double>(sweep->threads);
    if (!sweep->part || std::exchange(rank.last_whole, sweep->part->whole) != sweep->part->whole) {
      const double seconds = sweep->part ? sweep->part->time.seconds() : sweep->seconds();
      rank.times[{sweep->rows, sweep->columns}].push_back(seconds);
      ++rank.count, rank.cover(sweep->part ? sweep->part->time : *sweep), available += threads * seconds;
    }
    rank.threads = std::max(rank.threads, sweep->threads);
    inside += threads * sweep->seconds(), summary.bytes += static_cast<double>(sweep->bytes);
    std::map<Worker, Interval> active;
    for (const Piece& piece : sweep->pieces) {
      Interval& time = active.try_emplace(piece.worker, piece).first->second;
      time = {std::min(time.begin, piece.begin), std::max(time.end, piece.end)};
      rank.busy[piece.worker] += piece.busy(), summary.busy_seconds += piece.busy();
    }
    summary.ramp += threads * sweep->seconds();
    for (const auto& [worker, time] : active) summary.ramp -= time.seconds();
  }
  double busiest = 0;
  for (auto& [number, rank] : ranks) {
    summary.count = std::max(summary.count, rank.count), summary.workers += rank.threads;
    summary.seconds = std::max(summary.seconds, rank.seconds);
    summary.steady_seconds = std::max(summary.steady_seconds, steady_total(rank.times));
    for (const auto& [worker, seconds] : rank.busy) busiest = std::max(busiest, seconds);
  }
  available = std::max({available, inside, 1e-12});
  summary.utilisation = summary.busy_seconds / available, summary.ramp = std::max(summary.ramp, 0.0) / available;
  summary.messages = 1 - inside / available;
  summary.waits = std::max(1 - summary.utilisation - summary.ramp - summary.messages, 0.0);
  if (busiest > 0)
    summary.imbalance = std::max(1 - summary.busy_seconds / static_cast<double>(summary.workers) / busiest, 0.0);

  std::ranges::sort(sweeps, {}, &Sweep::seconds);
  double left = 0;
  for (const Sweep* sweep : sweeps) left += sweep->seconds() / 2;
  for (auto sweep = sweeps.begin(); sweep != sweeps.end() && left >= 0; left -= (*sweep++)->seconds())
    summary.typical = *sweep;
  if (const double busy = busy_of(*summary.typical); busy > 0)
    summary.critical_seconds =
        replay(*summary.typical, kAnyThreads) / busy * summary.busy_seconds / static_cast<double>(ranks.size());
  summary.critical_seconds = std::min(summary.critical_seconds, summary.seconds);
  return summary;
}

}  // namespace

double replay(const Sweep& sweep, int threads) {
  return std::max(busy_of(sweep) / threads,
                  sweep.form == "graph" ? longest_chain_of_tasks(sweep) : replay_strips(sweep, threads));
}

std::vector<Summary> summarise(const Timeline& timeline) {
  std::map<std::string, std::vector<const Sweep*>> by_name;
  for (const Sweep& sweep : timeline.sweeps) by_name[sweep.name].push_back(&sweep);
  std::vector<Summary> all;
  all.reserve(by_name.size());
  for (const auto& [name, sweeps] : by_name) all.push_back(summary_of(sweeps));
  std::ranges::sort(all, std::greater(), &Summary::seconds);
  return all;
}

}  // namespace swell::timeline
