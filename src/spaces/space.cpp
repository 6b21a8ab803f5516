// From cuts to units, and from those to the regions of ranks.
#include <numeric>

#include "spaces/region.hpp"
#include "spaces/space_state.hpp"
#include "swell/core/text.hpp"

namespace swell::spaces {
namespace detail {
namespace {

constexpr long kMostUnits = 1 << 22;

bool makes_units(const Cut& cut) { return cut.kind != Cut::kReplicated && cut.kind != Cut::kInTurn; }

long block_total(const Cut& cut, Span whole) {
  return cut.kind == Cut::kCount ? std::min(cut.size, whole.size()) : divide_up(whole.size(), cut.size);
}

Span block_of(const Cut& cut, Span whole, long block) {
  if (block >= block_total(cut, whole)) return {whole.end, whole.end};
  if (cut.kind == Cut::kCount) return part_of(whole, block, cut.size);
  return {whole.begin + block * cut.size, std::min(whole.begin + (block + 1) * cut.size, whole.end)};
}

}  // namespace

void SpaceState::add_cuts(const ArrayPointer& array, Cuts cuts) {
  const auto fail = [&](const char* cause) {
    throw std::invalid_argument(text_of("swell: space ", name, ": ", cause));
  };
  if (is_settled_) fail("it has a stage already, so it can cut no more");
  if (cuts_of(*array)) fail("an array is cut twice");
  unsigned used = 0;
  for (int axis = 0; axis < array->axes; ++axis) {
    Cut& cut = cuts[axis];
    const long length = array->whole[axis].size();
    if (cut.space_axis < 0) cut.space_axis = axis;
    if (cut.size < 1 || cut.before < 0 || cut.after < 0) fail("a size is less than 1, or a padding less than 0");
    if (cut.space_axis > 2) fail("a space has three axes at most");
    if (makes_units(cut) && (used >> cut.space_axis & 1)) fail("two axes of an array are cut along the same axis");
    used |= makes_units(cut) << cut.space_axis;
    cut.size = std::min(cut.size, length + 1), cut.before = std::min(cut.before, length),
    cut.after = std::min(cut.after, length);
  }
  cuts_.emplace_back(array, cuts);
}

const SpaceState::Cuts* SpaceState::cuts_of(const ArrayState& array) const {
  const auto found = std::ranges::find(cuts_, &array, [](const auto& entry) { return entry.first.get(); });
  return found == cuts_.end() ? nullptr : &found->second;
}

unsigned SpaceState::cut_axes() const {
  unsigned axes = 0;
  for (const auto& [array, cuts] : cuts_) {
    for (const Cut& cut : cuts) axes |= makes_units(cut) ? 1U << cut.space_axis : 0;
  }
  return axes;
}

const SpaceState& SpaceState::dealer() const {
  return parent_ && parent_->dealer().cut_axes() ? parent_->dealer() : *this;
}

SpaceState::Placing SpaceState::placing_of(const ArrayState& array) const {
  Placing placing = parent_ ? parent_->placing_of(array) : Placing{};
  const Cuts* const cuts = cuts_of(array);
  placing.turn = {};
  for (unsigned long& bits : placing.cut_along) bits <<= 3;
  if (!cuts) return placing;
  placing.slot = static_cast<int>(std::ranges::find(arrays_, &array, &ArrayPointer::get) - arrays_.begin());
  for (int axis = 0; axis < array.axes; ++axis) {
    const Cut& cut = (*cuts)[axis];
    placing.before[axis] = std::max(placing.before[axis], cut.before);
    placing.after[axis] = std::max(placing.after[axis], cut.after);
    placing.cut_along[axis] |= makes_units(cut) ? 1U << cut.space_axis : 0;
    placing.turn[axis] = cut.kind == Cut::kInTurn ? cut.size : 0;
  }
  return placing;
}

Sizes SpaceState::counts_within(const Spans* whole) const {
  Sizes counts{1, 1, 1, 1};
  for (std::size_t slot = 0; slot < arrays_.size(); ++slot) {
    const Cuts* const cuts = cuts_of(*arrays_[slot]);
    for (int axis = 0; cuts && axis < 3; ++axis) {
      const Cut& cut = (*cuts)[axis];
      if (makes_units(cut))
        counts[cut.space_axis] = std::max(counts[cut.space_axis], block_total(cut, whole[slot][axis]));
    }
  }
  return counts;
}

std::vector<long> SpaceState::blocks_of_rank(int rank, int space_axis) const {
  std::vector<long> blocks;
  if (rank >= product_of(grid_)) return blocks;
  const long place = place_of(rank, grid_)[space_axis], count = counts_[space_axis], ranks = grid_[space_axis];
  const Span run = part_of({0, count}, place, ranks);
  for (long k = 0; k < run.size(); ++k)
    blocks.push_back(cyclic_axes_ >> space_axis & 1 ? place + k * ranks : run.begin + k);
  return blocks;
}

void SpaceState::divide_unit(const Spans* whole, const Blocks& blocks) {
  const Sizes counts{std::ssize(blocks[0]), std::ssize(blocks[1]), std::ssize(blocks[2]), 1};
  for (long unit = 0; unit < product_of(counts); ++unit, ++unit_count_) {
    const Sizes place = place_of(unit, counts);
    for (std::size_t slot = 0; slot < arrays_.size(); ++slot) {
      Spans& part = parts_.emplace_back(whole[slot]);
      const Cuts* const cuts = cuts_of(*arrays_[slot]);
      for (int axis = 0; cuts && axis < 3; ++axis) {
        const Cut& cut = (*cuts)[axis];
        if (makes_units(cut)) part[axis] = block_of(cut, part[axis], blocks[cut.space_axis][place[cut.space_axis]]);
      }
    }
  }
}

void SpaceState::deal() {
  std::vector<Spans> whole(arrays_.size());
  std::ranges::transform(arrays_, whole.begin(), &ArrayState::whole);
  const bool deals = &dealer() == this;
  for (long outer = 0; outer < (deals ? 1 : parent_->unit_count_); ++outer) {
    for (std::size_t slot = 0; !deals && slot < parent_->arrays_.size(); ++slot)
      whole[slot] = parent_->part(outer, slot);
    const Sizes counts = counts_within(whole.data());
    if (deals) counts_ = counts, grid_ = choose_rank_grid(counts, task->ranks.size(), {});
    if (unit_count_ + size_product({counts[0], counts[1], counts[2]}) / product_of(grid_) > kMostUnits)
      throw std::invalid_argument(text_of("swell: space ", name, " has more than ", kMostUnits, " units on a rank"));
    Blocks blocks;
    for (int axis = 0; axis < 3; ++axis) {
      blocks[axis] = deals ? blocks_of_rank(task->ranks.rank(), axis) : std::vector<long>(counts[axis]);
      if (!deals) std::iota(blocks[axis].begin(), blocks[axis].end(), 0);
    }
    divide_unit(whole.data(), blocks);
  }
}

void SpaceState::settle() {
  if (is_settled_) return;
  if (parent_) parent_->settle();
  arrays_ = parent_ ? parent_->arrays_ : std::vector<ArrayPointer>();
  for (const auto& [array, cuts] : cuts_) {
    if (std::ranges::count(arrays_, array) == 0) arrays_.push_back(array);
    for (const Cut& cut : cuts) cyclic_axes_ |= cut.kind == Cut::kStride ? 1U << cut.space_axis : 0;
  }
  unit_count_ = 0, parts_.clear(), layouts_.clear();
  task->ranks.together([this] { deal(); });
  check_mapping();
  is_settled_ = true;
}

bool SpaceState::is_cyclic() const { return cyclic_axes_ != 0 || (parent_ && parent_->is_cyclic()); }

std::shared_ptr<const Layout> SpaceState::layout_of(const ArrayPointer& array, bool is_padded, unsigned whole_axes) {
  const Placing placing = is_padded ? placing_of(*array) : Placing{};
  is_padded = placing.before != Sizes{} || placing.after != Sizes{};
  // Spaces with one dealer share the layout, so that no array is thought to move between them.
  if (!is_padded && &dealer() != this) return parent_->layout_of(array, false, whole_axes);
  std::shared_ptr<const Layout>& known = layouts_[{array, is_padded, whole_axes}];
  if (known) return known;
  const SpaceState& space = dealer();
  const Cuts* const cuts = space.cuts_of(*array);
  Layout layout(task->ranks.size());
  for (int rank = 0; rank < product_of(space.grid_); ++rank) {
    layout[rank] = region_of(array->whole);
    for (int axis = 0; cuts && axis < array->axes; ++axis) {
      const Cut& cut = (*cuts)[axis];
      if (!makes_units(cut) || whole_axes >> axis & 1) continue;
      layout[rank][axis].clear();
      for (const long block : space.blocks_of_rank(rank, cut.space_axis)) {
        const Span own = block_of(cut, array->whole[axis], block);
        append(layout[rank][axis], swell::overlap(Span{own.begin - placing.before[axis], own.end + placing.after[axis]},
                                                  array->whole[axis]));
      }
    }
  }
  return known = std::make_shared<const Layout>(std::move(layout));
}

}  // namespace detail

Space Space::divide(std::string name) const {
  constexpr int kDeepest = 16;
  if (state_->depth() == kDeepest) throw std::invalid_argument("swell: spaces are nested more than 16 deep");
  return Space(std::make_shared<detail::SpaceState>(state_->task, std::move(name), state_));
}

Level Space::level() const { return state_->level(); }

void Space::add_cuts(const std::shared_ptr<detail::ArrayState>& array, const std::array<Cut, 3>& cuts) const {
  state_->add_cuts(array, cuts);
}

Task::Task(std::string name, Communicator ranks, Mapping mapping, Machine machine)
    : state_(new detail::TaskState{std::move(name), std::move(ranks), std::move(mapping), std::move(machine)}) {}

Space Task::space(std::string name) const {
  return Space(std::make_shared<detail::SpaceState>(state_, std::move(name), nullptr));
}

}  // namespace swell::spaces
