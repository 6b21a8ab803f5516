/// A stage on the threads of a rank.
#pragma once

#include <tuple>

#include "swell/spaces/operands.hpp"

namespace swell::spaces::detail {

/// Bit k of `kOrdered` is set if loop k is in order.
template <int kLoops, unsigned kOrdered, class Body, class... Bound>
struct Job {
  Body body;
  std::tuple<Bound...> bounds;
};

template <int kLoops, unsigned kOrdered, class... Index>
[[gnu::always_inline]] inline void run_loops(const Call& call, const auto& cell, Index... index) {
  constexpr int kLoop = sizeof...(Index);
  const long begin = call.loops[kLoop].begin, end = call.loops[kLoop].end;
  if constexpr (kLoop + 1 < kLoops) {
    for (long k = begin; k < end; ++k) run_loops<kLoops, kOrdered>(call, cell, index..., k);
  } else if constexpr (kOrdered >> kLoop & 1) {
    for (long k = begin; k < end; ++k) cell(index..., k);
  } else {
#ifndef __clang__
#pragma GCC ivdep
#endif
    for (long k = begin; k < end; ++k) cell(index..., k);
  }
}

template <int kLoops, unsigned kOrdered, class Body, class... Bound, std::size_t... k>
[[gnu::flatten]] void run_unit(const Job<kLoops, kOrdered, Body, Bound...>& given, const Work& work, long unit,
                               std::index_sequence<k...> /*operands*/) noexcept {
  const auto job = given;  // A copy, which the body's stores cannot change.
  std::tuple states{std::get<k>(job.bounds).start()...};
  for (int number = work.units[unit].first_call; number < work.units[unit].end_call; ++number) {
    const Call call = work.calls[number];
    const Spans* const parts = work.parts.data() + number * (work.parts.size() / work.calls.size());
    // A total passes from cell to cell.
    run_loops<kLoops, (Reducing<Bound> || ...) ? ~0U : kOrdered>(call, [&](auto... index) {
      job.body(index..., std::get<k>(job.bounds).handle(std::get<k>(states), parts)...);
    });
  }
  const auto keep = [unit](const auto& bound, const auto& state) {
    if constexpr (Reducing<std::decay_t<decltype(bound)>>) bound.partials[unit] = state;
  };
  (keep(std::get<k>(job.bounds), std::get<k>(states)), ...);
}

/// Gives the reductions from the k-th on their partial values, runs `rest`, and folds them.
template <std::size_t k = 0, class Bounds>
void with_partials(Bounds& bounds, const Communicator& ranks, long count, const auto& keep, const auto& rest) {
  if constexpr (k == std::tuple_size_v<Bounds>) {
    rest();
  } else if constexpr (auto& bound = std::get<k>(bounds); Reducing<std::tuple_element_t<k, Bounds>>) {
    std::vector values(count, bound.first);
    keep(std::span(values), bound.partials, [&] { with_partials<k + 1>(bounds, ranks, count, keep, rest); });
    bound.finish(values, ranks);
  } else {
    with_partials<k + 1>(bounds, ranks, count, keep, rest);
  }
}

template <int kLoops, unsigned kOrdered, class Body, class... Bound>
void run_on_threads(Queue& queue, const std::shared_ptr<const Work>& work, std::span<std::byte* const> addresses,
                    Job<kLoops, kOrdered, Body, Bound...> job) {
  const auto in_place = [](auto values, auto*& partials, const auto& rest) { partials = values.data(), rest(); };
  with_partials(job.bounds, work->ranks(), std::ssize(work->units), in_place, [&] {
    queue.add(work, work->touches(addresses),
              [job, &work = *work](long unit) { run_unit(job, work, unit, std::index_sequence_for<Bound...>()); });
    if ((Reducing<Bound> || ...)) queue.flush();
  });
}

}  // namespace swell::spaces::detail
