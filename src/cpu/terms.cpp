#include "cpu/terms.hpp"

namespace swell::cpu {
namespace {

template <class Real>
void add_row(void* total, const char* terms, Span columns) {
  Real sum = *static_cast<Real*>(total);
  for (long column = columns.begin; column < columns.end; ++column) sum += reinterpret_cast<const Real*>(terms)[column];
  *static_cast<Real*>(total) = sum;
}

}  // namespace

Terms::Terms(const swell_nest& nest, const Plan& plan)
    : nest_(nest), plan_(plan), pitch_(SWELL_TERM_PITCH(nest.extent[nest.rank - 1])) {
  for (int sum = 0; sum < nest.sum_count; ++sum)
    buffers_.push_back(std::make_unique_for_overwrite<char[]>(rows_of(0).size() * pitch_ * nest.sums[sum].size));
}

Span Terms::rows_of(long strip) const {
  Span rows = strip_cells(plan_, strip);
  for (int axis = 1; axis < nest_.rank - 1; ++axis)
    rows = {rows.begin * nest_.extent[axis], rows.end * nest_.extent[axis]};
  return rows;
}

long Terms::origin(int sum, long strip) const {
  return reinterpret_cast<long>(buffers_[sum].get()) - rows_of(strip).begin * pitch_ * nest_.sums[sum].size;
}

void Terms::add(long strip) const {
  const Span rows = rows_of(strip);
  for (int sum = 0; sum < nest_.sum_count; ++sum) {
    const auto [total, size] = nest_.sums[sum];
    for (long row = rows.begin; row < rows.end; ++row) {
      const Span columns =
          nest_.spans ? Span{nest_.spans[2 * row], nest_.spans[2 * row + 1]} : Span{0, nest_.extent[nest_.rank - 1]};
      (size == sizeof(float)
           ? add_row<float>
           : add_row<double>)(total, buffers_[sum].get() + (row - rows.begin) * pitch_ * size, columns);
    }
  }
}

}  // namespace swell::cpu
