/// The order of work and messages on one rank, for both forms. The callers supply the work.
#pragma once

#include "swell/mpi/distributed.hpp"
#include "swell/plan/dependences.hpp"

namespace swell::detail {

/// The faces of a stage on one axis. They are read and then overwritten in one place.
struct Post {
  std::span<std::byte> bytes;  ///< For each block of groups, a packed field.
  long capacity = 0;           ///< The most bytes in any stage.
  /// Faces come from an earlier stage, or go to a later one. Otherwise that side is the grid's boundary.
  bool enters = false, leaves = false;
  bool was_received = false, will_be_sent = false;  ///< That stage is another rank's.
};

struct KbaStage {
  Spans cells;
  Span sweeps, blocks;
  std::array<Post, SWELL_MAX_RANK> posts;
};

/// If `run` throws on a rank, that rank only passes messages on, and at the end all throw.
void run_stages(const Decomposition& decomposition, const KbaPlan& plan, std::span<const Direction> directions,
                bool overlaps, const std::function<void(const KbaStage&)>& run);

/// A distributed operand of the cell form.
struct Tracked {
  const Halo* halo;
  Storage storage;
  bool is_written;
  Sizes reach;  ///< In iterations, either way.
};

using Axes = std::array<Axis, SWELL_MAX_RANK>;

/// The same for the cell form: `run` gets parts of the space that lie in this rank's share.
void run_parts(const Decomposition& decomposition, const Axes& space, std::span<const Distance> distances,
               std::span<const Tracked> arrays, const Kba& kba, const std::function<void(const Axes&)>& run);

}  // namespace swell::detail
