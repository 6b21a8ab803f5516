#include "plan/task_packer.hpp"

#include <algorithm>
#include <numeric>

#include "swell/machine/machine.hpp"

namespace swell::plan {

double cycles_of(const Graph& graph, const GraphOptions& options) {
  const double nodes = options.cycles.empty()
                           ? static_cast<double>(graph.names()) * options.node_cycles
                           : graph.graphs() * std::accumulate(options.cycles.begin(), options.cycles.end(), 0.0);
  return std::max(nodes, 1.0) +
         static_cast<double>(graph.pattern().starts.back() - graph.pattern().starts[0]) * options.entry_cycles;
}

long TaskPacker::Shortcuts::from(long step) {
  for (;; step = next_[step] = next_[next_[step]]) {
    while (std::ssize(next_) <= step + 1) next_.push_back(static_cast<int>(next_.size()));
    if (next_[step] == step) return step;
  }
}

TaskPacker::TaskPacker(const Graph& graph, const GraphOptions& options)
    : graph_(graph),
      options_(options),
      buffer_(size_product({graph.names(), sizeof(Mark)})),
      marks_(reinterpret_cast<Mark*>(buffer_.data())) {
  std::fill_n(marks_, graph.names(), Mark{});
}

Mark TaskPacker::open_task(long step, int wanted, bool is_owner) {
  for (Shortcuts& shortcuts = shortcuts_[is_owner ? wanted : 0];; shortcuts.close(step)) {
    step = shortcuts.from(step);
    if (std::ssize(first_open_) <= step) first_open_.resize(step + 1), bins_.resize((step + 1) * workers_);
    const Bin* const bins = &bins_[step * workers_];
    if (bins[wanted].cycles < capacity_) return Mark::of(step, wanted);
    if (is_owner) continue;
    int& worker = first_open_[step];
    while (worker < workers_ && bins[worker].cycles >= capacity_) ++worker;
    if (worker < workers_) return Mark::of(step, worker);
  }
}

double TaskPacker::pack(int first, int end, int workers, long capacity) {
  for (int place = first_; place < end_; ++place) marks_[graph_.at(place)] = {};
  first_ = first, end_ = end, workers_ = workers, capacity_ = capacity;
  const bool has_owners = !options_.owners.empty();
  bins_.assign(workers, {}), first_open_.assign(1, 0), shortcuts_.assign(has_owners ? workers : 1, {});
  const Pattern pattern = graph_.pattern();
  const double mean = cycles_of(graph_, options_) / graph_.names();
  // A task that is not too deep has wide fronts. A run of nodes may overfill it a little, so that it stays whole.
  const auto deepest = static_cast<int>(std::clamp(static_cast<double>(capacity) / mean / options_.lanes, 4.0, 1024.0));
  const long most_bins = 4L * (end - first) + 100'000, overfull = capacity + capacity / 4;

  Mark* const marks = marks_;
  Mark before{};
  for (int place = first; place < end; ++place) {
    const int name = graph_.at(place);
    const std::span<const int> row = pattern.row(name);
    // Of the marks on the latest step: one of the last worker, and one of the first.
    Mark last{}, least{};
    for (const int entry : row) {
      last.bits = std::max(last.bits, marks[entry].bits);
      least.bits = std::max(least.bits, marks[entry].bits ^ Mark::kWorkerBits);
    }
    const int owner = has_owners ? options_.owners[name / graph_.graphs()] : last.worker();
    const bool joins = last.bits != 0 && (last.bits ^ least.bits) == Mark::kWorkerBits && owner == last.worker() &&
                       last.front() + 1 < deepest &&
                       bins_[bin_of(last)].cycles < (last.bits >> 16 == before.bits >> 16 ? overfull : capacity);
    // The worker of the node before is likely to have its cache lines.
    before = marks[name] =
        joins ? Mark{last.bits + 1} : open_task(last.step() + 1, has_owners ? owner : before.worker(), has_owners);
    Bin& bin = bins_[bin_of(before)];
    bin.cycles +=
        (options_.cycles.empty() ? options_.node_cycles : std::max(options_.cycles[name / graph_.graphs()], 1)) +
        options_.entry_cycles * std::ssize(row);
    bin.fronts = std::max(bin.fronts, before.front() + 1);
    if (!joins && std::ssize(bins_) > most_bins && !has_owners) return 0;
  }

  const double hand_over = 1.2 * this_machine().hand_over_cycles();  // A task also looks up what it waits for.
  double alone = 0, together = 0;
  for (auto step = bins_.begin(); step != bins_.end(); step += workers) {
    for (int worker = 0; worker < workers; ++worker) alone += static_cast<double>(step[worker].cycles);
    together +=
        static_cast<double>(std::ranges::max_element(step, step + workers, {}, &Bin::cycles)->cycles) + hand_over;
  }
  return alone / together;
}

}  // namespace swell::plan
