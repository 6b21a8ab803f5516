/// A stage on a GPU. The threads of a unit share out the loops that are not in order, and each runs the others.
#pragma once

#include "swell/cuda/launch.hpp"
#include "swell/mpi/executor.hpp"
#include "swell/spaces/threads.hpp"

namespace swell::spaces::detail {

class CudaCopy final : public DeviceCopy {
 public:
  CudaCopy(const Communicator& ranks, long bytes) : buffer_(device_of(ranks), bytes) {}
  static std::unique_ptr<DeviceCopy> make(const Communicator& ranks, long bytes) {
    return std::make_unique<CudaCopy>(ranks, bytes);
  }

  [[nodiscard]] std::byte* data() const override { return buffer_.data(); }
  void upload(const std::byte* host, Span bytes) const override { buffer_.upload(host + bytes.begin, bytes); }
  void download(std::byte* host, Span bytes) const override { buffer_.download(host + bytes.begin, bytes); }

 private:
  DeviceBuffer buffer_;
};

/// A stage's units on the device, where they stay for its next run.
struct ResidentWork {
  ResidentWork(const Work& work)  // NOLINT(google-explicit-constructor)
      : cuda(device_of(work.ranks())), units(cuda, std::span(work.units)), calls(cuda, std::span(work.calls)) {}

  Cuda cuda;
  Resident<const Work::Unit> units;
  Resident<const Call> calls;
};

template <class AnyJob>
struct Launch {
  AnyJob job;
  const Work::Unit* units;
  const Call* calls;
  long tickets, splits;  ///< A unit takes `splits` blocks.
};

template <int kLoops, unsigned kOrdered, class Cell, class... Index>
__device__ void run_ordered_loops(const Call& call, const long* at, const Cell& cell, Index... index) {
  constexpr int kLoop = sizeof...(Index);
  if constexpr (kLoop == kLoops) {
    cell(index...);
  } else if constexpr (kOrdered >> kLoop & 1) {
    for (long k = call.loops[kLoop].begin; k < call.loops[kLoop].end; ++k)
      run_ordered_loops<kLoops, kOrdered>(call, at, cell, index..., k);
  } else {
    run_ordered_loops<kLoops, kOrdered>(call, at, cell, index..., at[kLoop]);
  }
}

template <class Bound, class State>
__device__ void fold_block(const Bound& bound, const State& state, long ticket) {
  if constexpr (Reducing<Bound>) {
    State* const values = reinterpret_cast<State*>(swell_shared);
    values[threadIdx.x] = state;
    for (unsigned half = blockDim.x / 2; __syncthreads(), half > 0; half /= 2) {
      if (threadIdx.x < half)
        values[threadIdx.x] =
            static_cast<State>(Bound::Operation::combine(values[threadIdx.x], values[threadIdx.x + half]));
    }
    if (threadIdx.x == 0) bound.partials[ticket] = values[0];
    __syncthreads();
  }
}

template <int kLoops, unsigned kOrdered, class AnyJob, std::size_t... k>
__device__ void run_ticket(const Launch<AnyJob>& launch, long ticket, std::index_sequence<k...> /*operands*/) {
  const AnyJob& job = launch.job;
  std::tuple<decltype(std::get<k>(job.bounds).start())...> states{std::get<k>(job.bounds).start()...};
  const Work::Unit unit = launch.units[ticket / launch.splits];
  const auto cell = [&](auto... index) {
    job.body(index..., std::get<k>(job.bounds).handle(std::get<k>(states), nullptr)...);
  };
  for (int number = unit.first_call; number < unit.end_call; ++number, __syncthreads()) {
    const Call call = launch.calls[number];
    for (long place = ticket % launch.splits * blockDim.x + threadIdx.x;; place += launch.splits * blockDim.x) {
      long at[kLoops] = {}, rest = place;
      for (int loop = kLoops - 1; loop >= 0; --loop) {
        const long size = call.loops[loop].end - call.loops[loop].begin;
        if (!(kOrdered >> loop & 1)) at[loop] = call.loops[loop].begin + rest % size, rest /= size;
      }
      if (rest > 0) break;
      run_ordered_loops<kLoops, kOrdered>(call, at, cell);
    }
  }
  (fold_block(std::get<k>(job.bounds), std::get<k>(states), ticket), ...);
}

template <int kLoops, unsigned kOrdered, class AnyJob>
__global__ void run_units(const Launch<AnyJob> launch) {
  for (long ticket = blockIdx.x; ticket < launch.tickets; ticket += gridDim.x)
    run_ticket<kLoops, kOrdered>(launch, ticket,
                                 std::make_index_sequence<std::tuple_size_v<decltype(launch.job.bounds)>>());
}

/// A unit gets a warp, or a block, or on the level of the device as many blocks as fill it. Blocks cannot wait for each
/// other, so a unit that takes turns gets one.
template <int kLoops, unsigned kOrdered, class Body, class... Bound>
void run_on_device(const Work& work, const ResidentWork& resident, Job<kLoops, kOrdered, Body, Bound...> job) {
  constexpr long kBlocksToFill = 8;
  const Cuda& cuda = resident.cuda;
  const long units = std::ssize(work.units);
  const int threads = work.level == Level::kWarp ? 32 : 256;
  const bool spreads = work.level == Level::kDevice && std::ssize(work.calls) == units && units > 0;
  const long splits =
      spreads ? divide_up(kBlocksToFill * swell::detail::select_device(cuda).multiprocessors, units) : 1;
  const auto through_device = [&](auto values, auto*& partials, const auto& rest) {
    const Resident copy(cuda, values);
    partials = copy.data(), rest(), copy.download();
  };
  with_partials(job.bounds, work.ranks(), units * splits, through_device, [&] {
    if (units == 0) return;
    swell::detail::launch(cuda, run_units<kLoops, kOrdered, decltype(job)>,
                          {job, resident.units.data(), resident.calls.data(), units * splits, splits}, units * splits,
                          threads, (Reducing<Bound> || ...) ? threads * sizeof(Located) : 0);
  });
}

}  // namespace swell::spaces::detail
