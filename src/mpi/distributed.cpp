#include "swell/mpi/distributed.hpp"

namespace swell::detail {

Halo::Halo(const Decomposition& decomposition, long depth, int variables, unsigned periodic, long element_bytes)
    : decomposition_(decomposition), depth_(depth), periodic_(periodic) {
  if (depth < 0 || variables < 0) throw std::invalid_argument("swell: a size is negative");
  if (periodic >> decomposition.axes() != 0) throw std::invalid_argument("swell: a periodic axis does not exist");
  Spans box = decomposition.own();
  for (int axis = 0; axis < decomposition.axes(); ++axis) box[axis] = {box[axis].begin - depth, box[axis].end + depth};
  // Variables begin an odd number of cache lines apart, so that the same cell of each falls into another set.
  const long bytes =
      (divide_up(size_product({cell_count(box), element_bytes}), Packing::kLineBytes) | 1) * Packing::kLineBytes;
  buffer_ = Buffer(size_product({bytes, variables}));
  for (int variable = 0; variable < variables; ++variable)
    storage_.push_back({buffer_.data() + variable * bytes, box, element_bytes});
  routes_ = Routes::of_halo(decomposition, depth, depth, periodic);
}

Halo::Halo(const Decomposition& decomposition, long depth, const Storage& whole)
    : decomposition_(decomposition), depth_(depth), periodic_(0), storage_{whole} {
  routes_ = Routes(decomposition, [&](int axis) {
    AxisShares shares;
    for (long place = 0; place < decomposition.ranks()[axis]; ++place) {
      const Span own = shares.owned.emplace_back(decomposition.cells_at(axis, place));
      shares.wanted.push_back({own.begin - depth, own.end + depth});
    }
    return shares;
  });
}

void Halo::step(Exchange strategy, const std::function<void(int, const Spans&)>& work) const {
  const Spans own = decomposition_.own();
  Spans interior = own;
  std::vector<Spans> rim;
  for (int axis = 0; axis < decomposition_.axes() && strategy == Exchange::kOverlapped; ++axis) {
    const bool wraps = periodic_ >> axis & 1;
    Span& kept = interior[axis];
    if (wraps || own[axis].begin > 0) kept.begin = std::min(kept.begin + depth_, kept.end);
    if (wraps || own[axis].end < decomposition_.extent()[axis]) kept.end = std::max(kept.end - depth_, kept.begin);
    for (const Span side : {Span{own[axis].begin, kept.begin}, Span{kept.end, own[axis].end}})
      rim.emplace_back(interior)[axis] = side;
  }
  const auto work_on = [&](int variable, const Spans& box) {
    if (cell_count(box) > 0) work(variable, box);
  };
  if (strategy == Exchange::kAggregated) exchange();
  for (int variable = 0; variable < variables(); ++variable) {
    const std::span one(&storage_[variable], 1);
    Transfer transfer = strategy == Exchange::kAggregated ? Transfer() : routes_.start(one, one);
    if (strategy != Exchange::kOverlapped) transfer.finish();
    work_on(variable, interior);
    transfer.finish();
    for (const Spans& box : rim) work_on(variable, box);
  }
}

}  // namespace swell::detail
