/// A task's computation is a list of steps: stages, and the repeats and conditions around them.
#pragma once

#include <functional>
#include <vector>

#include "swell/cpu/team.hpp"
#include "swell/spaces/array.hpp"
#include "swell/trace/trace.hpp"

namespace swell::spaces {
namespace detail {

class Work;

/// An array that a stage touches. If only the thread of a unit touches that unit's cells, `space` says which units.
struct Touch {
  const void* data;
  bool is_written;
  const void* space;

  bool operator==(const Touch&) const = default;
};

/// Stages on threads that have not run yet. They run in one parallel region when something else needs their results,
/// and threads wait for each other only before a stage that conflicts with what another thread did.
class Queue {
 public:
  using Unit = std::function<void(long unit)>;
  using OpenTeam = void (*)(int size, const std::function<void()>& work);

  explicit Queue(OpenTeam open_team) : open_team_(open_team) {}

  void add(std::shared_ptr<const Work> work, std::span<const Touch> touches, Unit run);
  void flush();

 private:
  struct Job {
    std::shared_ptr<const Work> work;
    Unit run;
    bool waits;
  };

  OpenTeam open_team_;
  std::vector<Job> jobs_;
  std::vector<Touch> touches_;  ///< Since the threads last waited.
};

}  // namespace detail

/// A value, which may be run any number of times, and may be part of the steps of another task.
struct Step {
  std::function<void(detail::Queue&)> enqueue;
};

/// The steps in order, as one.
template <std::same_as<Step>... Steps>
Step steps(Steps... list) {
  return {[... list = std::move(list)]([[maybe_unused]] detail::Queue& queue) { (list.enqueue(queue), ...); }};
}

/// Returns when the steps have ended on this rank, or are queued on its device.
template <std::same_as<Step>... Steps>
void run(const Steps&... list) {
  detail::Queue queue([](int size, const std::function<void()>& work) { swell::detail::on_team(size, work); });
  (list.enqueue(queue), ...);
  queue.flush();
}

/// Calls the function on every rank, after the steps before it. It may change scalars, and call run().
Step host(std::function<void()> function);

Step repeat(long count, Step body);
/// A condition is tested after the steps before it, and must give the same on every rank.
Step repeat_while(std::function<bool()> condition, Step body);
Step when(std::function<bool()> condition, Step body, Step otherwise = steps());

/// Begins an epoch: every version of the array becomes one older, and the oldest becomes the current one.
template <class T, int N>
Step advance(const Array<T, N>& array) {
  return {[state = array.state()](detail::Queue& /*queue*/) {
    std::ranges::rotate(state->versions, state->versions.end() - 1);
  }};
}

}  // namespace swell::spaces
