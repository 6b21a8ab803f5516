#pragma once

#include "swell/mpi/communicator.hpp"
#include "swell/plan/kba_plan.hpp"

namespace swell {

/// A box of cells, shared among a grid of ranks. Partition is the same with its number of axes as a type.
class Decomposition {
 public:
  /// One cell, in this process.
  Decomposition() : Decomposition({}, 1, {1, 1, 1, 1}, {1, 1, 1, 1}) {}
  /// `ranks` is a result of choose_rank_grid. Ranks that are left over have no cells.
  Decomposition(Communicator communicator, int axes, const Sizes& extent, const Sizes& ranks);

  [[nodiscard]] const Communicator& communicator() const { return communicator_; }
  [[nodiscard]] int axes() const { return axes_; }
  [[nodiscard]] const Sizes& extent() const { return extent_; }
  [[nodiscard]] const Sizes& ranks() const { return ranks_; }
  /// This rank's, in the grid of ranks.
  [[nodiscard]] const std::optional<Sizes>& place() const { return place_; }
  [[nodiscard]] int rank_at(const Sizes& place) const { return (*placed_)[number_of(place, ranks_)]; }
  /// The cells of the ranks at one place on an axis.
  [[nodiscard]] Span cells_at(int axis, long place) const { return part_of({0, extent_[axis]}, place, ranks_[axis]); }
  [[nodiscard]] Spans own() const;
  [[nodiscard]] Spans whole() const;

  /// The same cells are on the same ranks.
  bool operator==(const Decomposition& other) const;

 private:
  Communicator communicator_;
  int axes_;
  Sizes extent_, ranks_;
  std::shared_ptr<const std::vector<int>> placed_;
  std::optional<Sizes> place_;
};

namespace detail {

template <std::size_t N>
Sizes padded(const std::array<long, N>& sizes, long beyond = 1) {
  Sizes all{beyond, beyond, beyond, beyond};
  std::ranges::copy(sizes, all.begin());
  return all;
}

template <int N>
Share<N> share_of(const Spans& box) {
  Share<N> share;
  for (int axis = 0; axis < N; ++axis)
    share.first[axis] = box[axis].begin, share.extent[axis] = std::max(box[axis].size(), 0L);
  return share;
}

inline Kba with_threads(Kba kba, const Communicator& communicator) {
  if (kba.costs.threads == 0) kba.costs.threads = communicator.least_threads();
  return kba;
}

}  // namespace detail

/// In `ranks`, a number fixes the ranks along that axis, and 0 leaves them to Swell. Throws std::invalid_argument if
/// the numbers cannot multiply to the communicator's size.
template <int N>
class Partition : public Decomposition {
 public:
  explicit Partition(const Decomposition& decomposition) : Decomposition(decomposition) {
    if (axes() != N) throw std::invalid_argument("swell: the decomposition has another number of axes");
  }

  /// With the least surface.
  Partition(const Communicator& communicator, const Place<N>& cells, const Place<N>& ranks = {})
      : Decomposition(communicator, N, detail::padded(cells),
                      choose_rank_grid(detail::padded(cells), communicator.size(), detail::padded(ranks))) {}

  /// The one that the cost model expects to sweep fastest.
  template <class T, int kDepth>
  Partition(const Communicator& communicator, const Grid<N>& grid, const Faces<T, kDepth>& faces,
            const std::type_identity_t<Place<N>>& ranks = {}, const Kba& kba = {})
      : Decomposition(communicator, N, detail::padded(grid.extent),
                      make_plan(KbaShape(grid, faces), communicator.size(), detail::padded(ranks),
                                detail::with_threads(kba, communicator))
                          .ranks) {}

  /// This rank's cells.
  [[nodiscard]] Share<N> share() const { return detail::share_of<N>(own()); }
};

}  // namespace swell
