#include "swell/spaces/work.hpp"

#include <cctype>
#include <cstdio>

#include "spaces/region.hpp"
#include "spaces/space_state.hpp"
#include "swell/core/text.hpp"

namespace swell::spaces::detail {
namespace {

// The stage that writes comes first, since the array's cells may have to move to new owners.
std::vector<std::byte*> acquire_all(const Communicator& ranks, std::span<const Access> accesses,
                                    std::span<const Need> needs, MakeDeviceCopy make,
                                    const std::function<void()>& settle) {
  std::vector<std::byte*> addresses(accesses.size());
  for (const bool writes : {true, false}) {
    for (std::size_t k = 0; k < accesses.size(); ++k) {
      if (accesses[k].is_written == writes)
        addresses[k] = accesses[k].version().acquire(ranks, needs[k], writes, make, settle);
    }
  }
  for (const Access& access : accesses) {
    if (access.is_written) access.version().mark_written(access.window, make != nullptr);
  }
  return addresses;
}

}  // namespace

void Access::narrow(int axis, Span cells, bool is_fixed) {
  if (axis < 0 || axis >= array->axes) throw std::invalid_argument("swell: the array has no such axis");
  window[axis] = swell::overlap(window[axis], cells);
  fixed_axes |= is_fixed ? 1U << axis : 0;
}

Version& Access::version() const {
  if (age < 0 || age >= std::ssize(array->versions))
    throw std::invalid_argument("swell: the array has no such version");
  return *array->versions[age];
}

struct Work::Placed : SpaceState::Placing {
  const Access* access;
  std::array<int, 3> loops;  // Of each axis, or -1.

  [[nodiscard]] bool is_fixed(int axis) const { return access->fixed_axes >> axis & 1; }

  [[nodiscard]] bool is_private(const SpaceState& space) const {
    const bool is_padded = before != Sizes{} || after != Sizes{};
    return (cut_along[0] | cut_along[1] | cut_along[2]) == space.all_axes() && access->fixed_axes == 0 &&
           (access->is_written || !is_padded);
  }

  [[nodiscard]] Spans part(const SpaceState& space, long unit) const {
    Spans box = slot < 0 ? access->array->whole : space.part(unit, slot);
    for (int axis = 0; axis < access->array->axes; ++axis)
      box[axis] = is_fixed(axis) ? access->window[axis] : box[axis];
    return box;
  }

  // `turns` has a number for each loop. With `is_padded`, all that may be touched.
  [[nodiscard]] Spans cells(const SpaceState& space, long unit, const Sizes& turns, bool is_padded) const {
    Spans box = part(space, unit);
    for (int axis = 0; axis < access->array->axes; ++axis) {
      Span& span = box[axis];
      if (turn[axis] > 0 && loops[axis] >= 0) {
        span.begin += turns[loops[axis]] * turn[axis];
        span.end = std::min(span.end, span.begin + turn[axis]);
      }
      if (is_padded && !access->is_written) span = {span.begin - before[axis], span.end + after[axis]};
      span = swell::overlap(span, access->window[axis]);
    }
    return box;
  }
};

void Work::fail(const std::string& cause, bool is_own) const {
  const std::string words = text_of("swell: a stage in space ", name(), ": ", cause);
  if (!is_own || ranks().size() == 1) throw std::invalid_argument(words);
  std::fprintf(stderr, "%s\n", words.c_str());
  ranks().abort(1);
}

void Work::check(std::string_view loops, std::span<const Placed> placed) const {
  for (const char letter : loops) {
    const auto names = [&](const Access& access) { return access.letters.find(letter) != std::string::npos; };
    if (std::ranges::count(loops, letter) > 1) fail(text_of("two loops are called ", letter));
    if (std::ranges::none_of(accesses_, names)) fail(text_of("no array gives loop ", letter, " its range"));
    for (const Access& access : accesses_) {
      if (access.is_written && std::islower(letter) && !names(access))
        fail(text_of("an array is written without ", letter, ", so that loop must be in order, and a capital"));
    }
  }
  for (std::size_t k = 0; k < placed.size(); ++k) {
    const Access& access = accesses_[k];
    const Version& version = access.version();
    if (std::ssize(access.letters) > access.array->axes)
      fail(text_of("operand ", k + 1, " has more letters than axes"));
    for (const char letter : access.letters) {
      if (letter != '.' && loops.find(letter) == std::string::npos) fail(text_of("there is no loop ", letter));
    }
    if (!access.is_written) continue;
    if (!placed[k].is_private(*space_))
      fail(text_of("operand ", k + 1, " is written, but several units have the same cells of it"));
    for (std::size_t other = 0; other < placed.size(); ++other) {
      if (&accesses_[other].version() == &version && !placed[other].is_private(*space_) &&
          cell_count(swell::overlap(access.window, accesses_[other].window)) > 0)
        fail(text_of("operand ", other + 1,
                     " reads what other units write; read an earlier version, or use a wavefront"));
    }
  }
  unsigned long run_over = 0, known = 0;
  for (const Placed& array : placed) {
    for (int axis = 0; axis < 3; ++axis) {
      if (array.loops[axis] < 0 || known >> array.loops[axis] & 1) continue;
      known |= 1U << array.loops[axis], run_over |= array.is_fixed(axis) ? 0 : array.cut_along[axis];
    }
  }
  if (run_over != space_->all_axes())
    fail("several units would run the same cells, since no loop runs along one of the cuts");
}

void Work::add_unit(long unit, std::string_view loops, std::span<const Placed> placed, bool keeps_parts) {
  Sizes turn_counts{1, 1, 1, 1};
  for (const Placed& array : placed) {
    for (int axis = 0; axis < 3; ++axis) {
      if (array.turn[axis] == 0 || array.loops[axis] < 0) continue;
      long& count = turn_counts[array.loops[axis]];
      count = std::max(count, divide_up(array.part(*space_, unit)[axis].size(), array.turn[axis]));
    }
  }
  const auto first_call = static_cast<int>(calls.size());
  for (long number = 0; number < product_of(turn_counts); ++number) {
    const Sizes turn = place_of(number, turn_counts);
    if (cell_count(placed[0].cells(*space_, unit, turn, false)) == 0) continue;
    Call call{};
    unsigned known = 0;
    bool has_cells = true;
    std::optional<char> lacking;
    for (const Placed& array : placed) {
      const Spans own = array.cells(*space_, unit, turn, false), held = array.cells(*space_, unit, turn, true);
      for (int axis = 0; axis < 3; ++axis) {
        const int loop = array.loops[axis];
        if (loop < 0) continue;
        if (!(known >> loop & 1)) call.loops[loop] = own[axis], known |= 1U << loop, has_cells &= own[axis].size() > 0;
        if (swell::overlap(held[axis], call.loops[loop]).size() < call.loops[loop].size()) lacking = loops[loop];
      }
    }
    if (!has_cells) continue;
    if (lacking) fail(text_of("the arrays that loop ", *lacking, " runs over are not cut alike"), true);
    calls.push_back(call);
    for (std::size_t k = 0; keeps_parts && k < placed.size(); ++k)
      parts.push_back(placed[k].cells(*space_, unit, turn, true));
  }
  const auto seat = static_cast<int>(space_->is_cyclic() ? unit % seats : unit * seats / space_->unit_count());
  if (std::ssize(calls) > first_call) units.push_back({seat, first_call, static_cast<int>(calls.size())});
}

Work::Work(const Space& space, std::string_view loops, std::vector<Access> accesses, bool keeps_parts)
    : space_(space.state()), accesses_(std::move(accesses)) {
  space_->settle();
  level = space_->settled_level(), seats = space_->seats();
  std::vector<Placed> placed;
  placed.reserve(accesses_.size());
  for (const Access& access : accesses_) {
    Placed& array = placed.emplace_back(Placed{space_->placing_of(*access.array), &access, {-1, -1, -1}});
    for (int axis = 0; axis < std::min<long>(std::ssize(access.letters), access.array->axes); ++axis)
      array.loops[axis] = static_cast<int>(loops.find(access.letters[axis]));
  }
  check(loops, placed);

  // A unit without cells of the first array does nothing, so a rank without any needs nothing.
  const Access& first = accesses_[0];
  std::vector<bool> active;
  for (const Region& region : *space_->layout_of(first.array, false, first.fixed_axes))
    active.push_back(meets(region, first.window));
  needs_.reserve(placed.size());
  for (const Placed& array : placed) {
    const Access& access = *array.access;
    needs_.push_back({space_->layout_of(access.array, !access.is_written, access.fixed_axes), access.window, active});
    is_private_.push_back(array.is_private(*space_));
  }
  const bool is_plain = placed[0].slot >= 0 && !(first.fixed_axes & 1);
  for (long unit = 0; unit < space_->unit_count(); ++unit) {
    if (is_plain && swell::overlap(space_->part(unit, placed[0].slot)[0], first.window[0]).size() <= 0) continue;
    add_unit(unit, loops, placed, keeps_parts);
  }
}

const std::string& Work::name() const { return space_->name; }

const Communicator& Work::ranks() const { return space_->task->ranks; }

std::vector<std::byte*> Work::acquire(Queue& queue, MakeDeviceCopy make) const {
  if (make) queue.flush();
  return acquire_all(ranks(), accesses_, needs_, make, [&] { queue.flush(); });
}

std::vector<Touch> Work::touches(std::span<std::byte* const> addresses) const {
  std::vector<Touch> all(addresses.size());
  for (std::size_t k = 0; k < all.size(); ++k)
    all[k] = {addresses[k], accesses_[k].is_written, is_private_[k] ? space_.get() : nullptr};
  return all;
}

void require_device(const Space& space, long device_bytes) {
  if (device_bytes < 0) space.state()->refuse("is on a device, but its stage was not compiled by nvcc");
  space.state()->require_room_on_device(device_bytes);
}

SweepSite sweep_site(const Space& space, std::span<const Access> accesses) {
  for (const Access& access : accesses) {
    const auto is_same = [&](const Access& other) { return &other.version() == &access.version(); };
    if (access.is_written && std::ranges::count_if(accesses, is_same) > 1)
      throw std::invalid_argument("swell: an array that a wavefront writes is given twice");
  }
  SpaceState& state = *space.state();
  state.settle();
  if (is_on_device(state.settled_level()) && state.task->ranks.size() > 1)
    state.refuse("is on a device, but a wavefront across ranks runs only on their cores");
  return {state.task->ranks, state.settled_level(), state.seats(), state.name};
}

std::vector<std::byte*> acquire_shares(const Decomposition& decomposition, std::span<const Access> accesses,
                                       MakeDeviceCopy make) {
  const Communicator& ranks = decomposition.communicator();
  const auto layout = std::make_shared<Layout>(ranks.size());
  for (long k = 0; k < product_of(decomposition.ranks()); ++k) {
    const Sizes place = place_of(k, decomposition.ranks());
    for (int axis = 0; axis < SWELL_MAX_RANK; ++axis)
      append((*layout)[decomposition.rank_at(place)][axis], decomposition.cells_at(axis, place[axis]));
  }
  std::vector<Need> needs;
  for (const Access& access : accesses) {
    if (!contains(access.window, decomposition.whole()) || !contains(decomposition.whole(), access.array->whole))
      throw std::invalid_argument("swell: the arrays of a wavefront must be whole, and of one size");
    needs.push_back({layout, access.window, std::vector(ranks.size(), true)});
  }
  return acquire_all(ranks, accesses, needs, make, [] {});
}

}  // namespace swell::spaces::detail
