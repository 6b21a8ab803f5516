/// A logical space cuts arrays into parts. The parts with the same numbers make a *unit*, which one worker runs.
#pragma once

#include "swell/spaces/array.hpp"

namespace swell::spaces {

/// How one axis of an array is cut.
struct Cut {
  enum Kind { kReplicated, kSize, kCount, kStride, kInTurn };

  Kind kind = kReplicated;
  long size = 1;
  long before = 0, after = 0;
  int space_axis = -1;  ///< By default, the array's own axis.

  /// A unit may also read so many cells before and after its block.
  [[nodiscard]] Cut padded(long cells_before, long cells_after) const {
    return {kind, size, cells_before, cells_after, space_axis};
  }
  [[nodiscard]] Cut padded(long cells) const { return padded(cells, cells); }
  [[nodiscard]] Cut along(int axis) const { return {kind, size, before, after, axis}; }
};

/// Every unit has the whole axis.
inline constexpr Cut replicated{};
/// Workers take runs of neighbouring blocks.
constexpr Cut block_size(long cells) { return {Cut::kSize, cells}; }
constexpr Cut block_count(long blocks) { return {Cut::kCount, blocks}; }
/// Workers take blocks in rotation, which keeps them busy when only some of the array is worked on.
constexpr Cut block_stride(long cells) { return {Cut::kStride, cells}; }
constexpr Cut stride() { return block_stride(1); }
/// An ordered sub-partition: every unit has the whole axis, and takes its blocks one after another.
constexpr Cut in_turn(long cells) { return {Cut::kInTurn, cells}; }

namespace detail {
class SpaceState;
struct TaskState;
}  // namespace detail

class Space {
 public:
  /// One cut for each axis. An array that a space does not cut is replicated. Throws std::logic_error once a stage is
  /// in the space, or in one that divides it.
  template <class T, int N, std::same_as<Cut>... Cuts>
    requires(sizeof...(Cuts) == N)
  const Space& cut(const Array<T, N>& array, Cuts... cuts) const {  // NOLINT(modernize-use-nodiscard)
    return add_cuts(array.state(), {cuts...}), *this;
  }

  /// A space that cuts each unit of this one further.
  [[nodiscard]] Space divide(std::string name) const;

  /// Where the mapping puts it. Throws io::InputError if that cannot work.
  [[nodiscard]] Level level() const;

  [[nodiscard]] const std::shared_ptr<detail::SpaceState>& state() const { return state_; }

 private:
  friend class Task;
  explicit Space(std::shared_ptr<detail::SpaceState> state) : state_(std::move(state)) {}
  void add_cuts(const std::shared_ptr<detail::ArrayState>& array, const std::array<Cut, 3>& cuts) const;

  std::shared_ptr<detail::SpaceState> state_;
};

/// Names some spaces, and says whose they are. Every rank must make the same calls, on one thread.
class Task {
 public:
  explicit Task(std::string name, Communicator ranks = {}, Mapping mapping = this_mapping(),
                Machine machine = this_machine());

  [[nodiscard]] Space space(std::string name) const;

 private:
  std::shared_ptr<const detail::TaskState> state_;
};

}  // namespace swell::spaces
