#pragma once

#include <cstdint>
#include <initializer_list>
#include <random>
#include <vector>

namespace swell::fuzz {

/// Draws that are the same with every standard library. Draw at most once in an expression, or within braces: the
/// order of a call's arguments differs between compilers, and a seed must give one program.
class Random {
 public:
  explicit Random(std::uint64_t seed) : engine_(seed) {}

  /// Both ends included.
  int between(int least, int most) { return least + static_cast<int>(engine_() % (most - least + 1)); }
  bool percent(int chance) { return between(0, 99) < chance; }

  template <class T>
  T pick(std::initializer_list<T> choices) {
    return choices.begin()[engine_() % choices.size()];
  }
  template <class T>
  const T& pick(const std::vector<T>& choices) {
    return choices[engine_() % choices.size()];
  }

 private:
  std::mt19937_64 engine_;
};

}  // namespace swell::fuzz
