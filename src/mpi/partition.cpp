#include "swell/mpi/partition.hpp"

namespace swell {

Decomposition::Decomposition(Communicator communicator, int axes, const Sizes& extent, const Sizes& ranks)
    : communicator_(std::move(communicator)),
      axes_(axes),
      extent_(extent),
      ranks_(ranks),
      placed_(std::make_shared<std::vector<int>>(place_ranks(extent, ranks, communicator_.nodes()))) {
  const auto own = std::ranges::find(*placed_, communicator_.rank());
  if (own != placed_->end()) place_ = place_of(own - placed_->begin(), ranks_);
}

Spans Decomposition::own() const {
  Spans box{};
  for (int axis = 0; axis < SWELL_MAX_RANK; ++axis)
    box[axis] = place_ ? cells_at(axis, (*place_)[axis]) : Span{0, axis < axes_ ? 0 : 1};
  return box;
}

Spans Decomposition::whole() const { return {{{0, extent_[0]}, {0, extent_[1]}, {0, extent_[2]}, {0, extent_[3]}}}; }

bool Decomposition::operator==(const Decomposition& other) const {
  return extent_ == other.extent_ && ranks_ == other.ranks_ && (placed_ == other.placed_ || *placed_ == *other.placed_);
}

}  // namespace swell
