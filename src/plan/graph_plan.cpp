#include "swell/plan/graph_plan.hpp"

#include <omp.h>

#include <algorithm>
#include <numeric>
#include <optional>

#include "plan/task_packer.hpp"
#include "swell/plan/plan.hpp"

namespace swell {
namespace {

using plan::Mark;
using plan::TaskPacker;

// Tries ever smaller tasks on a part of the graph. False if one worker is to run it.
bool pack_for_team(TaskPacker& packer, const Graph& graph, const GraphOptions& options, int workers) {
  constexpr double kGoodEnough = 0.85, kLeastGain = 1.2;
  constexpr long kLeastSample = 1 << 15;
  const int names = graph.names();
  const auto best_on = [&](int first, int end, long capacity) {
    std::pair<double, long> best{0, capacity};
    for (const long least = capacity / 16; capacity >= std::max(least, 1L) && best.first < kGoodEnough * workers;
         capacity /= 2) {
      const double gain = packer.pack(first, end, workers, capacity);
      if (gain > 1.05 * best.first) best = {gain, capacity};
    }
    return best;
  };
  const auto sample =
      static_cast<int>(std::min<long>(std::max(static_cast<long>(names) * workers / 32, kLeastSample), names));
  const auto [expected, capacity] = best_on((names - sample) / 2, (names - sample) / 2 + sample, options.task_cycles);
  if (expected < kLeastGain) return false;
  double gain = sample == names && capacity == packer.capacity() ? expected : packer.pack(0, names, workers, capacity);
  if (gain < 0.75 * expected) gain = packer.pack(0, names, workers, best_on(0, names, capacity).second);
  return gain >= kLeastGain;
}

// The bins of different workers between which nodes conflict, the later one first. Empty if a node that reads an old
// value has been placed after its writer.
std::optional<std::vector<std::pair<long, long>>> crossings(const Graph& graph, const TaskPacker& packer) {
  constexpr long kRemembered = 1024;
  std::vector<std::pair<long, long>> pairs, recent(kRemembered);
  bool is_kept = true;
  const bool reads_later = graph.reads_later();
  const Pattern pattern = graph.pattern();
  for (int name = 0, end = reads_later || packer.workers() > 1 ? graph.names() : 0; name < end; ++name) {
    const Mark own = packer.mark(name);
    for (const int entry : pattern.row(name)) {
      const Mark other = packer.mark(entry);
      if (!reads_later && other.worker() == own.worker()) continue;
      const bool is_later = graph.is_later(entry, name);
      if (is_later && !reads_later) continue;
      is_kept &= !is_later || own.precedes(other);
      if (other.worker() == own.worker()) continue;
      const std::pair pair(packer.bin_of(is_later ? other : own), packer.bin_of(is_later ? own : other));
      if (auto& seen = recent[(pair.first * 37 + pair.second) & (kRemembered - 1)]; seen != pair)
        pairs.push_back(seen = pair);
    }
  }
  if (!is_kept) return std::nullopt;
  std::ranges::sort(pairs, {}, [](const auto& pair) { return std::pair(pair.first, -pair.second); });
  return pairs;
}

void lay_out(const Graph& graph, const TaskPacker& packer, std::span<const std::pair<long, long>> pairs,
             GraphPlan& plan) {
  const std::vector<TaskPacker::Bin>& bins = packer.bins();
  const long workers = plan.workers = packer.workers();
  std::vector<int> task_of(bins.size()), first_front(bins.size());
  std::vector<int> known(workers * workers, -1);  // By worker: the last task of each other that it has waited for.
  int fronts = 0;
  for (long bin = 0; bin < std::ssize(bins); fronts += bins[bin++].fronts) {
    if (bins[bin].fronts == 0) continue;
    task_of[bin] = static_cast<int>(plan.tasks.size()), first_front[bin] = fronts;
    plan.tasks.push_back({static_cast<int>(bin % workers), fronts, static_cast<int>(plan.waits.size())});
    for (; !pairs.empty() && pairs[0].first == bin; pairs = pairs.subspan(1)) {
      int& last = known[bin % workers * workers + pairs[0].second % workers];
      if (task_of[pairs[0].second] > last) plan.waits.push_back(last = task_of[pairs[0].second]);
    }
  }
  plan.tasks.push_back({0, fronts, static_cast<int>(plan.waits.size())});

  const auto front_of = [&](int name) {
    return first_front[packer.bin_of(packer.mark(name))] + packer.mark(name).front();
  };
  plan.fronts.assign(fronts + 2L, 0);
  for (int name = 0; name < graph.names(); ++name) ++plan.fronts[front_of(name) + 2];
  std::partial_sum(plan.fronts.begin(), plan.fronts.end(), plan.fronts.begin());
  for (int place = 0; place < graph.names(); ++place)
    plan.names[plan.fronts[front_of(graph.at(place)) + 1]++] = graph.at(place);
  plan.fronts.pop_back();
}

// One worker gains only from fronts that are wide enough to overlap.
bool pack_for_one(TaskPacker& packer, const Graph& graph, const GraphOptions& options) {
  constexpr long kLeastFront = 3;
  packer.pack(0, graph.names(), 1, options.task_cycles);
  long fronts = 0;
  for (const TaskPacker::Bin& bin : packer.bins()) fronts += bin.fronts;
  return graph.names() >= kLeastFront * fronts;
}

void check_options(const Graph& graph, const GraphOptions& options, int workers) {
  if (workers < 1 || workers > Mark::kMostWorkers ||
      std::min({options.node_cycles, options.task_cycles, options.lanes}) < 1 || options.entry_cycles < 0)
    throw std::invalid_argument("swell: an option of the graph's plan is out of range");
  if (!options.cycles.empty() && std::ssize(options.cycles) != graph.names() / graph.graphs())
    throw std::invalid_argument("swell: each node needs its cycles");
  const auto is_outside = [&](int owner) { return owner < 0 || owner >= workers; };
  if (!options.owners.empty() &&
      (std::ssize(options.owners) != graph.names() / graph.graphs() || std::ranges::any_of(options.owners, is_outside)))
    throw std::invalid_argument("swell: each node needs an owner among the workers");
}

}  // namespace

GraphPlan make_plan(const Graph& graph, const GraphOptions& options) {
  const int workers = options.workers != 0 ? options.workers : std::min(omp_get_max_threads(), omp_get_num_procs());
  check_options(graph, options, workers);
  GraphPlan plan;
  plan.graphs = graph.graphs();
  if (graph.names() == 0) return plan;
  plan.cycles = plan::cycles_of(graph, options);
  plan.names.reserve(graph.names());
  prefer_huge_pages(plan.names.data(), graph.names() * static_cast<long>(sizeof(int)));
  plan.names.resize(graph.names());

  TaskPacker packer(graph, options);
  const bool has_owners = !options.owners.empty();
  if (has_owners) packer.pack(0, graph.names(), workers, options.task_cycles);
  const bool wants_team = workers > 1 && (options.workers > 0 || plan.cycles >= kLeastSharedWork);
  if (!has_owners && !(wants_team && pack_for_team(packer, graph, options, workers)) &&
      !pack_for_one(packer, graph, options)) {
    for (int place = 0; place < graph.names(); ++place) plan.names[place] = graph.at(place);
    return plan;
  }
  // Where the pattern is symmetric, a row's later entries wait for it anyway.
  const auto pairs = crossings(graph, packer);
  if (!pairs) return make_plan(graph.with_earlier_entries(), options);
  lay_out(graph, packer, *pairs, plan);
  return plan;
}

std::string to_string(const GraphPlan& plan) {
  std::string text = std::to_string(plan.names.size()).append(" nodes");
  if (plan.is_serial()) return text.append(" in serial order");
  return text.append(" in ")
      .append(std::to_string(plan.fronts.size() - 1))
      .append(" fronts and ")
      .append(std::to_string(plan.task_count()))
      .append(" tasks, with ")
      .append(std::to_string(plan.waits.size()))
      .append(" waits among ")
      .append(std::to_string(plan.workers))
      .append(" worker(s)");
}

}  // namespace swell
