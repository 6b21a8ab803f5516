#pragma once

#include <cstddef>
#include <cstdlib>
#include <initializer_list>
#include <memory>

namespace swell {

/// Bytes that begin on a cache line, and on huge pages if there are many. Their values are unspecified.
class Buffer {
 public:
  Buffer() = default;
  explicit Buffer(long size);

  [[nodiscard]] std::byte* data() const { return bytes_.get(); }

 private:
  struct Free {
    void operator()(std::byte* bytes) const { std::free(bytes); }
  };
  std::unique_ptr<std::byte, Free> bytes_;
};

/// For memory that has not been touched yet, which is then much quicker to get.
void prefer_huge_pages(void* bytes, long size);

/// The product of some sizes. Throws std::invalid_argument for a negative one, and std::bad_alloc if no memory could
/// hold so many bytes.
long size_product(std::initializer_list<long> sizes);

constexpr long divide_up(long a, long b) { return (a + b - 1) / b; }
constexpr long round_up(long a, long b) { return divide_up(a, b) * b; }

}  // namespace swell
