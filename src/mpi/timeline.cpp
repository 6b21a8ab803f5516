#include "mpi/timeline.hpp"

#include <algorithm>
#include <optional>
#include <vector>

#include "swell/trace/trace.hpp"

namespace swell::mpi {
namespace {

std::optional<Handle> traced_ranks;
const long process_start = trace::now();

void gather_events() {
  const Handle ranks = *traced_ranks;
  std::string events = rank_in(ranks) > 0 ? trace::surrender() : "";
  const auto size = static_cast<int>(std::min<std::size_t>(events.size(), events.rfind('\n', 1UL << 30) + 1));
  std::vector<int> sizes(size_of(ranks));
  gather_all(ranks, &size, sizes.data(), sizeof size);
  const auto await = [](Handle request) { wait({&request, 1}); };
  if (rank_in(ranks) > 0) return await(send(ranks, 0, events.data(), size));
  for (int rank = 1; rank < size_of(ranks); ++rank) {
    events.resize(sizes[rank]);
    await(receive(ranks, rank, events.data(), sizes[rank]));
    trace::adopt(events);
  }
}

}  // namespace

void share_timeline(const void* handle, Handle ranks) {
  if (traced_ranks || !is_world(ranks)) return;
  traced_ranks = duplicate(handle);
  // The clocks of nodes differ, but all ranks leave a collective call at nearly the same time.
  const long age = trace::now() - process_start;
  std::vector<long> ages(size_of(ranks));
  for (int round = 0; round < 2; ++round) gather_all(ranks, &age, ages.data(), sizeof age);
  trace::join_job(rank_in(ranks), trace::now() - std::ranges::max(ages));
  at_stop(gather_events);
}

}  // namespace swell::mpi
