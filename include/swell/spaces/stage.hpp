#pragma once

#include "swell/spaces/threads.hpp"

#ifdef __CUDACC__
#include "swell/spaces/device.hpp"
#endif

namespace swell::spaces {

/// A letter for each loop, outermost first. A capital is a loop that runs in order.
template <std::size_t kSize>
  requires(kSize >= 2 && kSize <= SWELL_MAX_RANK + 1)
struct Loops {
  char letters[kSize];

  constexpr Loops(const char (&text)[kSize]) : letters{} {
    std::copy_n(text, kSize, letters);
  }  // NOLINT(google-explicit-constructor)
  static constexpr int kCount = kSize - 1;
  [[nodiscard]] constexpr unsigned ordered() const {
    unsigned bits = 0;
    for (int loop = 0; loop < kCount; ++loop) bits |= letters[loop] >= 'a' && letters[loop] <= 'z' ? 0 : 1U << loop;
    return bits;
  }
};

namespace detail {

template <int kLoops, unsigned kOrdered, bool kIsChecked, class Body, class... Operand>
Step make_stage(const Space& space, std::string_view loops, Body body, Operand... operands) {
  std::vector<Access> accesses;
  accesses.reserve(sizeof...(Operand));
  (add_access(accesses, operands), ...);
  const auto work = std::make_shared<const Work>(space, loops, std::move(accesses), kIsChecked);
  const auto job_for = [body = std::move(body),
                        ... operands = std::move(operands)](std::span<std::byte* const> addresses) {
    Binder binder{addresses};
    return Job<kLoops, kOrdered, Body, decltype(binder.bind<kIsChecked>(operands))...>{
        body, {binder.bind<kIsChecked>(operands)...}};
  };
  if (is_on_device(work->level)) {
#ifdef __CUDACC__
    require_device(space, swell::detail::select_device(device_of(work->ranks())).total_bytes);
    return {[work, job_for, resident = std::make_shared<const ResidentWork>(*work)](Queue& queue) {
      run_on_device(*work, *resident, job_for(work->acquire(queue, CudaCopy::make)));
    }};
#else
    require_device(space, -1);
#endif
  }
  return {[work, job_for](Queue& queue) {
    const std::vector<std::byte*> addresses = work->acquire(queue, nullptr);
    run_on_threads(queue, work, addresses, job_for(addresses));
  }};
}

}  // namespace detail

/// Runs `body(indices..., handles...)` over the loops, in every unit of the space. A loop runs over the unit's part of
/// the first array that names it. Cells that differ in a loop with a small letter must not depend on each other. The
/// body must not throw; for a GPU it is a function object whose call operator is SWELL_ANYWHERE.
///
/// Throws std::invalid_argument if units would race, and io::InputError if the mapping cannot work.
template <Loops kLoops, std::copy_constructible Body, class T, int N, class... Operand>
Step stage(const Space& space, Body body, Use<T, N> first, Operand... operands) {
  return detail::make_stage < kLoops.kCount, kLoops.ordered(),
         SWELL_CHECK_PARTS != 0 > (space, kLoops.letters, std::move(body), std::move(first), std::move(operands)...);
}

}  // namespace swell::spaces
