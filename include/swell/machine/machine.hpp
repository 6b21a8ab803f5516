/// A machine as a hierarchy of spaces, after Yanhaona's PCubeS. Each level has some equal units within each unit of the
/// level above:
///
///     cluster - node - numa - cache - core - lanes
///                  `-- device - sm - warp
#pragma once

#include <array>
#include <string>
#include <string_view>

namespace swell {

enum class Level { kCluster, kNode, kNuma, kCache, kCore, kLanes, kDevice, kSm, kWarp };

inline constexpr std::array<std::string_view, 9> kLevelNames = {"cluster", "node",   "numa", "cache", "core",
                                                                "lanes",   "device", "sm",   "warp"};
constexpr std::string_view name_of(Level level) { return kLevelNames[static_cast<int>(level)]; }
constexpr bool is_on_device(Level level) { return level >= Level::kDevice; }
/// Whether the units of `inner` lie within those of `outer`, or are the same.
constexpr bool lies_within(Level inner, Level outer) {
  return inner >= outer && (outer <= Level::kNode || is_on_device(inner) == is_on_device(outer));
}

/// The figures are those of one unit, and 0 where it has none or they are not known. The memory of the cluster is its
/// network; that of a core is its second-level cache, and that of its lanes the first-level cache that they share.
struct Units {
  long count = 1;
  long capacity = 0;     ///< In bytes.
  long width = 0;        ///< Of a transaction, in bytes.
  double latency = 0;    ///< In seconds.
  double bandwidth = 0;  ///< In bytes a second.
  double flops = 0;      ///< Operations on doubles a second.
};

/// A plain value, so one can plan for a machine one does not have. The defaults are those of a typical core.
struct Machine {
  std::string name;
  int processors = 1;  ///< The threads that can run at once on a node.
  double hertz = 2.5e9;
  double hand_over = 100e-9;  ///< The seconds until one core sees what another has written.
  std::array<Units, kLevelNames.size()> levels{{{.latency = 2e-6, .bandwidth = 1e10},
                                                {},
                                                {.width = 64, .latency = 120e-9},
                                                {.width = 64},
                                                {.width = 64},
                                                {.count = 2, .capacity = 32L * 1024, .width = 16},
                                                {.count = 0},
                                                {.count = 0},
                                                {.count = 0}}};

  Units& operator[](Level level) { return levels[static_cast<int>(level)]; }
  const Units& operator[](Level level) const { return levels[static_cast<int>(level)]; }

  [[nodiscard]] long l1_bytes() const { return (*this)[Level::kLanes].capacity; }
  /// 16, 32 or 64.
  [[nodiscard]] int vector_bytes() const { return static_cast<int>((*this)[Level::kLanes].width); }
  void set_vector_bytes(int bytes);
  /// To hand a tile from one core to another: its counter, and then the rows at its border.
  [[nodiscard]] double hand_over_cycles() const { return 2 * hand_over * hertz; }
  /// The threads of a node that give each unit of a level one. The level is not on a device.
  [[nodiscard]] int threads_at(Level level) const;
};

/// What the system tells at once: vectors, caches, and the processors and memory that this process may use. The rates
/// are the defaults. `SWELL_VECTOR_BYTES` in the environment lowers the vector width.
const Machine& detected_machine();

/// What the planner plans for: the file that `SWELL_MACHINE` names, with the vectors that run here, or else the
/// detected machine.
const Machine& this_machine();

/// What the file leaves out is as in the detected machine. Throws io::InputError.
Machine load_machine(const std::string& path);
std::string to_toml(const Machine& machine);

}  // namespace swell
