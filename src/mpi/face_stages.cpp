#include <cstdio>

#include "cpu/choices.hpp"
#include "mpi/failure.hpp"
#include "swell/mpi/stages.hpp"

namespace swell::detail {
namespace {

// Ranks go through the stages in one order, and wait only for earlier stages or for the same stage upwind. So the
// earliest stage that any rank has left can always run.
class FacePipeline {
 public:
  FacePipeline(const Decomposition& decomposition, const Sizes& place, const KbaPlan& plan,
               std::span<const Direction> directions)
      : decomposition_(decomposition), place_(place), plan_(plan), directions_(directions), own_(decomposition.own()) {
    long total = 0;
    for (int axis = 0; axis < SWELL_MAX_RANK; ++axis) {
      if (plan.ranks[axis] == 1 && stages_per_post(axis) == 1) continue;
      Spans cells = own_;
      cells[0] = part_of(own_[0], 0, plan.slabs);
      capacity_[axis] = round_up(bytes_of(cells, plan.stage_blocks, axis), Packing::kLineBytes);
      offset_[axis] = std::exchange(total, total + slots(axis) * capacity_[axis]);
    }
    scratch_ = decomposition.communicator().scratch(total);
  }

  void run(bool overlaps, const std::function<void(const KbaStage&)>& work) {
    if (overlaps) receive(0);
    for (long number = 0; number < plan_.stages(); ++number) {
      receive(overlaps ? number + 1 : number);
      const KbaStage stage = stage_at(number);
      for (int axis = 0; axis < SWELL_MAX_RANK; ++axis) {
        if (stage.posts[axis].was_received) messages(number, axis).wait();
      }
      run_stage(stage, work);
      for (int axis = 0; axis < SWELL_MAX_RANK; ++axis) {
        if (!stage.posts[axis].will_be_sent) continue;
        messages(number, axis).send(decomposition_.communicator(), neighbour(stage, axis, 1), stage.posts[axis].bytes);
      }
      for (int axis = 0; axis < SWELL_MAX_RANK && !overlaps; ++axis) messages(number, axis).wait();
    }
    for (auto& ring : messages_) std::ranges::for_each(ring, &Messages::wait);
  }

 private:
  // One post is being received, one worked on, and one sent.
  static constexpr int kSlots = 3;

  // The timeline has the stage's first cell in steps along its direction, for the picture of the front.
  void run_stage(const KbaStage& stage, const std::function<void(const KbaStage&)>& work) const {
    const auto first = [&](int axis) {
      const Span cells = stage.cells[axis];
      return directions_[stage.sweeps.begin].step(axis) > 0 ? cells.begin : decomposition_.extent()[axis] - cells.end;
    };
    const trace::Scope event("stage", "stage", {"row", first(0)}, {"column", first(1)},
                             {"pass", stage.sweeps.begin * plan_.shape.blocks + stage.blocks.begin});
    work(stage);
  }

  // On axis 0 the slabs hand the same post to each other.
  [[nodiscard]] long stages_per_post(int axis) const { return axis == 0 ? plan_.slabs : 1; }
  [[nodiscard]] long slots(int axis) const { return plan_.ranks[axis] > 1 ? kSlots : 1; }
  [[nodiscard]] long slot(long number, int axis) const { return number / stages_per_post(axis) % slots(axis); }
  Messages& messages(long number, int axis) { return messages_[axis][slot(number, axis)]; }

  [[nodiscard]] long bytes_of(Spans cells, long blocks, int axis) const {
    cells[axis] = {0, 1};
    return size_product({cell_count(cells), blocks, plan_.shape.line_bytes});
  }

  // Downwind for 1, and upwind for -1; or -1 at the boundary.
  [[nodiscard]] int neighbour(const KbaStage& stage, int axis, int way) const {
    Sizes place = place_;
    place[axis] += static_cast<long>(way) * directions_[stage.sweeps.begin].step(axis);
    return place[axis] < 0 || place[axis] >= plan_.ranks[axis] ? -1 : decomposition_.rank_at(place);
  }

  [[nodiscard]] KbaStage stage_at(long number) const {
    const long slab = number % plan_.slabs, run = number / plan_.slabs, sweep = run / plan_.group_runs();
    KbaStage stage{
        own_, {sweep, sweep + 1}, part_of({0, plan_.shape.blocks}, run % plan_.group_runs(), plan_.group_runs()), {}};
    stage.cells[0] = part_of(own_[0], directions_[sweep].step(0) > 0 ? slab : plan_.slabs - 1 - slab, plan_.slabs);
    for (int axis = 0; axis < SWELL_MAX_RANK; ++axis) {
      if (capacity_[axis] == 0) continue;
      const bool is_first = axis > 0 || slab == 0, is_last = axis > 0 || slab + 1 == plan_.slabs;
      Post& post = stage.posts[axis];
      post.bytes = {scratch_ + offset_[axis] + slot(number, axis) * capacity_[axis],
                    static_cast<std::size_t>(bytes_of(stage.cells, stage.blocks.size(), axis))};
      post.capacity = capacity_[axis];
      post.was_received = is_first && neighbour(stage, axis, -1) >= 0;
      post.will_be_sent = is_last && neighbour(stage, axis, 1) >= 0;
      post.enters = post.was_received || !is_first;
      post.leaves = post.will_be_sent || !is_last;
    }
    return stage;
  }

  // Also frees the stage's slots of what was last sent from them.
  void receive(long number) {
    if (number == plan_.stages()) return;
    const KbaStage stage = stage_at(number);
    for (int axis = 0; axis < SWELL_MAX_RANK; ++axis) {
      if (number % stages_per_post(axis) == 0) messages(number, axis).wait();
      if (!stage.posts[axis].was_received) continue;
      messages(number, axis)
          .receive(decomposition_.communicator(), neighbour(stage, axis, -1), stage.posts[axis].bytes);
    }
  }

  const Decomposition& decomposition_;
  Sizes place_;
  const KbaPlan& plan_;
  std::span<const Direction> directions_;
  Spans own_;
  std::byte* scratch_;
  Sizes capacity_{}, offset_{};
  std::array<std::array<Messages, kSlots>, SWELL_MAX_RANK> messages_;
};

}  // namespace

void run_stages(const Decomposition& decomposition, const KbaPlan& plan, std::span<const Direction> directions,
                bool overlaps, const std::function<void(const KbaStage&)>& run) {
  const trace::Scope event("ranks", "across ranks");
  mpi::Failure failure;
  const auto attempt = [&](const KbaStage& stage) { failure.attempt([&] { run(stage); }); };
  const std::optional<Sizes>& place = decomposition.place();
  if (place && product_of(plan.ranks) == 1) {
    attempt({decomposition.own(), {0, plan.shape.directions}, {0, plan.shape.blocks}, {}});
  } else if (place) {
    if (cpu::settings().verbose && decomposition.communicator().rank() == 0)
      std::fprintf(stderr, "swell: ranks: %s\n", to_string(plan, decomposition.axes()).c_str());
    FacePipeline(decomposition, *place, plan, directions).run(overlaps, attempt);
  }
  failure.share(decomposition.communicator());
}

}  // namespace swell::detail
