/// The ranks that work together. This header needs no MPI; <swell/mpi.hpp> makes one of these from an MPI_Comm.
#pragma once

#include <cstdint>
#include <functional>
#include <memory>
#include <optional>
#include <span>
#include <string>
#include <vector>

#include "swell/core/reproducible_sum.hpp"

namespace swell {

/// A private duplicate of an MPI communicator, which its copies share; or one process, for which MPI need not run. Its
/// operations are collective, and are called by one thread at a time. A failure of MPI itself ends the job.
class Communicator {
 public:
  /// This process alone.
  Communicator();
  /// `handle` points to an MPI_Comm.
  static Communicator duplicate(const void* handle);

  [[nodiscard]] int rank() const;
  [[nodiscard]] int size() const;
  /// For each rank, the first rank of its node.
  [[nodiscard]] std::span<const int> nodes() const;
  [[nodiscard]] int rank_on_node() const;
  [[nodiscard]] int ranks_on_node() const;
  /// OpenMP's setting. Unless OMP_NUM_THREADS is set, at most this rank's part of the processors that it shares.
  [[nodiscard]] int threads() const;
  /// The least of that on any rank, when the communicator was made.
  [[nodiscard]] int least_threads() const;

  /// Leaves on every rank the elements of all, folded in the order of the ranks by a `Fold` without captures.
  template <class T, class Fold>
    requires std::is_trivially_copyable_v<T>
  void fold(std::span<T> values, Fold /*fold*/) const {
    fold_bytes(values.data(), std::ssize(values), sizeof(T), [](const void* earlier, void* later) {
      T a, b;  // MPI aligns its buffers only for bytes.
      std::copy_n(static_cast<const std::byte*>(earlier), sizeof(T), reinterpret_cast<std::byte*>(&a));
      std::copy_n(static_cast<const std::byte*>(later), sizeof(T), reinterpret_cast<std::byte*>(&b));
      b = static_cast<T>(Fold{}(a, b));
      std::copy_n(reinterpret_cast<const std::byte*>(&b), sizeof(T), static_cast<std::byte*>(later));
    });
  }
  /// The same bits on any number of ranks.
  [[nodiscard]] double sum(ReproducibleSum own) const;
  [[nodiscard]] std::vector<double> sum(std::vector<ReproducibleSum> own) const;
  [[nodiscard]] double maximum(double own) const;
  [[nodiscard]] bool any(bool own) const { return maximum(own) > 0; }

  /// Runs work that sends no messages. If it throws on any rank, this throws on all: the exception itself where there
  /// was one, and elsewhere a std::runtime_error with the words of the first such rank.
  void together(const std::function<void()>& work) const;
  /// That rank, if the last call of together() threw.
  [[nodiscard]] std::optional<int> failed_rank() const;
  /// Ends the job, for a failure that the other ranks do not know of. Not collective.
  [[noreturn]] void abort(int status) const;

  /// Zeros, or what an earlier call left there. They last until the next call.
  [[nodiscard]] std::byte* scratch(long bytes) const;

 private:
  friend class Messages;
  struct State;

  void fold_bytes(void* values, long count, int size, void (*pair)(const void*, void*)) const;

  std::shared_ptr<State> state_;
};

/// Messages under way. Between two ranks they arrive in the order of these calls.
class Messages {
 public:
  void send(const Communicator& ranks, int to, std::span<const std::byte> bytes);
  void receive(const Communicator& ranks, int from, std::span<std::byte> bytes);
  void wait();

 private:
  std::vector<std::uintptr_t> requests_;
};

/// For a program that does not use MPI itself. Under a launcher such as mpirun or srun it starts MPI, and stops it at
/// its end; a process on its own starts nothing. It gives OpenMP the rank's threads.
class World {
 public:
  /// Throws std::runtime_error if there are several ranks and Swell was built without MPI.
  World();
  World(const World&) = delete;
  World& operator=(const World&) = delete;
  ~World();

  [[nodiscard]] const Communicator& ranks() const { return ranks_; }

 private:
  Communicator ranks_;
  bool has_started_ = false;
};

}  // namespace swell
