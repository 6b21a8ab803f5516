/// Arrays of which each rank holds its share, and a halo of copies around it.
#pragma once

#include <utility>

#include "swell/mpi/routes.hpp"

namespace swell {

/// How halos travel in a step over several variables.
enum class Exchange {
  kAggregated,    ///< One message for all variables, before any work.
  kEachVariable,  ///< A message for each variable, just before the work on it.
  kOverlapped     ///< The same, while the cells that need no halo are worked on.
};

namespace detail {

/// All of a distributed array but the type of its elements.
class Halo {
 public:
  Halo(const Decomposition& decomposition, long depth, int variables, unsigned periodic, long element_bytes);
  /// For one variable that someone else owns, with addresses for the whole grid and none beyond it.
  Halo(const Decomposition& decomposition, long depth, const Storage& whole);

  [[nodiscard]] const Decomposition& decomposition() const { return decomposition_; }
  [[nodiscard]] long depth() const { return depth_; }
  [[nodiscard]] int variables() const { return static_cast<int>(storage_.size()); }
  [[nodiscard]] const Routes& routes() const { return routes_; }
  /// Throws std::out_of_range if there is no such variable.
  [[nodiscard]] const Storage& storage(int variable) const { return storage_.at(variable); }

  void exchange() const { routes_.start(storage_, storage_).finish(); }
  void step(Exchange strategy, const std::function<void(int, const Spans&)>& work) const;

 private:
  Decomposition decomposition_;
  long depth_;
  unsigned periodic_;
  Routes routes_;
  Buffer buffer_;
  std::vector<Storage> storage_;
};

}  // namespace detail

/// One variable of a distributed array, which it does not own. Indices are those of the whole array, and must lie in
/// this rank's share or its halo.
template <class T, int N>
class Variable {
 public:
  Variable(const detail::Halo& halo, int variable) : halo_(&halo), storage_(&halo.storage(variable)) {
    data_ = reinterpret_cast<T*>(storage_->data);
    long stride = 1;
    for (int axis = N - 1; axis >= 0; stride *= storage_->box[axis--].size())
      strides_[axis] = stride, offset_ -= storage_->box[axis].begin * stride;
  }

  T& operator()(const Place<N>& at) const {
    long index = offset_ + at[N - 1];
    for (int axis = 0; axis + 1 < N; ++axis) index += at[axis] * strides_[axis];
    return data_[index];
  }
  template <std::integral... Index>
    requires(sizeof...(Index) == N)
  T& operator()(Index... index) const {
    return (*this)(Place<N>{static_cast<long>(index)...});
  }

  /// Brings the halo up to date, with its edges and corners.
  void exchange() const { halo_->routes().copy(*storage_, *storage_); }

  /// The whole array on rank 0, and nothing elsewhere.
  [[nodiscard]] std::vector<std::remove_const_t<T>> gather() const {
    const Decomposition& ranks = halo_->decomposition();
    std::vector<std::remove_const_t<T>> all(ranks.communicator().rank() == 0 ? cell_count(ranks.whole()) : 0);
    Routes::to_root(ranks).copy(*storage_, Storage::of(all.data(), ranks.whole()));
    return all;
  }

  /// A view of the whole array, of which only this rank's part is there.
  [[nodiscard]] auto view() const {
    return View<T, N>(data_ + offset_, detail::share_of<N>(halo_->decomposition().whole()).extent, strides_);
  }
  [[nodiscard]] const detail::Halo& halo() const { return *halo_; }
  [[nodiscard]] const Storage& storage() const { return *storage_; }

 private:
  const detail::Halo* halo_;
  const Storage* storage_;
  T* data_;
  long offset_ = 0;
  Place<N> strides_{};
};

/// It starts as zeros, each page written first by the thread that for_each_cell gives it to. Beyond the grid the halo
/// holds what you write there, or on a periodic axis the cells of the other end.
template <class T, int N>
  requires(std::is_trivially_copyable_v<T> && alignof(T) <= 64)
class Distributed {
 public:
  /// Bit k of `periodic` is for axis k.
  explicit Distributed(const Partition<N>& partition, long halo = 1, int variables = 1, unsigned periodic = 0)
      : halo_(std::make_unique<detail::Halo>(partition, halo, variables, periodic, sizeof(T))) {
    for (int variable = 0; variable < variables; ++variable) {
      const Storage& storage = halo_->storage(variable);
      const long length = storage.box[N - 1].size(), rows = length > 0 ? cell_count(storage.box) / length : 0;
#ifdef _OPENMP
#pragma omp parallel for schedule(static) num_threads(partition.communicator().threads())
#endif
      for (long row = 0; row < rows; ++row) std::memset(storage.data + row * length * sizeof(T), 0, length * sizeof(T));
    }
  }

  [[nodiscard]] Share<N> share() const { return detail::share_of<N>(halo_->decomposition().own()); }
  [[nodiscard]] int variables() const { return halo_->variables(); }
  Variable<T, N> operator[](int variable) { return {*halo_, variable}; }
  Variable<const T, N> operator[](int variable) const { return {*halo_, variable}; }

  /// Brings the halos of all variables up to date.
  void exchange() { halo_->exchange(); }

  /// The same, and calls `work(variable, cells)` on boxes that cover the share once, each when it has the halo that it
  /// needs. The work must write to another array.
  void step(Exchange strategy, const auto& work) {
    halo_->step(strategy, [&](int variable, const Spans& box) { work(variable, detail::share_of<N>(box)); });
  }

 private:
  std::unique_ptr<detail::Halo> halo_;
};

/// Calls `visit(place)` for the cells of a box, on the rank's threads, which take equal runs of its rows.
template <int N>
void for_each_cell(const Communicator& communicator, const Share<N>& cells, const auto& visit) {
  constexpr long kWorthThreads = 4096;
  if (cells.cells() == 0) return;
  const long length = cells.extent[N - 1], rows = cells.cells() / length;
  [[maybe_unused]] const int threads = communicator.threads();
#ifdef _OPENMP
#pragma omp parallel for schedule(static) num_threads(threads) if (cells.cells() >= kWorthThreads)
#endif
  for (long row = 0; row < rows; ++row) {
    Place<N> at = cells.place_of(row * length);
    for (const long end = at[N - 1] + length; at[N - 1] < end; ++at[N - 1]) visit(std::as_const(at));
  }
}

}  // namespace swell
