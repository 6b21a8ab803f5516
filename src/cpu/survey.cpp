#include "cpu/survey.hpp"

namespace swell::cpu {
namespace {

constexpr long kMostSweeps = 100'000, kMostReads = 100 * kMostSweeps;
constexpr const char* kSteers = "a sweep writes what steers the batch";

Span bytes_of(const swell_footprint& footprint) { return {footprint.least, footprint.greatest + 1}; }

bool meets(const std::map<long, long>& stretches, Span bytes) {
  const auto after = stretches.lower_bound(bytes.end);
  return after != stretches.begin() && std::prev(after)->second > bytes.begin;
}

void include(std::map<long, long>& stretches, Span bytes) {
  auto after = stretches.upper_bound(bytes.end);
  while (after != stretches.begin() && std::prev(after)->second >= bytes.begin) {
    const auto [begin, end] = *--after;
    if (begin <= bytes.begin && end >= bytes.end) return;
    bytes = hull(bytes, {begin, end});
    after = stretches.erase(after);
  }
  stretches.emplace_hint(after, bytes.begin, bytes.end);
}

bool conflict(const swell_footprint& a, const swell_footprint& b) {
  return (a.written || b.written) && a.least <= b.greatest && b.least <= a.greatest;
}

// One more than the last plane that may touch any of the bytes.
long planes_touching(const swell_footprint& footprint, Span bytes) {
  if (overlap(bytes, bytes_of(footprint)).size() <= 0) return 0;
  if (footprint.stride == 0) return Survey::kEveryPlane;
  const long room = footprint.stride > 0 ? bytes.end - 1 - footprint.first : footprint.last - bytes.begin;
  return room < 0 ? 0 : room / std::abs(footprint.stride) + 1;
}

}  // namespace

const char* Survey::read(Span bytes) {
  if (++reads_ > kMostReads) return "the batch is too long";
  if (meets(written_, bytes)) return kSteers;
  include(steering_, bytes);
  return nullptr;
}

const char* Survey::add(std::span<const swell_footprint> footprints, double cycles) {
  const long count = std::ssize(sweeps_);
  if (count == kMostSweeps) return "the batch is too long";
  Sweep sweep{{}, cycles, this->cycles()};
  sweep.footprints.reserve(footprints.size());
  for (const swell_footprint& footprint : footprints) {
    if (footprint.greatest < footprint.least) continue;
    if (footprint.written && meets(steering_, bytes_of(footprint))) return kSteers;
    if (footprint.written) include(written_, bytes_of(footprint));
    sweep.footprints.push_back(footprint);
    for (long k = 0; k < std::min(count, kWindow); ++k) {
      Sweep& earlier = sweeps_[count - 1 - k];
      if (std::ranges::none_of(earlier.footprints, [&](const auto& other) { return conflict(footprint, other); }))
        continue;
      sweep.follows |= 1U << k;
      earlier.is_followed = true;
    }
  }
  sweeps_.push_back(std::move(sweep));
  return nullptr;
}

long Survey::planes_needed(long later, Span planes, long earlier) const {
  long needed = 0;
  for (const swell_footprint& own : sweeps_[later].footprints) {
    Span bytes = bytes_of(own);
    if (own.stride != 0 && planes.end < kEveryPlane) {
      const Span plane{own.first, own.last + 1};
      bytes = overlap(bytes,
                      hull(shifted(plane, own.stride * planes.begin), shifted(plane, own.stride * (planes.end - 1))));
    }
    for (const swell_footprint& other : sweeps_[earlier].footprints) {
      if (conflict(own, other)) needed = std::max(needed, planes_touching(other, bytes));
    }
  }
  return needed;
}

}  // namespace swell::cpu
