#include "passes/latency.hpp"

#include <algorithm>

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

}  // namespace

long recurrence_latency(const ir::Nest& nest, const std::vector<std::pair<int, int>>& recurrences) {
  long longest = 0;
  for (const auto& [store, load] : recurrences) {
    const ir::Access& stored = nest.accesses[store];
    // A value that is stored only sometimes comes back through memory, not in a register.
    std::map<ir::Value, long> ready = {{nest.accesses[load].value, ir::is_true(stored.guard) ? 0 : 8}};
    for (const ir::Value value : ir::reachable({stored.value})) {
      for (const ir::Value arg : value->args) {
        if (ready.contains(arg)) ready[value] = std::max(ready[value], ready[arg] + cycles_of(value));
      }
    }
    longest = std::max({longest, ready[stored.value], 1L});
  }
  return longest;
}

}  // namespace swell::passes
