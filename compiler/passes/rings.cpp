#include "passes/rings.hpp"

#include <algorithm>

#include "ir/substitute.hpp"
#include "swell/abi.h"

namespace swell::passes {
namespace {

using ir::Op;
using ir::Value;

// The P of `x % P` or `x & (P - 1)`; otherwise 0.
long period_of(Value value) {
  if (value->invariant || (value->op != Op::kAnd && value->op != Op::kRemainder) || !value->type.is_integer()) return 0;
  const long operand = ir::is_constant(value->args[1]) ? value->args[1]->integer : 0;
  if (value->op == Op::kAnd) return operand == 1 || operand == 3 ? operand + 1 : 0;
  return operand >= 2 && operand <= SWELL_MAX_REACH ? operand : 0;
}

// The address with each pointer that it loads from an invariant place read where the nest begins.
Value with_fetches(ir::Graph& graph, Value address) {
  const Value root = ir::root_of(address);
  if (root->op != Op::kLoad) return address;
  const Value source = with_fetches(graph, root->args[0]);
  return source->invariant ? ir::substitute(graph, address, {{root, graph.fetch(root->type, source)}}) : address;
}

}  // namespace

std::optional<Rings::Phases> Rings::phases_of(Value address) {
  ir::Graph& graph = *nest_.graph;
  std::vector<Value> residues = ir::reachable({address}, period_of);
  std::erase_if(residues, [](Value part) { return period_of(part) == 0; });
  if (residues.empty()) return std::nullopt;
  const long period = period_of(residues[0]);
  Algebra trial(nest_);
  Phases phases;
  std::vector<long> shifts;
  for (const Value residue : residues) {
    const Polynomial turn = trial.congruent(residue->args[0]);
    phases.clock = turn - shifts.emplace_back(turn.constant_term());
    if (period_of(residue) != period || !(phases.clock - trial.congruent(residues[0]->args[0])).as_constant())
      return std::nullopt;
  }
  const std::vector<Value> indices = phases.clock.variables();
  if (indices.size() != 1 || indices[0]->op != Op::kIndex || indices[0] == space_.axes.back().index ||
      std::abs(phases.clock.coefficient(indices[0]).as_constant().value_or(0) *
               space_.axes[indices[0]->integer].step) != 1)
    return std::nullopt;

  std::vector<Value> addresses;
  for (long phase = 0; phase < period; ++phase) {
    ir::Replacements values;
    for (std::size_t k = 0; k < residues.size(); ++k)
      values[residues[k]] = graph.constant(residues[k]->type, ((phase + shifts[k]) % period + period) % period);
    const Value fixed = addresses.emplace_back(with_fetches(graph, ir::substitute(graph, address, values)));
    const Polynomial offset = trial.offset(fixed);
    if (!ir::root_of(fixed)->invariant || !(offset - trial.offset(addresses[0])).invariant() ||
        !offset.coefficient(indices[0]).is_zero())
      return std::nullopt;
  }
  for (const Value fixed : addresses) {
    phases.roots.push_back(ir::root_of(fixed));
    phases.offsets.push_back(algebra_.offset(fixed));
  }
  // C's remainder of a negative number is negative, and 3 does not divide the size of a type.
  for (std::size_t k = 0; k < residues.size(); ++k) {
    if (residues[k]->op == Op::kRemainder && (residues[k]->type.kind == ir::Type::kSigned || period == 3)) {
      algebra_.assume(phases.clock + shifts[k], residues[k]->type);
      algebra_.assume(phases.clock + shifts[k], {ir::Type::kUnsigned, 8});
    }
  }
  return phases;
}

std::optional<RingPlace> Rings::place_of(Value address) {
  const std::optional<Phases> own = phases_of(address);
  if (!own) return std::nullopt;
  known_.push_back(*own);
  const long period = std::ssize(own->roots);
  for (const Phases& first : known_) {
    for (long turn = 0; turn < period && first.clock == own->clock && std::ssize(first.roots) == period; ++turn) {
      const Polynomial shift = own->offsets[0] - first.offsets[turn];
      bool matches = true;
      for (long phase = 0; phase < period; ++phase) {
        const long other = (phase + turn) % period;
        matches =
            matches && own->roots[phase] == first.roots[other] && own->offsets[phase] - first.offsets[other] == shift;
      }
      if (!matches) continue;
      RingPlace place{{}, own->clock + turn, first.offsets[0] + shift};
      ir::Graph& graph = *nest_.graph;
      for (long phase = 0; phase < period; ++phase) {
        place.ring.push_back(graph.binary(Op::kAdd, graph.convert(ir::kLong, first.roots[phase]),
                                          (first.offsets[phase] - first.offsets[0]).value(graph)));
      }
      return place;
    }
  }
  return std::nullopt;
}

}  // namespace swell::passes
