#pragma once

#include "common/variants.hpp"
#include "swell/align/terms.hpp"

namespace swell::align {

template <int kBytes>
std::vector<Alignment> align_variant(std::span<const Pair> pairs, const Options& options);

/// align_pairs, on this machine's widest lanes.
inline std::vector<Alignment> align_here(std::span<const Pair> pairs, const Options& options) {
  return app::with_machine_width([&](auto bytes) { return align_variant<bytes>(pairs, options); });
}

}  // namespace swell::align
