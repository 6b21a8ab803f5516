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

/// Values on a box of cells, and which of them a rank has: those of its share, or those at some places of a line.
struct Holding {
  Spans cells;
  int axes;
  std::optional<std::vector<long>> places = {};
};

/// Brings values to rank 0, a few layers at a time.
class RootStream {
 public:
  /// `write` runs on rank 0. If it throws, all ranks do.
  RootStream(const Decomposition& decomposition, std::function<void(std::span<const double>)> write)
      : decomposition_(decomposition), routes_(Routes::to_root(decomposition)), write_(std::move(write)) {}

  /// `value(k)` is that of the rank's k-th cell.
  void send(const Holding& held, const auto& value) {
    own_.resize(held.places ? held.places->size() : cell_count(overlap(held.cells, decomposition_.own())));
    for (long k = 0; k < std::ssize(own_); ++k) own_[k] = value(k);
    held.places ? flush(*held.places, held.cells[0].size()) : flush(held.cells);
  }

 private:
  void flush(const Spans& cells);
  void flush(std::span<const long> places, long count);

  const Decomposition& decomposition_;
  Routes routes_;
  std::function<void(std::span<const double>)> write_;
  std::vector<double> own_, layers_;
};

/// For a command that has no use for ranks. Throws io::InputError if there are several.
void as_one_process(const Communicator& ranks, const std::function<void()>& work);

/// If the work throws, all ranks do.
void on_root(const Communicator& ranks, const std::function<void()>& work);

}  // namespace swell::app
