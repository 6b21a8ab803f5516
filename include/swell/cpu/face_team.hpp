#pragma once

#include <memory>
#include <span>

#include "swell/core/grid.hpp"
#include "swell/cpu/team.hpp"
#include "swell/plan/face_plan.hpp"

namespace swell::detail {

/// Some cells of one pass. Places count steps from the first cell of the direction.
struct Box {
  long block;
  int sweep;
  Direction direction;
  Span steps;  ///< Of angles.
  Sizes begin, end;
  /// The face on each axis of the cell at `begin`, and the bytes to that of the next cell along each axis.
  std::array<std::byte*, SWELL_MAX_RANK> faces;
  std::array<Sizes, SWELL_MAX_RANK> strides;
};

/// Shares a sweep in the face form among a team, and owns its faces. Each worker takes a block of groups for itself.
/// When none is left, it joins the pipelines of those that are still running.
class FaceTeam {
 public:
  using Run = void (*)(const void* context, const Box& box);

  FaceTeam(const FaceShape& shape, std::span<const Direction> directions, const Cpu& cpu);
  ~FaceTeam();

  [[nodiscard]] const FacePlan& plan() const;
  /// The most threads that may call work(). Fewer also finish.
  [[nodiscard]] int size() const;
  void work(Run run, const void* context) noexcept;
  /// After the team has stopped: throws what a box threw.
  void finish() const;

 private:
  struct State;
  std::unique_ptr<State> state_;
};

}  // namespace swell::detail
