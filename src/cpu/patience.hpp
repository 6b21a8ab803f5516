#pragma once

#include <thread>

#include "swell/trace/trace.hpp"

namespace swell::cpu {

/// How a thread passes the time between two looks at what it waits for. The timeline gets the wait.
class Patience {
 public:
  ~Patience() {
    if (began_ != 0) trace::end_wait(began_);
  }

  void pause() {
    if (spins_ == 0 && trace::is_on) began_ = trace::now();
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
  long began_ = 0;
};

}  // namespace swell::cpu
