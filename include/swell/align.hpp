/// Exact pairwise alignment with affine gaps. The lanes are as wide as the including file's flags.
#pragma once

#include "swell/align/batch.hpp"
#include "swell/align/long_pair.hpp"
#include "swell/cpu/graph.hpp"

namespace swell::align {

/// One result for each pair, whatever the number of threads. Throws std::invalid_argument for an option out of range.
inline std::vector<Alignment> align_pairs(std::span<const Pair> pairs, const Options& options = {}) {
  return detail::schedule(
      {.vector_bytes = kVectorBytes,
       .batch =
           [](const detail::Batch& batch, detail::Workspace& workspace) {
             detail::with_integer(batch.range.bytes,
                                  [&]<class T>(T) { detail::BatchSweep<T>(batch, workspace).run(); });
           },
       .long_pair =
           [](const detail::LongPair& pair) {
             return detail::with_integer(pair.range.bytes,
                                         [&]<class T>(T) { return detail::LongSweep<T>(pair).run(); });
           },
       .run = [](const Cpu& cpu, const GraphPlan& plan,
                 const std::function<void(int)>& body) { swell::detail::run_graph(cpu, plan, std::cref(body)); }},
      pairs, options);
}

inline Alignment align_pair(std::string_view query, std::string_view target, const Options& options = {}) {
  const Pair pair{query, target};
  return align_pairs({&pair, 1}, options)[0];
}

}  // namespace swell::align
