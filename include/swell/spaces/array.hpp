/// Arrays whose parts are wherever the stages that used them last ran.
#pragma once

#include <memory>

#include "swell/mpi/routes.hpp"

namespace swell::spaces {
namespace detail {

/// Sorted spans that do not touch.
using Runs = std::vector<Span>;
/// The cells that lie in a run on every axis.
using Region = std::array<Runs, SWELL_MAX_RANK>;
/// A region for each rank.
using Layout = std::vector<Region>;

/// An array's bytes on a device. Only code that nvcc compiles makes one, so no other program needs CUDA.
class DeviceCopy {
 public:
  virtual ~DeviceCopy() = default;
  [[nodiscard]] virtual std::byte* data() const = 0;
  virtual void upload(const std::byte* host, Span bytes) const = 0;
  virtual void download(std::byte* host, Span bytes) const = 0;
};
using MakeDeviceCopy = std::unique_ptr<DeviceCopy> (*)(const Communicator&, long bytes);

/// What a stage wants of an array: on each of the `active` ranks, the part of its region that lies in the window.
struct Need {
  std::shared_ptr<const Layout> layout;
  Spans window;
  std::vector<bool> active;
};

/// One version of an array. Every rank has addresses for all of it, but memory only for the pages that it touches.
/// Every rank makes the same calls, so each knows what all hold.
class Version {
 public:
  Version(const Spans& whole, long element_bytes) : storage_{nullptr, whole, element_bytes} {}
  Version(const Version&) = delete;
  Version& operator=(const Version&) = delete;

  /// Brings what is needed to the host, or to a device if there is a way to `make` a copy there. `settle` is called
  /// before any bytes move. The regions of a stage that writes must not overlap, and must cover the array.
  std::byte* acquire(const Communicator& ranks, const Need& need, bool is_written, MakeDeviceCopy make,
                     const std::function<void()>& settle);
  /// After all of a stage's operands have been acquired.
  void mark_written(const Spans& window, bool is_on_device);

  /// All of it, on the host of every rank.
  std::byte* everywhere();
  /// The same, for a caller that is about to give every rank the same new values.
  std::byte* replace();

 private:
  [[nodiscard]] long bytes() const { return cell_count(storage_.box) * storage_.element_bytes; }
  void allocate();
  void fetch(const Need& need, const std::function<void()>& settle);
  [[nodiscard]] bool has_copy(const Need& need) const;

  Storage storage_;
  std::shared_ptr<void> pages_;
  std::optional<Communicator> ranks_;
  std::shared_ptr<const Layout> owners_;  ///< Null while every rank has all of it.
  std::vector<Need> copies_;              ///< That are up to date.
  std::unique_ptr<DeviceCopy> device_;
  bool is_on_host_ = true, is_on_device_ = false;
};

struct ArrayState {
  ArrayState(int axes, const Sizes& extent, long element_bytes, int version_count);

  int axes;
  Spans whole{};
  long bytes_per_cell;                             ///< Of all versions.
  std::vector<std::unique_ptr<Version>> versions;  ///< The current one first.
};

}  // namespace detail

/// It starts as zeros. Copies of this object are the same array.
template <class T, int N>
  requires(std::is_trivially_copyable_v<T> && alignof(T) <= 64 && N >= 1 && N <= 3)
class Array {
 public:
  explicit Array(const Place<N>& extent, int versions = 1)
      : state_(std::make_shared<detail::ArrayState>(N, swell::detail::padded(extent), sizeof(T), versions)) {}

  [[nodiscard]] long extent(int axis) const { return state_->whole.at(axis).end; }

  /// The current version, with the last axis contiguous. Every rank must call it, and gets all.
  [[nodiscard]] std::vector<T> gather() const {
    const auto* const first = reinterpret_cast<const T*>(state_->versions[0]->everywhere());
    return {first, first + cell_count(state_->whole)};
  }

  /// Sets the current version. Every rank must give the same values.
  void assign(std::span<const T> values) const {
    if (std::ssize(values) != cell_count(state_->whole))
      throw std::invalid_argument("swell: the values are not as many as the array's cells");
    std::ranges::copy(values, reinterpret_cast<T*>(state_->versions[0]->replace()));
  }

  [[nodiscard]] const std::shared_ptr<detail::ArrayState>& state() const { return state_; }

 private:
  std::shared_ptr<detail::ArrayState> state_;
};

}  // namespace swell::spaces
