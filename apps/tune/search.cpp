#include "tune/search.hpp"

#include <algorithm>
#include <cmath>
#include <span>

namespace swell::tune {
namespace {

// A smaller gain is taken for noise.
constexpr double kWorthwhile = 0.98;

// Doubles or halves a sweep's strip or tile for as long as that helps, and then tries the next move.
class Climber {
 public:
  Climber(const timeline::Summary& sweeps, SweepMapping start)
      : best_(start), seconds_(sweeps.steady_seconds), rows_(sweeps.typical->rows), columns_(sweeps.typical->columns) {
    best_.strip = sweeps.typical->strip, best_.tile = sweeps.typical->tile;
    if (sweeps.typical->form == "graph") move_ = kMoves;
  }

  [[nodiscard]] bool is_done() const { return move_ >= kMoves; }
  [[nodiscard]] bool has_moved() const { return has_moved_; }
  [[nodiscard]] const SweepMapping& best() const { return best_; }

  SweepMapping next() {
    for (; !is_done(); ++move_, factor_ = 2) {
      SweepMapping trial = best_;
      long& size = move_ < 2 ? trial.tile : trial.strip;
      size = move_ % 2 == 0 ? std::min(size * factor_, std::max(size, move_ < 2 ? columns_ : rows_))
                            : std::max(size / factor_, 1L);
      if (trial != best_) return trial;
    }
    return best_;
  }

  void learn(const SweepMapping& trial, const timeline::Summary* sweeps) {
    if (is_done()) return;
    if (sweeps && sweeps->steady_seconds < kWorthwhile * seconds_) {
      best_ = trial, seconds_ = sweeps->steady_seconds, has_moved_ = has_gained_ = true, factor_ = 2;
    } else if (sweeps && factor_ == 2 && !has_gained_ && move_ % 2 == 0 &&
               sweeps->steady_seconds < seconds_ / kWorthwhile) {
      factor_ = 4;  // Across a plateau.
    } else {
      move_ += has_gained_ && move_ % 2 == 0 ? 2 : 1;
      has_gained_ = false, factor_ = 2;
    }
  }

 private:
  static constexpr int kMoves = 4;

  SweepMapping best_;
  double seconds_;
  long rows_, columns_, factor_ = 2;
  int move_ = 0;
  bool has_moved_ = false, has_gained_ = false;
};

class Searcher {
 public:
  explicit Searcher(const Search& search) : search_(search) {}

  Result find() {
    choose_layout();
    Setting setting = result_.untuned.setting;
    choose_threads_of_sweeps(setting.mapping);
    choose_tiles(setting.mapping);
    confirm(setting);
    return std::move(result_);
  }

 private:
  Run run(const Setting& setting) { return ++result_.runs, search_.run(setting); }

  const Run& try_layout(int ranks, int threads) {
    Setting setting{ranks, threads, search_.start};
    setting.mapping.threads = threads;
    return result_.layouts.emplace_back(run(setting));
  }

  [[nodiscard]] const Run& best_layout() const { return *std::ranges::min_element(result_.layouts, {}, seconds_of); }

  void choose_layout() {
    int processors = search_.processors;
    // The first run shows how many ranks a fixed command starts.
    if (const auto ranks = static_cast<int>(try_layout(1, processors).work.size());
        ranks > 1 && !search_.varies_ranks) {
      result_.layouts.clear();
      try_layout(1, processors = std::max(processors / ranks, 1));
    }
    for (int count = 2, last = 1; search_.varies_ranks && count <= processors; ++count) {
      if (processors % count == 0 && (count >= 2 * last || count == processors))
        try_layout(count, processors / count), last = count;
    }
    // Fewer workers, for as long as they are no slower.
    for (Setting best = best_layout().setting; best.ranks * best.threads > 1;) {
      const double seconds = seconds_of(best_layout());
      (best.threads > 1 ? best.threads : best.ranks) /= 2;
      if (seconds_of(try_layout(best.ranks, best.threads)) > seconds) break;
    }
    // A single run is too noisy to choose by.
    constexpr std::size_t kFinalists = 3;
    std::ranges::sort(result_.layouts, {}, seconds_of);
    for (Run& layout : std::span(result_.layouts).first(std::min(kFinalists, result_.layouts.size()))) {
      if (Run again = run(layout.setting); seconds_of(again) < seconds_of(layout)) layout = std::move(again);
    }
    std::ranges::sort(result_.layouts, {}, seconds_of);
    const auto workers = [](const Run& layout) { return layout.setting.ranks * layout.setting.threads; };
    result_.untuned = result_.layouts[0];
    for (const Run& layout : result_.layouts) {
      if (kWorthwhile * seconds_of(layout) < seconds_of(result_.layouts[0]) &&
          workers(layout) < workers(result_.untuned))
        result_.untuned = layout;
    }
  }

  void choose_threads_of_sweeps(Mapping& mapping) const {
    constexpr double kClearly = 0.9;
    for (const timeline::Summary& sweeps : result_.untuned.sweeps) {
      double least = kClearly * sweeps.steady_seconds;
      for (const Run& other : result_.layouts) {
        const timeline::Summary* const same = other.find(sweeps.name);
        if (!same || same->steady_seconds >= least || other.setting.ranks != result_.untuned.setting.ranks ||
            same->workers >= sweeps.workers)
          continue;
        SweepMapping entry = mapping.sweep(sweeps.name);
        entry.threads = other.setting.threads, least = same->steady_seconds;
        mapping.sweeps[sweeps.name] = entry;
      }
    }
  }

  void choose_tiles(Mapping& mapping) {
    constexpr int kMostRuns = 10;
    std::map<std::string, Climber> climbers;
    for (const timeline::Summary& sweeps : result_.untuned.sweeps) {
      if (mapping.sweep(sweeps.name) == search_.start.sweep(sweeps.name))
        climbers.try_emplace(sweeps.name, sweeps, mapping.sweep(sweeps.name));
    }
    for (int k = 0; k < kMostRuns; ++k) {
      Setting trial = result_.untuned.setting;
      trial.mapping = mapping;
      for (auto& [name, climber] : climbers) trial.mapping.sweeps[name] = climber.next();
      if (std::ranges::all_of(climbers, [](const auto& entry) { return entry.second.is_done(); })) break;
      const Run outcome = run(trial);
      for (auto& [name, climber] : climbers) climber.learn(trial.mapping.sweeps[name], outcome.find(name));
    }
    for (const auto& [name, climber] : climbers) {
      if (climber.has_moved()) mapping.sweeps[name] = climber.best();
    }
  }

  // A choice stays only if it wins again, in turns with what it replaces.
  void confirm(Setting setting) {
    const Setting plain = result_.untuned.setting;
    result_.tuned = result_.untuned;
    if (setting.mapping.sweeps == plain.mapping.sweeps) return;
    const Run runs[] = {run(plain), run(setting), run(plain), run(setting)};
    const auto least = [&](const std::string& name, int first) {
      const timeline::Summary *a = runs[first].find(name), *b = runs[first + 2].find(name);
      return a && b ? std::min(a->steady_seconds, b->steady_seconds) : HUGE_VAL;
    };
    for (const timeline::Summary& sweeps : result_.untuned.sweeps) {
      if (least(sweeps.name, 1) < kWorthwhile * least(sweeps.name, 0)) continue;
      setting.mapping.sweeps.erase(sweeps.name);
      if (plain.mapping.sweeps.contains(sweeps.name))
        setting.mapping.sweeps[sweeps.name] = plain.mapping.sweep(sweeps.name);
    }
    result_.untuned = result_.tuned = std::ranges::min(runs[0], runs[2], {}, seconds_of);
    if (setting.mapping.sweeps != plain.mapping.sweeps)
      result_.tuned = std::ranges::min(runs[1], runs[3], {}, seconds_of);
    result_.tuned.setting = setting;
  }

  const Search& search_;
  Result result_;
};

}  // namespace

double seconds_of(const Run& run) { return run.sweeps.empty() ? run.seconds : run.sweep_seconds; }

Result search(const Search& search) { return Searcher(search).find(); }

}  // namespace swell::tune
