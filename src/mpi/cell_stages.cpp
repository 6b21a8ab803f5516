// A rank may run its box in one go only if all dependences cross the split axes the same way. Where some do not, the
// outer axes that carry them are taken one iteration at a time, with an exchange after each. Within such a step, slabs
// of another axis follow each other down the ranks.
#include <cmath>
#include <cstdio>

#include "cpu/choices.hpp"
#include "mpi/failure.hpp"
#include "swell/mpi/stages.hpp"

namespace swell::detail {
namespace {

// The iterations of an axis whose indices lie in a span.
Span iterations_in(const Axis& axis, Span indices) {
  const auto before = [&](long index) { return Axis{axis.first, index, axis.step}.count(); };
  const Span all = axis.step > 0 ? Span{before(indices.begin), before(indices.end)}
                                 : Span{before(indices.end - 1), before(indices.begin - 1)};
  return overlap(all, {0, axis.count()});
}

class CellPipeline {
 public:
  CellPipeline(const Decomposition& decomposition, const Axes& space, std::span<const Distance> distances,
               std::span<const Tracked> arrays, const Kba& kba)
      : decomposition_(decomposition), space_(space), distances_(distances), arrays_(arrays) {
    for (int axis = 0; axis < SWELL_MAX_RANK; ++axis)
      own_[axis] = iterations_in(space[axis], decomposition.own()[axis]);
    const auto is_split = [&](int axis) { return decomposition.ranks()[axis] > 1; };
    for (int axis = 1; axis < decomposition.axes(); ++axis) {
      while (is_split(axis) && has_distance(axis, -1)) ++stepped_axes_;
    }
    long hops = 0;
    for (int axis = stepped_axes_; axis < decomposition.axes(); ++axis) {
      is_coupled_[axis] = is_split(axis) && has_distance(axis, 1);
      hops += is_coupled_[axis] ? decomposition.ranks()[axis] - 1 : 0;
    }
    for (int axis = decomposition.axes() - 1; axis >= stepped_axes_ && hops > 0; --axis) {
      if (!has_distance(axis, -1) && !is_split(axis)) slab_axis_ = axis;
    }
    if (slab_axis_ >= 0) slabs_ = std::min(kba.slabs > 0 ? kba.slabs : best_slabs(hops), space[slab_axis_].count());
    if (cpu::settings().verbose && decomposition.communicator().rank() == 0) {
      std::fprintf(stderr, "swell: ranks: %s; %d outer axes step by step, in %ld slab(s)\n",
                   to_string(decomposition.ranks(), decomposition.axes()).c_str(), stepped_axes_, slabs_);
    }
  }

  void run(const std::function<void(const Axes&)>& work) {
    for (const Tracked& array : arrays_) {
      if (array.reach != Sizes{}) array.halo->routes().copy(array.storage, array.storage);
    }
    Sizes steps{1, 1, 1, 1};
    for (int axis = 0; axis < stepped_axes_; ++axis) steps[axis] = space_[axis].count();
    for (long step = 0; step < product_of(steps); ++step) {
      const Sizes at = place_of(step, steps);
      Spans cells{};
      for (int axis = 0; axis < SWELL_MAX_RANK; ++axis)
        cells[axis] = axis < stepped_axes_ ? Span{at[axis], at[axis] + 1} : Span{0, space_[axis].count()};
      run_step(cells, work);
      if (stepped_axes_ > 0) start(cells, {}), finish();
    }
  }

 private:
  // Whether a distance within one step has this sign on an axis.
  [[nodiscard]] bool has_distance(int axis, int sign) const {
    return std::ranges::any_of(distances_, [&](const Distance& distance) {
      return distance[axis] * sign > 0 &&
             std::all_of(distance.begin(), distance.begin() + stepped_axes_, [](int part) { return part == 0; });
    });
  }

  // More slabs fill the pipeline sooner, but each costs a message and the ramps of its lanes.
  [[nodiscard]] long best_slabs(long hops) const {
    constexpr double kSlabCells = 20'000;
    constexpr long kLeastThickness = 64;
    double cells = 1;
    for (int axis = stepped_axes_; axis < SWELL_MAX_RANK; ++axis)
      cells *= static_cast<double>(divide_up(space_[axis].count(), decomposition_.ranks()[axis]));
    const long thickness = slab_axis_ + 2 >= decomposition_.axes() ? kLeastThickness : 1;
    return between(std::sqrt(cells * static_cast<double>(hops) / kSlabCells), 1,
                   space_[slab_axis_].count() / thickness);
  }

  // Whether the other rank lies downwind for 1, or upwind for -1.
  [[nodiscard]] bool lies(const Sizes& way, int side) const {
    for (int axis = 0; axis < SWELL_MAX_RANK; ++axis) {
      if (way[axis] != 0 && (!is_coupled_[axis] || way[axis] * space_[axis].step * side < 0)) return false;
    }
    return true;
  }

  void start(const Spans& cells, const Routes::Filter& filter) {
    Spans indices{};
    for (int axis = 0; axis < SWELL_MAX_RANK; ++axis) {
      const long a = space_[axis][cells[axis].begin], b = space_[axis][cells[axis].end - 1];
      indices[axis] = {std::min(a, b), std::max(a, b) + 1};
    }
    for (const Tracked& array : arrays_) {
      const std::span one(&array.storage, 1);
      if (array.is_written && array.reach != Sizes{})
        transfers_.push_back(array.halo->routes().start(one, one, indices, filter));
    }
  }

  void finish(std::size_t first = 0) {
    for (std::size_t k = first; k < transfers_.size(); ++k) transfers_[k].finish();
    transfers_.resize(first);
  }

  void run_step(const Spans& all, const std::function<void(const Axes&)>& work) {
    for (long slab = 0; slab < slabs_; ++slab) {
      Spans cells = all;
      if (slab_axis_ >= 0) cells[slab_axis_] = part_of(all[slab_axis_], slab, slabs_);
      const std::size_t sends = transfers_.size();
      start(cells, [&](const Sizes& way, bool is_sent) { return !is_sent && lies(way, -1); });
      finish(sends);
      if (const Spans own = overlap(cells, own_); cell_count(own) > 0) {
        Axes part = space_;
        for (int axis = 0; axis < SWELL_MAX_RANK; ++axis)
          part[axis].first = space_[axis][own[axis].begin], part[axis].end = space_[axis][own[axis].end];
        const trace::Scope event("stage", "stage", {"row", own[0].begin}, {"column", own[1].begin});
        work(part);
      }
      start(cells, [&](const Sizes& way, bool is_sent) { return is_sent && lies(way, 1); });
    }
    finish();
  }

  const Decomposition& decomposition_;
  const Axes& space_;
  std::span<const Distance> distances_;
  std::span<const Tracked> arrays_;
  Spans own_{};  ///< In iterations, as are all `cells` here.
  int stepped_axes_ = 0, slab_axis_ = -1;
  std::array<bool, SWELL_MAX_RANK> is_coupled_{};
  long slabs_ = 1;
  std::vector<Transfer> transfers_;
};

void require_halos(const Decomposition& decomposition, const Axes& space, std::span<const Tracked> arrays) {
  for (const Tracked& array : arrays) {
    if (array.halo->decomposition() != decomposition)
      throw std::invalid_argument("swell: an array has another partition than the executor");
    for (int axis = 0; axis < decomposition.axes(); ++axis) {
      const long needed = array.reach[axis] * std::abs(space[axis].step);
      if (needed <= array.halo->depth()) continue;
      throw std::out_of_range(std::string("swell: the body reaches ")
                                  .append(std::to_string(needed))
                                  .append(" cells away, and the halo is ")
                                  .append(std::to_string(array.halo->depth())));
    }
  }
}

}  // namespace

void run_parts(const Decomposition& decomposition, const Axes& space, std::span<const Distance> distances,
               std::span<const Tracked> arrays, const Kba& kba, const std::function<void(const Axes&)>& run) {
  require_halos(decomposition, space, arrays);
  for (int axis = 0; axis < decomposition.axes(); ++axis) {
    if (iterations_in(space[axis], decomposition.whole()[axis]).size() < space[axis].count())
      throw std::out_of_range("swell: the space reaches outside the partition");
  }
  const trace::Scope event("ranks", "across ranks");
  mpi::Failure failure;
  CellPipeline(decomposition, space, distances, arrays, kba).run([&](const Axes& part) {
    failure.attempt([&] { run(part); });
  });
  failure.share(decomposition.communicator());
}

}  // namespace swell::detail
