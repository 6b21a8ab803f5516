#pragma once

#include <thread>

namespace swell::cpu {

/// How a thread passes the time between two looks at what it waits for.
class Patience {
 public:
  void pause() {
    if (spins_ == kSpinsBeforeYield) return std::this_thread::yield();
    ++spins_;
#ifdef __x86_64__
    __builtin_ia32_pause();
#endif
  }

 private:
  // A few microseconds: longer than a hand-over between running workers, and much shorter than a time slice.
  static constexpr int kSpinsBeforeYield = 128;
  int spins_ = 0;
};

}  // namespace swell::cpu
