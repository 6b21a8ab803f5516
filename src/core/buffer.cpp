#include "swell/core/buffer.hpp"

#include <sys/mman.h>

#include <algorithm>
#include <new>
#include <stdexcept>

namespace swell {

constexpr long kHugePage = 2L << 20;

void prefer_huge_pages(void* bytes, long size) {
  auto left = static_cast<std::size_t>(size);
  if (std::align(kHugePage, kHugePage, bytes, left)) madvise(bytes, left / kHugePage * kHugePage, MADV_HUGEPAGE);
}

Buffer::Buffer(long size) {
  constexpr long kLine = 64;
  const long alignment = size >= kHugePage ? kHugePage : kLine;
  const long whole = round_up(std::max(size, 1L), alignment);
  bytes_.reset(static_cast<std::byte*>(std::aligned_alloc(alignment, whole)));
  if (!bytes_) throw std::bad_alloc();
  prefer_huge_pages(bytes_.get(), whole);
}

long size_product(std::initializer_list<long> sizes) {
  constexpr long kMost = 1L << 56;
  if (std::ranges::min(sizes) < 0) throw std::invalid_argument("swell: a size is negative");
  if (std::ranges::min(sizes) == 0) return 0;
  long product = 1;
  for (const long size : sizes) {
    if (__builtin_mul_overflow(product, size, &product) || product > kMost) throw std::bad_alloc();
  }
  return product;
}

}  // namespace swell
