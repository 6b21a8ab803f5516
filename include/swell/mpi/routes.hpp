/// Moves boxes of cells from the ranks that own them to those that want them. Halos of any depth, shares thinner than a
/// halo, periodic axes and gathering are all this one thing.
#pragma once

#include "swell/mpi/partition.hpp"

namespace swell {

/// Where a box of cells lies in memory, with the last axis contiguous.
struct Storage {
  std::byte* data;
  Spans box;
  long element_bytes;

  template <class T>
  static Storage of(T* data, const Spans& box) {
    return {reinterpret_cast<std::byte*>(const_cast<std::remove_const_t<T>*>(data)), box, sizeof(T)};
  }
};

/// What the ranks at each place on one axis own and want. If there is a period, the cells repeat.
struct AxisShares {
  std::vector<Span> owned, wanted;
  long period = 0;
};

/// Cells under way. Those that arrive are in their arrays after finish(), which must be called.
class Transfer {
 public:
  void finish();

 private:
  friend class Routes;

  std::unique_ptr<std::byte[]> bytes_;
  std::vector<std::pair<Storage, Storage>> arrivals_;  ///< Where each is, and where it goes.
  Messages messages_;
};

class Routes {
 public:
  /// Says which routes to use, from the way to the other rank: -1, 0 or 1 on each axis.
  using Filter = std::function<bool(const Sizes& way, bool is_sent)>;

  struct Box {
    int rank;
    Spans cells;
  };

  Routes() = default;
  /// Both ends must list the boxes between them in the same order. Successive boxes for one rank travel together, so
  /// all must be copied at once.
  Routes(Communicator communicator, std::span<const Box> sent, std::span<const Box> received);
  /// `shares(axis)` is called for the decomposition's axes.
  Routes(const Decomposition& decomposition, const std::function<AxisShares(int)>& shares);
  /// Each rank wants so many cells before and after its own on every axis. What lies outside the grid belongs to the
  /// rank beside it, except on the axes whose bits are set in `periodic`.
  static Routes of_halo(const Decomposition& decomposition, long before, long after, unsigned periodic = 0);
  /// Rank 0 wants everything.
  static Routes to_root(const Decomposition& decomposition);

  /// Starts to copy the cells `within` a box, from some arrays to as many others, which may be the same. All arrays
  /// travel in one message.
  [[nodiscard]] Transfer start(std::span<const Storage> from, std::span<const Storage> to,
                               const Spans& within = kEverywhere, const Filter& filter = {}) const;
  void copy(const Storage& from, const Storage& to, const Spans& within = kEverywhere) const {
    start({&from, 1}, {&to, 1}, within).finish();
  }

  static constexpr Span kAll{-(1L << 60), 1L << 60};
  static constexpr Spans kEverywhere{kAll, kAll, kAll, kAll};

 private:
  /// `box` is in the owner's indices, and the receiver has it `shift` further on.
  struct Route {
    int rank;
    Spans box;
    Sizes shift, way;
  };

  void add(const Decomposition& decomposition, const std::array<AxisShares, SWELL_MAX_RANK>& shares, bool is_sent,
           Route route, Sizes place, int axis);

  Communicator communicator_;
  std::vector<Route> sent_, received_;
  bool joins_ = false;
};

}  // namespace swell
