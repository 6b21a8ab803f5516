#include "cpu/gate.hpp"

#include <bit>

#include "cpu/patience.hpp"

namespace swell::cpu {

// Acquire: pairs with the release in retire().
void Gate::wait_for(long sweep, long planes) const {
  for (Patience patience; progress_[sweep].planes.load(std::memory_order_acquire) < planes;) patience.pause();
}

void Gate::settle(long& settled) const {
  for (; settled < sweep_ - Survey::kWindow; ++settled) wait_for(settled, Survey::kEveryPlane);
}

void Gate::await(Span planes) const {
  for (std::uint32_t left = survey_->sweeps()[sweep_].follows; left != 0; left &= left - 1) {
    const long earlier = sweep_ - 1 - std::countr_zero(left);
    wait_for(earlier, survey_->planes_needed(sweep_, planes, earlier));
  }
}

// Release: what these planes and the earlier ones have touched comes before what later sweeps do with it.
void Gate::retire(Span planes, bool are_last) const {
  wait_for(sweep_, planes.begin);
  progress_[sweep_].planes.store(are_last ? Survey::kEveryPlane : planes.end, std::memory_order_release);
}

}  // namespace swell::cpu
