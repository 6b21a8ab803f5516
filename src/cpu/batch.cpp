// A batch from beginning to end: its survey, its team, and who runs each sweep.
#include <bit>
#include <cstdio>
#include <memory>
#include <mutex>
#include <new>
#include <optional>

#include "cpu/handle.hpp"

using swell::cpu::Gate;
using swell::cpu::Survey;

namespace {

// A survey counts the cycles of the loops as written, which lanes make several times fewer.
constexpr double kLeastWork = 4 * swell::kLeastSharedWork;

constexpr int kUndecided = -1, kEveryone = -2, kNoOne = -3;

struct SharedSweep {
  SharedSweep(const swell_nest& nest, const swell::Plan& chosen, int team)
      : plan(chosen), pipeline(plan, team, swell::cpu::announce(nest, plan, team)) {}

  swell::Plan plan;
  swell::cpu::Pipeline pipeline;
};

// The first member to arrive at a sweep decides whose it is.
struct Seat {
  std::mutex lock;
  int open_to = kUndecided;  // Or a member's number.
  int sole_owner = kNoOne;
  std::shared_ptr<SharedSweep> shared;  // While it is open to everyone.
};

}  // namespace

struct swell_member {
  swell_batch* batch = nullptr;
  int number = 0;
  long sweep = -1, settled = 0;
  swell::cpu::FloatMode own_mode{};
  std::shared_ptr<SharedSweep> shared;
  std::optional<swell_worker> worker;
};

struct swell_batch {
  explicit swell_batch(const char* called) : name(called) {}

  template <class Step>
  bool attempt(const Step& step) {
    try {
      if (!obstacle) obstacle = step();
    } catch (const std::bad_alloc&) {
      obstacle = "out of memory";
    }
    return !obstacle;
  }

  const char* name;
  const char* obstacle = nullptr;
  Survey survey;
  std::vector<Seat> seats;
  std::vector<Gate::Progress> progress;
  std::vector<swell_member> members;
  std::atomic<int> joined{0};  // A ticket; it orders nothing.
  swell::cpu::FloatMode mode{};
};

namespace {

Gate gate_of(const swell_member& member) { return {member.batch->survey, member.batch->progress.data(), member.sweep}; }

// Sharing a sweep costs hand-overs, which are wasted while there are enough other sweeps for the other threads.
bool is_one_of_many(const swell_member& member) {
  const swell_batch& batch = *member.batch;
  const Survey::Sweep& sweep = batch.survey.sweeps()[member.sweep];
  return sweep.follows == 0 && !sweep.is_followed &&
         batch.survey.cycles() - sweep.cycles_before > 2 * sweep.cycles * static_cast<double>(batch.members.size());
}

// Whether a sweep for one thread is this member's. It goes where its input is still in the cache. The seat is locked.
bool falls_to(const swell_member& member, Seat& seat) {
  if (seat.open_to == kUndecided) {
    seat.sole_owner = member.number;
    if (const std::uint32_t follows = member.batch->survey.sweeps()[member.sweep].follows) {
      // This member has passed that seat, so it is decided.
      const int before = member.batch->seats[member.sweep - 1 - std::countr_zero(follows)].sole_owner;
      if (before != kNoOne) seat.sole_owner = before;
    }
    seat.open_to = seat.sole_owner;
  }
  return seat.open_to == member.number;
}

// A sweep is opened to everyone only once it has a worker, so a member that runs out of memory can leave it to others.
bool take_seat(swell_member& member, const swell_nest& nest) {
  Seat& seat = member.batch->seats[member.sweep];
  const std::lock_guard guard(seat.lock);
  if (seat.open_to == kEveryone) {
    member.shared = seat.shared;
    member.worker.emplace(nest, seat.shared->plan, seat.shared->pipeline, gate_of(member));
    return true;
  }
  if (seat.open_to != kUndecided && seat.open_to != member.number) return false;
  const swell::Plan plan = swell::cpu::plan_for(nest);
  const bool is_shared = seat.open_to == kUndecided && plan.threaded && !is_one_of_many(member);
  const char* const obstacle = swell::cpu::obstacle_to(nest, plan);
  if ((obstacle || !is_shared) && !falls_to(member, seat)) return false;
  if (obstacle) return swell_decline(nest.name, obstacle) != 0;
  const int team = is_shared ? static_cast<int>(member.batch->members.size()) : 1;
  member.shared = std::make_shared<SharedSweep>(nest, plan, team);
  member.worker.emplace(nest, member.shared->plan, member.shared->pipeline, gate_of(member));
  if (is_shared) seat.shared = member.shared;
  seat.open_to = is_shared ? kEveryone : kNoOne;
  return true;
}

// A worker goes on until no strip is left to claim.
void vacate(swell_member& member) {
  if (!member.worker) return;
  member.worker.reset();
  Seat& seat = member.batch->seats[member.sweep];
  const std::lock_guard guard(seat.lock);
  seat.open_to = kNoOne;
  seat.shared.reset();
}

}  // namespace

swell_batch* swell_batch_begin(const char* name) { return new (std::nothrow) swell_batch(name); }

int swell_batch_read(swell_batch* batch, long address, long size) {
  return batch->attempt([&] { return batch->survey.read({address, address + size}); });
}

int swell_batch_add(swell_batch* batch, const swell_footprint* footprints, int count, double cycles) {
  return batch->attempt([&] { return batch->survey.add({footprints, footprints + count}, cycles); });
}

int swell_batch_team(swell_batch* batch, int complete) {
  if (!batch) return 0;
  const std::size_t sweeps = batch->survey.sweeps().size();
  const bool together = batch->attempt([&]() -> const char* {
    const double cycles = batch->survey.cycles();
    if (!complete) return "a sweep is small, or runs as written";
    if (sweeps < 2 || (cycles < kLeastWork && !swell::cpu::settings().stress)) return "there is too little to share";
    batch->seats = std::vector<Seat>(sweeps);
    batch->progress = std::vector<Gate::Progress>(sweeps);
    batch->members = std::vector<swell_member>(swell::cpu::team_size(cycles, 0, batch->name));
    batch->mode = swell::cpu::current_float_mode();
    return nullptr;
  });
  if (swell::cpu::settings().verbose) {
    together ? std::fprintf(stderr, "swell: %s: a batch of %zu sweeps; %zu thread(s)\n", batch->name, sweeps,
                            batch->members.size())
             : std::fprintf(stderr, "swell: %s: the sweeps do not overlap: %s\n", batch->name, batch->obstacle);
  }
  return together ? static_cast<int>(batch->members.size()) : 0;
}

swell_member* swell_batch_join(swell_batch* batch) {
  const int number = batch->joined.fetch_add(1, std::memory_order_relaxed);
  swell_member& member = batch->members[number];
  member.batch = batch;
  member.number = number;
  member.own_mode = swell::cpu::exchange_float_mode(batch->mode);
  return &member;
}

int swell_batch_arrive(swell_member* member) {
  vacate(*member);
  Seat& seat = member->batch->seats[++member->sweep];
  const std::lock_guard guard(seat.lock);
  return seat.open_to == kUndecided || seat.open_to == kEveryone || seat.open_to == member->number;
}

swell_worker* swell_batch_enter(swell_member* member, const swell_nest* nest) {
  try {
    if (!take_seat(*member, *nest)) return nullptr;
  } catch (const std::bad_alloc&) {
    member->worker.reset();
  }
  if (!member->worker) return nullptr;
  member->worker->own_mode = member->batch->mode;
  gate_of(*member).settle(member->settled);
  return &*member->worker;
}

int swell_batch_claim(swell_member* member) {
  {
    Seat& seat = member->batch->seats[member->sweep];
    const std::lock_guard guard(seat.lock);
    if (!falls_to(*member, seat)) return 0;
    seat.open_to = kNoOne;
  }
  gate_of(*member).settle(member->settled);
  gate_of(*member).await({0, Survey::kEveryPlane});
  return 1;
}

void swell_batch_finish(swell_member* member) { gate_of(*member).retire({0, Survey::kEveryPlane}, true); }

void swell_batch_leave(swell_member* member) {
  vacate(*member);
  swell::cpu::exchange_float_mode(member->own_mode);
}

void swell_batch_end(swell_batch* batch) { delete batch; }
