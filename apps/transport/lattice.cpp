#include "transport/lattice.hpp"

#include "common/sums.hpp"

namespace swell::transport {

Lattice::Lattice(const Decomposition& decomposition, const Cuts& cuts, const Cuts& users)
    : ranks_(decomposition.communicator()) {
  const int axes = decomposition.axes();
  const std::optional<Sizes>& place = decomposition.place();
  Cells stored{};
  for (int axis = 0; axis < 3; ++axis) {
    const long own = axis < axes && place ? (*place)[axes - 1 - axis] : 0;
    first[axis] = cuts[axis][own], count[axis] = place ? cuts[axis][own + 1] - first[axis] : 0;
    whole[axis] = cuts[axis].back();
    stored[axis] = {first[axis] - 1, first[axis] + count[axis] + 1};
  }
  stored_ = in_sweep_axes(stored, axes);
  stride = {1, count[0] + 2, axes == 2 ? 0 : (count[0] + 2) * (count[1] + 2)};
  size = cell_count(stored_);
  routes_ = Routes(decomposition, [&](int axis) {
    const std::vector<long>&cut = cuts[axes - 1 - axis], &used = users[axes - 1 - axis];
    AxisShares shares;
    for (std::size_t k = 0; k + 1 < cut.size(); ++k) {
      // The outer layer holds the links to it, and belongs to the rank beside it.
      const bool has_nodes = cut[k] < cut[k + 1];
      shares.owned.push_back(has_nodes ? Span{cut[k] - (cut[k] == 0), cut[k + 1] + (cut[k + 1] == cut.back())}
                                       : Span{});
      shares.wanted.push_back(used[k] < used[k + 1] ? Span{cut[k] - 1, cut[k + 1] + 1} : Span{});
    }
    return shares;
  });
}

void Lattice::exchange(std::span<double> values) const {
  if (ranks_.size() > 1) routes_.copy(Storage::of(values.data(), stored_), Storage::of(values.data(), stored_));
}

// No rank has a neighbour along the outermost axis.
void Lattice::clear_layer(std::span<double> values) const {
  for (long z = 0; z < count[2] && ranks_.size() > 1; ++z) {
    for (long y = 0; y < count[1]; ++y) values[at(-1, y, z)] = values[at(count[0], y, z)] = 0;
    for (const long y : {-1L, count[1]}) std::fill_n(&values[at(-1, y, z)], stride[1], 0.0);
  }
}

double Lattice::dot(app::Values a, app::Values b) const {
  const int outer = stride[2] == 0 ? 1 : 2;
  return app::sum_over(ranks_, {stride[outer], count[outer], stride[outer]}, [&](long k) { return a[k] * b[k]; });
}

}  // namespace swell::transport
