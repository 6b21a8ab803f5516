#include "machine/measure.hpp"

#include <atomic>
#include <cmath>
#include <cstring>
#include <set>
#include <thread>

#include "common/stopwatch.hpp"
#include "common/variants.hpp"
#include "machine/probes.hpp"
#include "machine/topology.hpp"

namespace swell::survey {
namespace {

constexpr long kReadGrain = 2048;

double measure_hertz() {
  constexpr int kAdds = 16;
  return kAdds / seconds_per_round([](long rounds) {
           // Some processors add constants in no time, so each step adds a register.
           for (long sum = 0; rounds > 0; --rounds) {
             detail::unrolled<kAdds>([&](int /*add*/) {
               sum += rounds;
               asm volatile("" : "+r"(sum));
             });
           }
         });
}

double measure_latency(long bytes, long line) {
  const std::vector<unsigned> cycle = random_cycle(bytes / line);
  const Buffer buffer(bytes);
  const auto link = [&](long place) { return reinterpret_cast<void**>(buffer.data() + place * line); };
  for (long place = 0; place < std::ssize(cycle); ++place) *link(place) = static_cast<void*>(link(cycle[place]));
  void* volatile reached = static_cast<void*>(link(0));
  return seconds_per_round([&](long rounds) {
    void* place = reached;
    for (; rounds > 0; --rounds) place = *static_cast<void**>(place);
    reached = place;
  });
}

double measure_bandwidth(const Topology& topology, int threads, long bytes) {
  const long own = round_up(bytes / threads, kReadGrain);
  std::vector<Buffer> buffers(threads);
  for (Buffer& buffer : buffers) buffer = Buffer(own);
  topology.on_cores(threads, [&](int thread) { std::memset(buffers[thread].data(), 1, own); });
  return static_cast<double>(own * threads) / seconds_per_round([&](long rounds) {
           topology.on_cores(threads, [&](int thread) {
             app::with_machine_width(
                 [&](auto width) { read_variant<width>({buffers[thread].data(), std::size_t(own)}, rounds); });
           });
         });
}

double measure_flops(const Topology& topology, int threads) {
  const auto run = [](long rounds) {
    return app::with_machine_width([&](auto width) { return multiply_add_variant<width>(rounds); });
  };
  return static_cast<double>(run(0) * threads) /
         seconds_per_round([&](long rounds) { topology.on_cores(threads, [&](int /*thread*/) { run(rounds); }); });
}

double measure_hand_over(const Topology& topology) {
  return seconds_per_round([&](long rounds) {
           alignas(128) std::atomic<long> turn{0};  // Orders nothing.
           topology.on_cores(2, [&](int thread) {
             for (long own = thread; own < 2 * rounds; own += 2) {
               for (long looks = 1; turn.load(std::memory_order_relaxed) != own; ++looks) {
                 if (looks % 4096 == 0) std::this_thread::yield();
               }
               turn.store(own + 1, std::memory_order_relaxed);
             }
           });
         }) /
         2;
}

void measure_rates(const Topology& topology, Machine& machine) {
  const auto cores_of = [&](Level level) {
    long cores = 1;
    for (const Level inner : {Level::kNuma, Level::kCache, Level::kCore})
      cores *= inner > level ? machine[inner].count : 1;
    return static_cast<int>(cores);
  };
  const long caches = machine[Level::kCache].capacity * machine[Level::kCache].count * machine[Level::kNuma].count;
  const long beyond_caches = std::min(std::max(8 * caches, 128L << 20), machine[Level::kNuma].capacity / 4);
  topology.on_cores(1, [&](int /*thread*/) { machine.hertz = measure_hertz(); });
  for (const Level level : {Level::kLanes, Level::kCore, Level::kCache, Level::kNuma, Level::kNode}) {
    Units& units = machine[level];
    const auto inner = static_cast<Level>(static_cast<int>(level) + 1);
    const bool is_as_inner = level != Level::kLanes && cores_of(level) == cores_of(inner);
    units.flops = is_as_inner ? machine[inner].flops : measure_flops(topology, cores_of(level));
    if (level == Level::kNode) units.latency = machine[inner].latency;
    if (level == Level::kNode && is_as_inner) units.bandwidth = machine[inner].bandwidth;
    if (units.capacity == 0 || units.bandwidth > 0) continue;
    // Other processes use a shared cache too, so it gets only enough to outgrow the cores' own.
    const long beyond_cores = std::max(4 * machine[Level::kCore].capacity * cores_of(level), 1L << 20);
    const long bytes = level <= Level::kNuma ? beyond_caches : std::min(units.capacity / 2, beyond_cores);
    units.bandwidth = measure_bandwidth(topology, cores_of(level), bytes);
    if (level == Level::kNode) continue;
    topology.on_cores(1, [&](int /*thread*/) {
      units.latency = measure_latency(std::min(bytes, 512L << 20), machine[Level::kCore].width);
    });
  }
  machine[Level::kLanes].flops /= static_cast<double>(machine[Level::kLanes].count);
  if (cores_of(Level::kNode) > 1) machine.hand_over = measure_hand_over(topology);
}

}  // namespace

Machine survey_node(bool measures) {
  Machine machine = detected_machine();
  const Topology topology;
  topology.describe(machine);
  if (measures) measure_rates(topology, machine);
  return machine;
}

void add_devices(Machine& machine, bool measures) {
  constexpr long kSector = 32, kBanks = 128, kRegisterBytes = 255L * 4 * 32;
  if (device_count() == 0) return;
  const DeviceProperties device = properties_of({});
  machine.name.append(", ").append(device.name);
  machine[Level::kDevice] = {.count = device_count(), .capacity = device.total_bytes, .width = kSector};
  machine[Level::kSm] = {.count = device.multiprocessors, .capacity = device.shared_bytes, .width = kBanks};
  machine[Level::kWarp] = {.count = device.resident_warps, .capacity = kRegisterBytes, .width = kBanks};
  if (measures) measure_device({}, machine);
}

void add_cluster(Machine& machine, const Communicator& ranks) {
  constexpr long kLong = 4 << 20, kTries = 20;
  machine[Level::kNode].count = std::ssize(std::set(ranks.nodes().begin(), ranks.nodes().end()));
  const int last = ranks.size() - 1;
  if (last == 0 || (ranks.rank() != 0 && ranks.rank() != last)) return;
  const auto one_way = [&](long size, long trips) {
    std::vector<std::byte> bytes(size);
    const auto bounce = [&, other = last - ranks.rank()] {
      for (long leg = 0; leg < 2 * trips; ++leg) {
        Messages message;
        (leg % 2 == 0) == (ranks.rank() == 0) ? message.send(ranks, other, bytes)
                                              : message.receive(ranks, other, bytes);
        message.wait();
      }
    };
    return app::best_seconds(kTries, bounce) / static_cast<double>(2 * trips);
  };
  Units& network = machine[Level::kCluster];
  network.latency = one_way(1, 50);
  network.bandwidth = kLong / one_way(kLong, 1);
  network.width = static_cast<long>(network.latency * network.bandwidth);  // A shorter message is mostly latency.
}

}  // namespace swell::survey
