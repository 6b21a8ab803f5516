#include "passes/latency.hpp"

#include <algorithm>

#include "passes/guards.hpp"

namespace swell::passes {
namespace {

// Typical of x86-64 processors since 2017.
long cycles_of(ir::Value value) {
  using ir::Op;
  const bool on_reals =
      value->type.kind == ir::Type::kReal || (!value->args.empty() && value->args[0]->type.kind == ir::Type::kReal);
  switch (value->op) {
    case Op::kOpaque: return 24;
    case Op::kSqrt: return 18;
    case Op::kDivide:
    case Op::kRemainder: return on_reals || ir::may_trap(value) ? 14 : 4;
    case Op::kLoad: return 5;
    case Op::kMultiply: return 3;
    case Op::kConvert: return on_reals ? 4 : 0;
    case Op::kMinNumber:
    case Op::kMaxNumber: return 8;
    default: return on_reals ? 3 : 1;
  }
}

long cycles_between(ir::Value from, ir::Value to, long delay) {
  std::map<ir::Value, long> ready = {{from, delay}};
  for (const ir::Value value : ir::reachable({to})) {
    for (const ir::Value arg : value->args) {
      if (ready.contains(arg)) ready[value] = std::max(ready[value], ready[arg] + cycles_of(value));
    }
  }
  return std::max(ready[to], 1L);
}

}  // namespace

long recurrence_latency(const ir::Nest& nest, const std::vector<ir::Role>& roles,
                        const std::vector<std::pair<int, int>>& recurrences) {
  long longest = 0;
  for (const auto& [store, load] : recurrences) {
    std::vector<ir::Value> guards;
    for (const ir::Access& access : nest.accesses) {
      if (access.is_store && access.address == nest.accesses[store].address) guards.push_back(access.guard);
    }
    // A value that is stored only sometimes comes back through memory, not in a register.
    longest = std::max(
        longest, cycles_between(nest.accesses[load].value, nest.accesses[store].value, exhaustive(guards) ? 0 : 8));
  }
  for (std::size_t k = 0; k < roles.size(); ++k) {
    const ir::Passage& cell = nest.scalars[k].in_cell();
    if (roles[k].recurs) longest = std::max(longest, cycles_between(cell.head, cell.end, 0));
  }
  return longest;
}

}  // namespace swell::passes
