#include "swell/cpu/face_team.hpp"

#include <cstdio>
#include <exception>
#include <mutex>

#include "cpu/choices.hpp"
#include "cpu/float_mode.hpp"
#include "cpu/pipeline.hpp"
#include "swell/core/buffer.hpp"

namespace swell::detail {
namespace {

// Grows as needed. Fresh pages can take longer to get than to sweep, so a thread's next sweep reuses them.
struct FaceBuffer {
  Buffer buffer;
  long size = -1;

  void reserve(long bytes) {
    if (bytes > size) buffer = Buffer(bytes), size = bytes;
  }
};
using WorkerFaces = std::array<FaceBuffer, SWELL_MAX_RANK>;
thread_local std::vector<WorkerFaces> spare_faces;
constexpr long kMostSpareBytes = 32L << 20;  // For each worker.

// A worker's storage, and the block that it took last.
struct Station {
  WorkerFaces faces;
  long block = 0;
  std::optional<cpu::Pipeline> pipeline;
};

const char* faces_name(const Cpu& cpu) { return cpu.name ? cpu.name : "faces"; }

int face_team_size(const FacePlan& plan, const Plan& pipeline, const Cpu& cpu) {
  const bool overlaps = strip_count(pipeline) > 1 && plan.box[1] < plan.shape.extent[1];
  const bool pays = (plan.shape.blocks > 1 || overlaps) && plan.cycles() >= kLeastSharedWork;
  return pays || cpu::settings().stress ? cpu::team_size(plan.cycles(), cpu.threads, faces_name(cpu)) : 1;
}

}  // namespace

struct FaceTeam::State {
  FacePlan plan;
  std::span<const Direction> directions;
  Plan pipeline = pipeline_of(plan);
  std::array<FaceStore, SWELL_MAX_RANK> stores{};
  std::vector<Station> stations{};
  cpu::FloatMode mode = cpu::current_float_mode();
  trace::Sweep sweep{};

  std::mutex lock{};  // For what follows, and for the block and pipeline of each station.
  int joined = 0;
  long next_block = 0;
  std::exception_ptr failure{};

  // Once this has failed for one worker, no station changes any more.
  bool claim(Station& station) {
    const std::lock_guard guard(lock);
    if (next_block == plan.shape.blocks) return false;
    // Only a worker that gets a block needs a plane.
    station.faces[0].reserve(stores[0].bytes);
    station.block = next_block++;
    station.pipeline.emplace(pipeline, static_cast<int>(stations.size()), sweep, station.block);
    return true;
  }

  void fail() {
    const std::lock_guard guard(lock);
    if (!failure) failure = std::current_exception();
    next_block = plan.shape.blocks;
    for (Station& station : stations) {
      if (station.pipeline) station.pipeline->abandon_from(0);
    }
  }

  [[nodiscard]] Box box_of(const cpu::Tile& tile, const Station& host, const Station& own) const {
    const long pass = tile.strip / plan.strips_per_pass(), first = tile.strip % plan.strips_per_pass() * plan.box[0];
    const auto number = static_cast<int>(pass / plan.passes_per_direction());
    const long step = pass % plan.passes_per_direction() * plan.pass_steps;
    Box box{host.block,
            number,
            directions[number],
            {step, std::min(step + plan.pass_steps, plan.shape.steps)},
            {first, tile.positions.begin, 0, 0},
            {std::min(first + plan.box[0], plan.shape.extent[0]), tile.positions.end, 0, plan.shape.extent[3]},
            {},
            {}};
    for (int axis = 0; axis < plan.shape.rank; ++axis) {
      box.faces[axis] = (axis == 0 && stores[0].outlives_box ? host : own).faces[axis].buffer.data();
      box.strides[axis] = stores[axis].strides;
    }
    if (stores[0].outlives_box) box.faces[0] += tile.positions.begin * box.strides[0][1];
    return box;
  }

  // A strip trails the one before it by a tile, so it also trails every earlier pass. That keeps the passes in order at
  // each cell, unless the tiles of this pass run the other way.
  [[nodiscard]] bool turns_back(const Box& box) const {
    return box.sweep > 0 && box.steps.begin == 0 && box.begin[0] == 0 &&
           box.direction.step(1) != directions[box.sweep - 1].step(1);
  }

  void follow(Station& host, const Station& own, Run run, const void* context) const {
    for (cpu::Pipeline::Cursor cursor; host.pipeline->advance(cursor);) {
      Box box = box_of(cursor.tile, host, own);
      if (turns_back(box) && !host.pipeline->await_strip_before(cursor)) return;
      for (; box.begin[2] < plan.shape.extent[2]; box.begin[2] = box.end[2]) {
        box.end[2] = std::min(box.begin[2] + plan.box[2], plan.shape.extent[2]);
        run(context, box);
        for (int axis = 0; axis < std::min(plan.shape.rank, 2); ++axis) {
          if (stores[axis].outlives_box) box.faces[axis] += (box.end[2] - box.begin[2]) * box.strides[axis][2];
        }
      }
    }
  }
};

FaceTeam::FaceTeam(const FaceShape& shape, std::span<const Direction> directions, const Cpu& cpu)
    : state_(new State{cpu::settings().stress ? make_stress_plan(shape)
                                              : make_plan(shape, this_machine(), this_mapping().sweep(faces_name(cpu))),
                       directions}) {
  State& state = *state_;
  state.stations = std::vector<Station>(face_team_size(state.plan, state.pipeline, cpu));
  spare_faces.reserve(state.stations.size());
  for (int axis = 0; axis < shape.rank; ++axis) state.stores[axis] = store_of(state.plan, axis);
  for (Station& station : state.stations) {
    if (!spare_faces.empty()) station.faces = std::move(spare_faces.back()), spare_faces.pop_back();
    for (int axis = state.stores[0].outlives_box ? 1 : 0; axis < shape.rank; ++axis) {
      station.faces[axis].reserve(state.stores[axis].bytes);
    }
  }
  if (cpu::settings().verbose) {
    std::fprintf(stderr, "swell: %s: %s; %d thread(s)\n", faces_name(cpu), to_string(state.plan).c_str(), size());
  }
  if (!trace::is_on) return;
  state.sweep = trace::begin_sweep("faces", faces_name(cpu),
                                   {{"threads", size()},
                                    {"rows", shape.extent[0]},
                                    {"columns", shape.extent[1]},
                                    {"strip", state.plan.box[0]},
                                    {"tile", state.plan.box[1]},
                                    {"coupled", 1}});
}

FaceTeam::~FaceTeam() {
  for (Station& station : state_->stations) {
    long bytes = 0;
    for (const FaceBuffer& faces : station.faces) bytes += faces.size;
    if (bytes <= kMostSpareBytes) spare_faces.push_back(std::move(station.faces));
  }
}

const FacePlan& FaceTeam::plan() const { return state_->plan; }

int FaceTeam::size() const { return static_cast<int>(state_->stations.size()); }

void FaceTeam::work(Run run, const void* context) noexcept {
  State& state = *state_;
  const int number = (std::lock_guard(state.lock), state.joined++);
  Station& own = state.stations[number];
  const cpu::FloatMode own_mode = cpu::exchange_float_mode(state.mode);
  try {
    while (state.claim(own)) state.follow(own, own, run, context);
    std::vector<Station*> running;
    for (Station& station : state.stations) {
      if (station.pipeline) running.push_back(&station);
    }
    // Helpers spread over the blocks.
    for (std::size_t k = 0; k < running.size(); ++k) {
      state.follow(*running[(number + k) % running.size()], own, run, context);
    }
  } catch (...) {
    state.fail();
  }
  cpu::exchange_float_mode(own_mode);
}

void FaceTeam::finish() const {
  if (state_->failure) std::rethrow_exception(state_->failure);
}

}  // namespace swell::detail
