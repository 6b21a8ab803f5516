#pragma once

#include <exception>

#include "swell/mpi/communicator.hpp"

namespace swell::mpi {

/// Keeps a rank's first exception until the others no longer wait for its messages.
class Failure {
 public:
  /// Does nothing after a failure.
  void attempt(const auto& work) {
    try {
      if (!first_) work();
    } catch (...) {
      first_ = std::current_exception();
    }
  }

  void share(const Communicator& communicator) const {
    communicator.together([&] {
      if (first_) std::rethrow_exception(first_);
    });
  }

 private:
  std::exception_ptr first_;
};

}  // namespace swell::mpi
