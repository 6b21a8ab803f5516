#pragma once

#include <type_traits>

namespace swell {

/// What a graph's body gets in `prefetch(graph, node, fetch)`, to bring a later node's data into the cache.
struct Fetch {
  /// A node is announced twice. By the second time, what was fetched at the first has arrived, and may lead to more.
  bool is_second;

  /// For writing, unless the values are const.
  template <class T>
  [[gnu::always_inline]] void operator()(T* first, long count = 1) const {
    constexpr long kLineBytes = 64;
    const auto* const bytes = reinterpret_cast<const char*>(first);
    const long size = count * static_cast<long>(sizeof(T));
    asm volatile("");  // Or GCC would drop the calls, as without effect.
    for (long at = 0; at < size; at += kLineBytes) __builtin_prefetch(bytes + at, !std::is_const_v<T>);
    if (size > 0) __builtin_prefetch(bytes + size - 1, !std::is_const_v<T>);
  }
};

}  // namespace swell
