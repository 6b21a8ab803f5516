#include "passes/arrays.hpp"

#include <algorithm>

namespace swell::passes {
namespace {

using ir::Op;
using ir::Value;

bool is_counter(Value variable) { return variable->op == Op::kIndex || variable->op == Op::kInnerIndex; }

long floor_divide(long a, long b) { return a / b - (a % b < 0); }

Polynomial positive(const Polynomial& stride) { return stride.terms().begin()->second < 0 ? stride * -1 : stride; }

std::optional<long> constant_ratio(const Polynomial& multiple, const Polynomial& stride) {
  const Polynomial ratio = multiple.divided_by(stride);
  return ratio * stride == multiple ? ratio.as_constant() : std::nullopt;
}

// The counters' coefficients, largest first. 2n is no stride beside n, but 8000 is one beside 8.
std::vector<Polynomial> strides_of(const std::vector<Reference>& references) {
  std::vector<Polynomial> strides = {1};
  std::map<Value, std::vector<Polynomial>, ir::ById> by_counter;
  for (const Reference& reference : references) {
    for (const Value counter : reference.offset.variables()) {
      by_counter[counter].push_back(strides.emplace_back(positive(reference.offset.coefficient(counter))));
    }
  }
  const std::vector<Polynomial> all = strides;
  std::erase_if(strides, [&](const Polynomial& stride) {
    const auto divides = [&](const Polynomial& other) { return other != stride && constant_ratio(stride, other); };
    if (!stride.as_constant()) return std::ranges::any_of(all, divides);
    return std::ranges::any_of(by_counter, [&](const auto& entry) {
      const std::vector<Polynomial>& own = entry.second;
      constexpr long kLargestFactor = 4;
      return std::ranges::count(own, stride) > 0 && std::ranges::any_of(own, [&](const Polynomial& other) {
               return divides(other) && *constant_ratio(stride, other) <= kLargestFactor;
             });
    });
  });
  std::ranges::stable_sort(strides, [](const Polynomial& a, const Polynomial& b) {
    const auto& [x, x_factor] = *a.terms().begin();
    const auto& [y, y_factor] = *b.terms().begin();
    return x != y ? Polynomial::Order()(x, y) : x_factor > y_factor;
  });
  std::vector<Polynomial> distinct;
  for (const Polynomial& stride : strides) {
    if (std::ranges::count(distinct, stride) == 0) distinct.push_back(stride);
  }
  return distinct;
}

// The smallest stride that an index of the nest moves by, if that is a constant; otherwise 1.
long element_stride(const Reference& reference) {
  long least = 0;
  for (const Value counter : reference.offset.variables()) {
    const std::optional<long> stride = positive(reference.offset.coefficient(counter)).as_constant();
    if (counter->op == Op::kIndex && stride && (least == 0 || *stride < least)) least = *stride;
  }
  return std::max(least, 1L);
}

// Empty if a counter's coefficient is not a constant multiple of one stride.
std::optional<std::vector<Polynomial>> subscripts_of(const Array& array, const Polynomial& offset, long element) {
  std::vector<Polynomial> subscripts(array.strides.size());
  for (const Value counter : offset.variables()) {
    const Polynomial factor = offset.coefficient(counter);
    const auto stride =
        std::ranges::find_if(array.strides, [&](const Polynomial& s) { return constant_ratio(factor, s).has_value(); });
    if (stride == array.strides.end()) return std::nullopt;
    subscripts[stride - array.strides.begin()] += Polynomial::of(counter) * *constant_ratio(factor, *stride);
  }
  Polynomial rest = offset.invariant_part() - array.base;
  for (std::size_t d = 0; d < array.strides.size(); ++d) {
    const std::optional<long> fixed = array.strides[d].as_constant();
    const long constant = fixed ? rest.constant_term() : 0;
    Polynomial part = (rest - constant).divided_by(array.strides[d]);
    // A neighbour lies in the nearest row, but a member lies in the element that it follows.
    if (fixed) part += floor_divide(constant + (*fixed > element ? *fixed / 2 : 0), *fixed);
    subscripts[d] += part;
    rest = rest - part * array.strides[d];
  }
  return subscripts;
}

bool mentions_a_bound(const Polynomial& polynomial, const Space& space) {
  for (const auto& [monomial, coefficient] : polynomial.terms()) {
    for (const Value atom : monomial) {
      const auto bounds = [&](const Axis& axis) {
        return !axis.slack.coefficient(atom).is_zero() || !axis.first.coefficient(atom).is_zero();
      };
      if (std::ranges::any_of(space.axes, bounds)) return true;
    }
  }
  return false;
}

// Whether a reference that moves in step with the first lies in another part of the same allocation, such as the
// previous plane of a[t][i][j], rather than some rows away.
bool lies_apart(const Array& array, const Reference& reference, const Space& space) {
  const Reference& first = array.references.front();
  if (!(reference.offset - first.offset).invariant()) return false;
  for (std::size_t d = 0; d < array.strides.size(); ++d) {
    const Polynomial shift = reference.subscripts[d] - first.subscripts[d];
    if (!shift.as_constant() && (d > 0 || mentions_a_bound(shift, space))) return true;
  }
  return false;
}

// Makes an array of the first reference and those that belong with it, and leaves the others in `references`.
Array take_array(const ir::Nest& nest, const Space& space, Value root, std::vector<Reference>& references) {
  Array array{.root = root,
              .base = references.front().offset.invariant_part(),
              .strides = strides_of(references),
              .references = {}};
  const long element = element_stride(references.front()), constant = array.base.constant_term();
  array.base += floor_divide(constant, element) * element - constant;
  std::vector<Reference> others;
  for (Reference& reference : references) {
    const auto subscripts = subscripts_of(array, reference.offset, element);
    if (!subscripts) throw Polynomial::Overflow{};
    reference.subscripts = *subscripts;
    const bool belongs = array.references.empty() || !lies_apart(array, reference, space);
    array.written = array.written || (belongs && nest.accesses[reference.access].is_store);
    (belongs ? array.references : others).push_back(std::move(reference));
  }
  references = std::move(others);
  return array;
}

}  // namespace

Arrays find_arrays(const ir::Nest& nest, const Space& space, Algebra& algebra) {
  Arrays found;
  const auto leave_out = [&](ir::Reason reason, const ir::Access& access) {
    if (!found.left_out) found.left_out = ir::Refusal{reason, access.site};
  };
  std::map<Value, std::vector<Reference>, ir::ById> by_root;
  for (int k = 0; k < std::ssize(nest.accesses); ++k) {
    const ir::Access& access = nest.accesses[k];
    const Value root = ir::root_of(access.address);
    const Polynomial offset = algebra.offset(access.address);
    const bool gathered = !std::ranges::all_of(offset.variables(), is_counter);
    const auto stores_to_root = [&](const ir::Access& other) {
      return other.is_store && ir::root_of(other.address) == root;
    };
    if (!root->invariant || (gathered && std::ranges::any_of(nest.accesses, stores_to_root))) {
      leave_out(ir::Reason::kUnknownAddress, access);
    } else if (access.is_store && !access.is_variable && access.address->invariant) {
      leave_out(ir::Reason::kSameElement, access);
    } else if (gathered || access.is_variable || (!access.is_store && access.value->op == Op::kFetch)) {
      found.arrays.push_back({root, 0, {1}, {{k, offset, {offset}}}, access.is_store, gathered});
    } else {
      by_root[root].push_back({k, offset, {}});
    }
  }
  for (auto& [root, references] : by_root) {
    std::ranges::stable_partition(references,
                                  [&](const Reference& reference) { return nest.accesses[reference.access].is_store; });
    while (!references.empty()) found.arrays.push_back(take_array(nest, space, root, references));
  }
  return found;
}

}  // namespace swell::passes
