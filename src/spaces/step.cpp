#include "swell/spaces/step.hpp"

#include <omp.h>

#include <atomic>

#include "cpu/choices.hpp"
#include "cpu/float_mode.hpp"
#include "cpu/patience.hpp"
#include "swell/spaces/work.hpp"

namespace swell::spaces {
namespace detail {

void Queue::add(std::shared_ptr<const Work> work, std::span<const Touch> touches, Unit run) {
  constexpr std::size_t kMostJobs = 256;
  if (work->units.empty()) return;
  const bool waits = std::ranges::any_of(touches, [&](const Touch& touch) {
    return std::ranges::any_of(touches_, [&](const Touch& earlier) {
      return touch.data == earlier.data && (touch.is_written || earlier.is_written) &&
             (!touch.space || touch.space != earlier.space);
    });
  });
  if (waits) touches_.clear();
  for (const Touch& touch : touches) {
    if (std::ranges::count(touches_, touch) == 0) touches_.push_back(touch);
  }
  jobs_.push_back({std::move(work), std::move(run), waits});
  if (jobs_.size() == kMostJobs) flush();
}

void Queue::flush() {
  if (jobs_.empty()) return;
  int size = 1;
  for (const Job& job : jobs_) size = std::max(size, job.work->units.size() > 1 ? job.work->seats : 1);
  if (size > 1) size = cpu::team_size(0, size);
  std::atomic<long> arrivals{0};
  const cpu::FloatMode mode = cpu::current_float_mode();
  open_team_(size, [&]() noexcept {
    const int thread = size > 1 ? omp_get_thread_num() : 0, threads = size > 1 ? omp_get_num_threads() : 1;
    const cpu::FloatMode own_mode = cpu::exchange_float_mode(mode);
    long meetings = 0;
    for (const Job& job : jobs_) {
      if (job.waits && threads > 1) {
        // What every thread did before it arrived comes before what any does next.
        arrivals.fetch_add(1, std::memory_order_release), ++meetings;
        for (cpu::Patience patience; arrivals.load(std::memory_order_acquire) < meetings * threads;) patience.pause();
      }
      const trace::Scope event("work", job.work->name());
      for (long unit = 0; unit < std::ssize(job.work->units); ++unit) {
        if (threads == 1 || job.work->units[unit].seat % threads == thread) job.run(unit);
      }
    }
    cpu::exchange_float_mode(own_mode);
  });
  jobs_.clear(), touches_.clear();
}

}  // namespace detail

Step host(std::function<void()> function) {
  return {[function = std::move(function)](detail::Queue& queue) { queue.flush(), function(); }};
}

Step repeat(long count, Step body) {
  return {[count, body = std::move(body)](detail::Queue& queue) {
    for (long k = 0; k < count; ++k) body.enqueue(queue);
  }};
}

Step repeat_while(std::function<bool()> condition, Step body) {
  return {[condition = std::move(condition), body = std::move(body)](detail::Queue& queue) {
    while (queue.flush(), condition()) body.enqueue(queue);
  }};
}

Step when(std::function<bool()> condition, Step body, Step otherwise) {
  return {[condition = std::move(condition), body = std::move(body), otherwise = std::move(otherwise)](
              detail::Queue& queue) { queue.flush(), (condition() ? body : otherwise).enqueue(queue); }};
}

}  // namespace swell::spaces
