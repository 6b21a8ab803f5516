#pragma once

#include "swell/cuda/cuda.hpp"
#include "swell/mpi/routes.hpp"

namespace swell::app {

/// How the user wants a sweep shared among ranks. 0 leaves a choice to the cost model, and one process ignores all.
struct RankOptions {
  unsigned x = 0, y = 0, slabs = 0, overlaps = 1;

  /// For a sweep whose last axis is x, and whose first is pipelined. Throws io::InputError if the ranks do not fit.
  [[nodiscard]] Sizes fixed(const Communicator& ranks, int axes) const;
  /// `cost` is that of the Cpu executor.
  [[nodiscard]] Kba kba(long cost, bool is_on_device) const;
};

/// The ranks of a node take its devices in turn.
Cuda device_of(const Communicator& ranks);

/// Brings values on the cells of a decomposition to rank 0, a few layers at a time.
class RootStream {
 public:
  /// `write` runs on rank 0. If it throws, all ranks do.
  RootStream(const Decomposition& decomposition, std::function<void(std::span<const double>)> write)
      : decomposition_(decomposition), routes_(Routes::to_root(decomposition)), write_(std::move(write)) {}

  /// `value(k)` is that of the rank's k-th cell within the box.
  void send(const Spans& cells, const auto& value) {
    own_.resize(cell_count(overlap(cells, decomposition_.own())));
    for (long k = 0; k < std::ssize(own_); ++k) own_[k] = value(k);
    flush(cells);
  }

 private:
  void flush(const Spans& cells);

  const Decomposition& decomposition_;
  Routes routes_;
  std::function<void(std::span<const double>)> write_;
  std::vector<double> own_, layers_;
};

/// If the work throws, all ranks do.
void on_root(const Communicator& ranks, const std::function<void()>& work);

}  // namespace swell::app
