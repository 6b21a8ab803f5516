// When a loop is inspected, and how its team checks the indices before it trusts an earlier inspection.
#include <omp.h>

#include <atomic>
#include <chrono>
#include <climits>
#include <cmath>
#include <cstdio>
#include <list>
#include <mutex>

#include "cpu/choices.hpp"
#include "cpu/inspection.hpp"
#include "cpu/patience.hpp"
#include "swell/cpu/graph.hpp"

namespace swell::cpu {
namespace {

// A loop with the same inputs. An inspection takes as long as several sweeps, so a loop that runs once gets none, and
// one that has not paid is followed by an ever longer pause.
struct History {
  std::vector<long> key;
  std::optional<Inspection> inspection{};
  long calls = 0, uses = 0, next_attempt = 2;
  double serial_seconds = HUGE_VAL, team_seconds = HUGE_VAL;

  [[nodiscard]] bool wants_team() const { return inspection || calls >= next_attempt || settings().stress; }
  void give_up(long pause) { inspection.reset(), next_attempt = calls + std::max(calls, pause); }
};

// A history is out of the list while its loop runs.
class Histories {
 public:
  std::list<History> take(const swell_inspected& what) {
    std::vector<long> key = {reinterpret_cast<long>(what.touches), what.iterations};
    key.insert(key.end(), what.inputs, what.inputs + what.input_count);
    for (const auto [first, end] : std::span(what.variables, what.read_count + what.assigned_count))
      key.insert(key.end(), {first, end});
    std::list<History> taken;
    const std::lock_guard guard(lock_);
    const auto known = std::ranges::find(all_, key, &History::key);
    known == all_.end() ? taken.push_back({key}) : taken.splice(taken.end(), all_, known);
    return taken;
  }

  void put_back(std::list<History>& taken) {
    constexpr std::size_t kMostKept = 16;
    const std::lock_guard guard(lock_);
    all_.splice(all_.begin(), taken);
    if (all_.size() > kMostKept) all_.pop_back();
  }

 private:
  std::mutex lock_;
  std::list<History> all_;
};

// Never destroyed, since a loop may run while the program ends.
Histories& histories() {
  static auto* const instance = new Histories;
  return *instance;
}

}  // namespace
}  // namespace swell::cpu

using namespace swell;

struct swell_loop {
  using Clock = std::chrono::steady_clock;
  static constexpr long kPayingUses = 16, kLongPause = 1000;

  // Of a thread.
  struct alignas(128) Place {
    detail::GraphTeam::Cursor cursor;
  };

  swell_inspected what;
  std::list<cpu::History> taken = cpu::histories().take(what);
  cpu::History& history = taken.front();
  int size = (++history.calls, history.wants_team()) ? cpu::team_size(HUGE_VAL, 0, what.name) : 1;
  Clock::time_point start = Clock::now();
  bool inspects = false, has_inspected = false;
  std::optional<detail::GraphTeam> team{};
  std::vector<Place> places{static_cast<std::size_t>(size)};
  std::array<int, 2> whole{0, static_cast<int>(what.iterations)};

  std::atomic<long> next_part{0};              // A ticket; it orders nothing.
  std::atomic<const char*> obstacle{nullptr};  // Read after the team has met.
  std::atomic<int> arrived{0}, meetings{0};

  void attempt(const auto& work) {
    try {
      if (const char* const cause = work()) obstacle = cause;
    } catch (const std::bad_alloc&) {
      obstacle = "there is too little memory to inspect it";
    }
  }

  // The last thread to arrive does the work. What each did before comes before that, and that before all go on.
  void meet(const auto& work) {
    const int meeting = meetings;
    if (++arrived < (size > 1 ? omp_get_num_threads() : 1)) {
      for (cpu::Patience patience; meetings == meeting;) patience.pause();
      return;
    }
    attempt(work);
    arrived = 0, next_part = 0, ++meetings;
  }

  void on_parts(const auto& work) {
    for (long part = 0; !obstacle && (part = next_part++) < history.inspection->parts();)
      attempt([&] { return work(part); });
  }

  void announce(const char* cause) const {
    if (cpu::settings().verbose) std::fprintf(stderr, "swell: %s: %s\n", what.name, cause);
  }

  const char* after_checking() {
    if (const char* const cause = obstacle.exchange(nullptr)) {
      announce(cause);
      history.uses < kPayingUses ? history.give_up(kPayingUses) : history.inspection.reset();
    }
    inspects = !history.inspection && history.wants_team() && size > 1;
    if (!inspects) return nullptr;
    has_inspected = true, history.uses = 0, history.team_seconds = HUGE_VAL;
    return history.inspection.emplace().find_stores(what);
  }

  const char* after_inspecting() {
    if (inspects && !obstacle) attempt([&] { return history.inspection->make_plan(what, size); });
    if (obstacle) swell_decline(what.name, obstacle), history.give_up(kLongPause);
    if (!history.inspection) return nullptr;
    announce(inspects ? "inspected" : "its indices are unchanged");
    team.emplace(history.inspection->plan(), size, what.name);
    return nullptr;
  }
};

swell_loop* swell_loop_begin(const swell_inspected* what) {
  if (omp_in_parallel() || what->iterations >= INT_MAX)
    return swell_decline(what->name, "it is within a parallel region, or too long"), nullptr;
  try {
    return new swell_loop{*what};
  } catch (const std::bad_alloc&) {
    return nullptr;
  }
}

int swell_loop_team_size(const swell_loop* loop) { return loop->size; }

int swell_loop_join(swell_loop* loop) {
  cpu::History& history = loop->history;
  if (history.inspection)
    loop->on_parts(
        [&](long part) { return history.inspection->is_current(part) ? nullptr : "its indices have changed"; });
  loop->meet([&] { return loop->after_checking(); });
  if (loop->inspects)
    loop->on_parts([&](long part) { return history.inspection->find_conflicts(loop->what, part, loop->size); });
  loop->meet([&] { return loop->after_inspecting(); });
  return loop->size > 1 ? omp_get_thread_num() : 0;
}

long swell_loop_next(swell_loop* loop, int thread, const int** bounds) {
  detail::GraphTeam::Cursor& cursor = loop->places[thread].cursor;
  if (loop->team ? !loop->team->advance(cursor) : thread > 0 || ++cursor.task > 0) return 0;
  const std::span<const int> own = loop->team ? loop->history.inspection->bounds_of(cursor.task) : loop->whole;
  return *bounds = own.data(), std::ssize(own) / 2;
}

void swell_loop_end(swell_loop* loop) {
  constexpr long kTimedUses = 4;
  cpu::History& history = loop->history;
  double& best = loop->team ? history.team_seconds : history.serial_seconds;
  if (!loop->has_inspected)
    best = std::min(best, std::chrono::duration<double>(swell_loop::Clock::now() - loop->start).count());
  const bool is_slower = loop->team && ++history.uses == kTimedUses && history.team_seconds > history.serial_seconds &&
                         !cpu::settings().stress;
  loop->team.reset();
  if (is_slower) swell_decline(loop->what.name, "the team was no faster"), history.give_up(swell_loop::kLongPause);
  cpu::histories().put_back(loop->taken);
  delete loop;
}
