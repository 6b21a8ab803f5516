#pragma once

#include <array>
#include <optional>

namespace swell::tune {

struct Counts {
  double cycles, instructions, cache_misses;
};

/// The processor's own counters, for the programs that this process starts and has waited for.
class Counters {
 public:
  Counters();
  Counters(const Counters&) = delete;
  Counters& operator=(const Counters&) = delete;
  ~Counters();

  /// Empty if the system has none, or forbids them.
  [[nodiscard]] std::optional<Counts> read() const;

 private:
  std::array<int, 3> descriptors_{};
};

}  // namespace swell::tune
