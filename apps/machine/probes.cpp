#include "machine/probes.hpp"

#include "swell/cpu/lanes.hpp"

namespace swell::survey {
namespace {

using Doubles [[gnu::vector_size(kVectorBytes)]] = double;
using Bits [[gnu::vector_size(kVectorBytes), gnu::may_alias]] = long;

// The compiler must work the value out, and can assume nothing of it or of memory afterwards.
void use(auto& value) { asm volatile("" : "+m"(value) : : "memory"); }

}  // namespace

template <int kBytes>
long multiply_add_variant(long rounds) {
  constexpr int kChains = 12;  // Enough for two units with a latency of six cycles.
  Doubles given[kChains + 1]{};
  use(given);
  Doubles sums[kChains];
  detail::unrolled<kChains>([&](int k) { sums[k] = given[k]; });
  const Doubles factor = given[kChains];
  for (; rounds > 0; --rounds) detail::unrolled<kChains>([&](int k) { sums[k] = sums[k] * factor + factor; });
  detail::unrolled<kChains>([&](int k) { given[k] = sums[k]; });
  use(given);
  return 2 * kChains * kBytes / sizeof(double);
}

// Several streams keep more lines under way than one does.
template <int kBytes>
void read_variant(std::span<const std::byte> bytes, long rounds) {
  constexpr int kStreams = 4, kRun = 4;
  const auto* const vectors = reinterpret_cast<const Bits*>(bytes.data());
  for (const long length = std::ssize(bytes) / kBytes / kStreams; rounds > 0; --rounds) {
    Bits seen[kRun]{};
    for (long first = 0; first < length; first += kRun)
      detail::unrolled<kStreams * kRun>(
          [&](int k) { seen[k % kRun] ^= vectors[k / kRun * length + first + k % kRun]; });
    Bits all = seen[0] ^ seen[1] ^ seen[2] ^ seen[3];
    use(all);
  }
}

template long multiply_add_variant<kVectorBytes>(long);
template void read_variant<kVectorBytes>(std::span<const std::byte>, long);

}  // namespace swell::survey
