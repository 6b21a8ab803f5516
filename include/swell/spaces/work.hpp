/// All of a stage but its body: the cells of each unit of this rank, and what they need of the arrays.
#pragma once

#include "swell/spaces/space.hpp"
#include "swell/spaces/step.hpp"

namespace swell::spaces::detail {

struct Access {
  std::shared_ptr<ArrayState> array;
  bool is_written;
  std::string letters;
  Spans window = array->whole;
  unsigned fixed_axes = 0;
  int age = 0;

  /// Throws std::invalid_argument if there is no such axis.
  void narrow(int axis, Span cells, bool is_fixed);
  /// Throws std::invalid_argument if there is no such version.
  [[nodiscard]] Version& version() const;
};

/// The ranges of the loops, for one turn of a unit.
struct Call {
  Span loops[SWELL_MAX_RANK];
};

class Work {
 public:
  /// Only those with cells.
  struct Unit {
    int seat;
    int first_call, end_call;
  };

  /// Throws std::invalid_argument if the stage's result could depend on the mapping. `keeps_parts` is for `parts`.
  Work(const Space& space, std::string_view loops, std::vector<Access> accesses, bool keeps_parts);

  [[nodiscard]] const std::string& name() const;
  [[nodiscard]] const Communicator& ranks() const;
  /// Brings the arrays to where the stage runs, and returns their addresses there.
  std::vector<std::byte*> acquire(Queue& queue, MakeDeviceCopy make) const;
  [[nodiscard]] std::vector<Touch> touches(std::span<std::byte* const> addresses) const;

  Level level;
  int seats;
  std::vector<Unit> units;
  std::vector<Call> calls;
  std::vector<Spans> parts;  ///< For each call, the cells that it may touch through each access.

 private:
  struct Placed;
  void check(std::string_view loops, std::span<const Placed> placed) const;
  void add_unit(long unit, std::string_view loops, std::span<const Placed> placed, bool keeps_parts);
  /// A fault that `is_own` is not seen by other ranks, which would wait for this one. So it ends their job.
  [[noreturn]] void fail(const std::string& cause, bool is_own = false) const;

  std::shared_ptr<SpaceState> space_;
  std::vector<Access> accesses_;
  std::vector<Need> needs_;
  std::vector<bool> is_private_;
};

/// For a space on a device: throws io::InputError unless its arrays fit, which they cannot if `device_bytes` is
/// negative, as it is for a stage that nvcc did not compile.
void require_device(const Space& space, long device_bytes);

/// What a wavefront stage needs of its space.
struct SweepSite {
  Communicator ranks;
  Level level;
  int threads;
  std::string name;
};
SweepSite sweep_site(const Space& space, std::span<const Access> accesses);

/// Brings each rank's share of the arrays to it, and returns their addresses.
std::vector<std::byte*> acquire_shares(const Decomposition& decomposition, std::span<const Access> accesses,
                                       MakeDeviceCopy make);

}  // namespace swell::spaces::detail
