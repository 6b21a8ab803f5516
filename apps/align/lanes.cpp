#include "align/lanes.hpp"

#include "swell/align.hpp"

namespace swell::align {

template <int kBytes>
std::vector<Alignment> align_variant(std::span<const Pair> pairs, const Options& options) {
  return align_pairs(pairs, options);
}

template std::vector<Alignment> align_variant<kVectorBytes>(std::span<const Pair>, const Options&);

}  // namespace swell::align
