#pragma once

#include <map>

#include "swell/spaces/space.hpp"

namespace swell::spaces::detail {

struct TaskState {
  std::string name;
  Communicator ranks;
  Mapping mapping;
  Machine machine;
};

/// A space's cuts, and what follows from them and from the mapping.
class SpaceState {
 public:
  using ArrayPointer = std::shared_ptr<ArrayState>;
  using Cuts = std::array<Cut, 3>;

  /// How an array lies in the units, given the cuts of this space and of those that it divides.
  struct Placing {
    int slot = -1;  ///< Negative if none of them cuts it.
    Sizes before{}, after{}, turn{};
    std::array<unsigned long, 3> cut_along{};  ///< For each axis, some of the bits of all_axes().
  };

  SpaceState(std::shared_ptr<const TaskState> its_task, std::string its_name, std::shared_ptr<SpaceState> parent)
      : task(std::move(its_task)), name(std::move(its_name)), parent_(std::move(parent)) {}

  void add_cuts(const ArrayPointer& array, Cuts cuts);

  /// Throws io::InputError if the mapping cannot work.
  [[nodiscard]] Level level() const;
  [[noreturn]] void refuse(const std::string& cause) const;

  /// Fixes the cuts, makes the units and checks the mapping. What follows needs it.
  void settle();
  [[nodiscard]] Level settled_level() const { return level_; }
  /// A capacity of 0 is not known.
  void require_room_on_device(long capacity) const;
  /// The threads of this rank that share its units.
  [[nodiscard]] int seats() const { return seats_; }
  [[nodiscard]] long unit_count() const { return unit_count_; }
  /// Three bits for this space, and three for each that it divides: the axes along which there are cuts.
  [[nodiscard]] unsigned long all_axes() const { return (parent_ ? parent_->all_axes() << 3 : 0) | cut_axes(); }
  [[nodiscard]] int depth() const { return parent_ ? parent_->depth() + 1 : 1; }
  [[nodiscard]] bool is_cyclic() const;
  [[nodiscard]] Placing placing_of(const ArrayState& array) const;
  [[nodiscard]] const Spans& part(long unit, std::size_t slot) const { return parts_[unit * arrays_.size() + slot]; }
  /// `whole_axes` has a bit for each axis of which every rank wants all.
  std::shared_ptr<const Layout> layout_of(const ArrayPointer& array, bool is_padded, unsigned whole_axes);

  const std::shared_ptr<const TaskState> task;
  const std::string name;

 private:
  using Blocks = std::array<std::vector<long>, 3>;

  [[nodiscard]] const SpaceMapping* entry() const;
  [[nodiscard]] const Cuts* cuts_of(const ArrayState& array) const;
  [[nodiscard]] unsigned cut_axes() const;
  /// The outermost space with any cuts, whose units are dealt to the ranks.
  [[nodiscard]] const SpaceState& dealer() const;
  [[nodiscard]] Sizes counts_within(const Spans* whole) const;
  void divide_unit(const Spans* whole, const Blocks& blocks);
  void deal();
  [[nodiscard]] std::vector<long> blocks_of_rank(int rank, int space_axis) const;
  [[nodiscard]] int count_seats() const;
  void check_mapping();
  void require_room(double bytes, long capacity, const char* holder) const;

  std::shared_ptr<SpaceState> parent_;
  std::vector<std::pair<ArrayPointer, Cuts>> cuts_;

  bool is_settled_ = false;
  Level level_ = Level::kCore;
  int seats_ = 1;
  unsigned cyclic_axes_ = 0;
  std::vector<ArrayPointer> arrays_;  ///< Those of the parent first.
  long unit_count_ = 0;
  std::vector<Spans> parts_;
  Sizes counts_{1, 1, 1, 1}, grid_{1, 1, 1, 1};  ///< Of a dealer: its units and the ranks, along each of its axes.
  std::map<std::tuple<ArrayPointer, bool, unsigned>, std::shared_ptr<const Layout>> layouts_;
};

}  // namespace swell::spaces::detail
