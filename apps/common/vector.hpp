#pragma once

#include <span>

#include "common/parallel.hpp"

namespace swell::app {

/// Aligned reals, which start as zeros on the pages of the threads that will use them.
class Vector : public std::span<double> {
 public:
  Vector() = default;
  explicit Vector(long count) : buffer_(size_product({count, sizeof(double)})) {
    span::operator=({reinterpret_cast<double*>(buffer_.data()), static_cast<std::size_t>(count)});
    for_each_index(count, 1, [&](long k) { (*this)[k] = 0; });
  }

 private:
  Buffer buffer_;
};

using Values = std::span<const double>;

/// Sets each element to `value(index)`.
void assign(std::span<double> target, const auto& value) {
  for_each_index(std::ssize(target), 1, [&](long k) { target[k] = value(k); });
}

}  // namespace swell::app
