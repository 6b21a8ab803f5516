/// Loops on OpenMP's threads whose results do not depend on the number of threads.
#pragma once

#include <algorithm>
#include <functional>
#include <vector>

#include "swell/core/buffer.hpp"

namespace swell::app {

/// Elements that are worth handing to a thread.
inline constexpr long kGrain = 2048;

/// Calls `visit(first, end)` on pieces of the range up to `count`. Each of its items stands for `weight` elements.
void in_pieces(long count, long weight, const auto& visit) {
  const long piece = divide_up(kGrain, weight), pieces = divide_up(count, piece);
  if (pieces < 4) {
    for (long k = 0; k < pieces; ++k) visit(k * piece, std::min((k + 1) * piece, count));
    return;
  }
#pragma omp parallel for schedule(static)
  for (long k = 0; k < pieces; ++k) visit(k * piece, std::min((k + 1) * piece, count));
}

void for_each_index(long count, long weight, const auto& visit) {
  in_pieces(count, weight, [&](long first, long end) {
    for (long k = first; k < end; ++k) visit(k);
  });
}

/// Folds what `measure(first, end)` gives for each piece, in order.
template <class T, class Fold = std::plus<>>
T fold_pieces(long count, long weight, T total, const auto& measure, const Fold& fold = {}) {
  const long piece = divide_up(kGrain, weight);
  std::vector<T> parts(divide_up(count, piece));
  in_pieces(count, weight, [&](long first, long end) { parts[first / piece] = measure(first, end); });
  for (const T& part : parts) total = fold(total, part);
  return total;
}

}  // namespace swell::app
