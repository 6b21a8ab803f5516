#include "passes/checks.hpp"

#include <algorithm>
#include <numeric>
#include <set>

#include "passes/guards.hpp"

namespace swell::passes {
namespace {

using ir::Op;
using ir::Value;

class Checker {
 public:
  Checker(const ir::Nest& nest, const Space& space, Polyhedra& polyhedra)
      : nest_(nest), space_(space), polyhedra_(polyhedra), graph_(*nest.graph) {}

  void run(const Arrays& found, ir::Schedule& schedule) {
    const std::vector<Array>& arrays = found.arrays;
    std::vector<Extent> extents;
    extents.reserve(arrays.size());
    for (const Array& array : arrays) extents.push_back(extent_of(array));
    for (const Table& table : found.tables)
      schedule.tables.push_back(table.array < 0 ? ir::RowTable{.dimensions = {}, .ring = table.ring}
                                                : rows_in(arrays[table.array], extents[table.array], table.member));
    schedule.least_counts = found.least_counts;
    std::set<std::size_t> in_regions;
    for (std::size_t k = 0; k < arrays.size(); ++k) {
      if (!arrays[k].written || extents[k].untouched) continue;
      if (extents[k].subscripts.empty()) throw ir::Refusal{ir::Reason::kUnknownAddress, first_access(arrays[k]).site};
      schedule.checks.push_back(
          {ir::Check::kWithinRows, one_to_one(arrays[k], extents[k].subscripts), name_of(arrays[k]), {}});
      if (arrays[k].table >= 0) in_regions.insert(k);
      for (std::size_t other = 0; other < arrays.size(); ++other) {
        if (other == k || (other < k && arrays[other].written) || extents[other].untouched ||
            cannot_overlap(arrays[k], arrays[other], extents[other]))
          continue;
        if (arrays[k].table >= 0 || arrays[other].table >= 0) {
          in_regions.insert({k, other});
          continue;
        }
        const Bounds x = bytes_of(arrays[k], extents[k]), y = bytes_of(arrays[other], extents[other]);
        const Value apart =
            graph_.either(graph_.binary(Op::kLess, x.greatest, y.least), graph_.binary(Op::kLess, y.greatest, x.least));
        schedule.checks.push_back({ir::Check::kApart, apart, name_of(arrays[k]), name_of(arrays[other])});
      }
    }
    for (const std::size_t k : in_regions)
      schedule.regions.push_back({arrays[k].table, bytes_of(arrays[k], extents[k]), arrays[k].written});
    for (std::size_t k = 0; k < arrays.size() && nest_.directive.is_async; ++k) {
      if (!extents[k].untouched && !object_of(arrays[k]).constant)
        schedule.footprints.push_back(footprint_of(arrays[k], extents[k]));
    }
    for (std::size_t k = 0; k < arrays.size(); ++k) {
      if (const auto record = record_of(arrays[k], extents[k])) schedule.records.push_back(*record);
      if (const Value bytes = size_of(arrays[k], extents[k]))
        schedule.bytes = schedule.bytes ? add(schedule.bytes, bytes) : bytes;
      if (nest_.program && !extents[k].untouched) add_transfers(found, arrays[k], extents[k], schedule);
    }
  }

 private:
  struct Extent {
    std::vector<Bounds> subscripts;  // Empty if one is unbounded.
    bool untouched = false;
  };

  [[nodiscard]] const ir::Access& first_access(const Array& array) const {
    return nest_.accesses[array.references[0].access];
  }
  [[nodiscard]] std::string name_of(const Array& array) const { return first_access(array).site.text; }

  [[nodiscard]] ir::Object object_of(const Array& array) const {
    const auto found = array.root ? nest_.objects.find(array.root) : nest_.objects.end();
    return found == nest_.objects.end() ? ir::Object{} : found->second;
  }

  Value add(Value a, Value b) { return graph_.binary(Op::kAdd, a, b); }
  Value start_of(const Array& array) { return array.root ? graph_.convert(ir::kLong, array.root) : number(0); }
  Value number(long integer) { return graph_.constant(ir::kLong, integer); }

  Value size_of(const Array& array, const Extent& extent) {
    if (array.gathered || array.table >= 0 || extent.subscripts.empty()) return nullptr;
    Value size = number(1);
    for (const Bounds& bounds : extent.subscripts)
      size = graph_.binary(Op::kMultiply, size,
                           add(graph_.binary(Op::kSubtract, bounds.greatest, bounds.least), number(1)));
    return size;
  }

  Extent extent_of(const Array& array) {
    if (array.gathered) {
      const Reference& reference = array.references[0];
      const auto has_bounds = [](Value variable) { return variable->op == Op::kIndex || is_narrow(variable); };
      if (!std::ranges::all_of(reference.offset.variables(), has_bounds)) return {};
      const Bounds bytes = space_.bounds(reference.offset, graph_);
      return {{{bytes.least, add(bytes.greatest, number(first_access(array).type.bytes - 1))}}};
    }
    Extent extent{{}, true};
    for (std::size_t d = 0; d < array.strides.size(); ++d) {
      const std::optional<Bounds> bounds = subscript_bounds(array, d);
      if (!bounds) return {};
      if (!bounds->least) break;
      extent.subscripts.push_back(*bounds);
      extent.untouched = false;
    }
    return extent;
  }

  // Null bounds if no cell touches the array.
  std::optional<Bounds> subscript_bounds(const Array& array, std::size_t d) {
    Bounds all{nullptr, nullptr};
    const auto include = [&](Bounds more) {
      all = all.least ? Bounds{graph_.binary(Op::kMin, all.least, more.least),
                               graph_.binary(Op::kMax, all.greatest, more.greatest)}
                      : more;
    };
    // The usual neighbours differ only in their constants, so those are compared here and not at run time.
    struct Family {
      Polynomial subscript;
      long least, greatest;
    };
    std::vector<Family> families;
    for (const Reference& reference : array.references) {
      if (polyhedra_.is_restricted(reference)) {
        if (polyhedra_.touched(reference).is_empty()) continue;
        const std::optional<Bounds> bounds = polyhedra_.bounds(reference, static_cast<int>(d));
        if (!bounds) return std::nullopt;
        include(*bounds);
        continue;
      }
      const long first = reference.subscripts[d].constant_term();
      const long last = first + (d + 1 == array.strides.size() ? nest_.accesses[reference.access].type.bytes - 1 : 0);
      const Polynomial subscript = reference.subscripts[d] - first;
      auto family = std::ranges::find(families, subscript, &Family::subscript);
      if (family == families.end()) family = families.insert(family, {subscript, first, last});
      *family = {subscript, std::min(family->least, first), std::max(family->greatest, last)};
    }
    for (const Family& family : families) {
      include({space_.bounds(family.subscript + family.least, graph_).least,
               space_.bounds(family.subscript + family.greatest, graph_).greatest});
    }
    return all;
  }

  // Each stride must clear all that the smaller strides span. Which are smaller is known only at run time.
  Value one_to_one(const Array& array, const std::vector<Bounds>& subscripts) {
    std::vector<Value> strides, spans;
    for (std::size_t d = 0; d < subscripts.size(); ++d) {
      const Value stride = array.strides[d].value(graph_);
      strides.push_back(graph_.binary(Op::kMax, stride, graph_.unary(Op::kNegate, stride)));
      spans.push_back(graph_.binary(Op::kSubtract, subscripts[d].greatest, subscripts[d].least));
    }
    Value holds = graph_.truth(true);
    for (std::size_t d = 0; d + 1 < strides.size(); ++d) {
      Value spanned = spans.back();
      for (std::size_t other = 0; other + 1 < strides.size(); ++other) {
        if (other == d) continue;
        const Value smaller = graph_.binary(Op::kLessEqual, strides[other], strides[d]);
        spanned =
            add(spanned, graph_.select(smaller, graph_.binary(Op::kMultiply, strides[other], spans[other]), number(0)));
      }
      holds = graph_.both(holds, graph_.either(graph_.binary(Op::kLess, spanned, strides[d]),
                                               graph_.binary(Op::kEqual, spans[d], number(0))));
    }
    return holds;
  }

  // The addresses of the first and the last byte.
  Bounds bytes_of(const Array& array, const Extent& extent) {
    const Value root = start_of(array);
    if (const long bytes = object_of(array).bytes; array.gathered && bytes > 0)
      return {root, add(root, number(bytes - 1))};
    const Value base = add(root, array.base.value(graph_));
    Bounds bytes{base, base};
    for (std::size_t d = 0; d < extent.subscripts.size(); ++d) {
      const Value stride = array.strides[d].value(graph_);
      const Value a = graph_.binary(Op::kMultiply, extent.subscripts[d].least, stride),
                  b = graph_.binary(Op::kMultiply, extent.subscripts[d].greatest, stride);
      const bool ascends = ir::is_constant(stride);
      bytes = {add(bytes.least, ascends ? a : graph_.binary(Op::kMin, a, b)),
               add(bytes.greatest, ascends ? b : graph_.binary(Op::kMax, a, b))};
    }
    return bytes;
  }

  [[nodiscard]] bool is_bounded(const Array& array, const Extent& extent) const {
    return !extent.subscripts.empty() || (array.gathered && object_of(array).bytes > 0);
  }

  ir::Footprint footprint_of(const Array& array, Extent extent) {
    const Bounds bytes = is_bounded(array, extent) ? bytes_of(array, extent) : Bounds{number(0), number(1L << 60)};
    const Axis& axis = space_.axes[0];
    for (std::size_t d = 0; d + 1 < extent.subscripts.size() && nest_.rank() > 1; ++d) {
      // A subscript that moves with axis 0 alone, and alike in all references.
      const Polynomial& leader = array.references[0].subscripts[d];
      const auto keeps_pace = [&](const Reference& reference) {
        return (reference.subscripts[d] - leader).as_constant().has_value();
      };
      if (leader.variables() != std::vector{axis.index} || !std::ranges::all_of(array.references, keeps_pace)) continue;
      const auto [least, greatest] = std::ranges::minmax(
          array.references, {}, [&](const Reference& reference) { return reference.subscripts[d].constant_term(); });
      extent.subscripts[d] = {least.subscripts[d].with(axis.index, axis.first).value(graph_),
                              greatest.subscripts[d].with(axis.index, axis.first).value(graph_)};
      return {bytes, bytes_of(array, extent),
              (leader.coefficient(axis.index) * array.strides[d] * axis.step).value(graph_), array.written};
    }
    return {bytes, bytes, number(0), array.written};
  }

  // The pointer, as the program holds or loads it, that an invariant address comes from; null if that is not known.
  Value source_of(Value address) {
    const Value root = ir::root_of(address);
    if (root->op != Op::kSelect)
      return root->op == Op::kSymbol || root->op == Op::kFetch || ir::is_constant(root) ? root : nullptr;
    const Value one = source_of(root->args[1]), other = source_of(root->args[2]);
    return one && other ? graph_.select(root->args[0], one, other) : nullptr;
  }

  void add_transfers(const Arrays& found, const Array& array, const Extent& extent, ir::Schedule& schedule) {
    const auto is_variable = [&](const Reference& reference) { return nest_.accesses[reference.access].is_variable; };
    if (std::ranges::all_of(array.references, is_variable)) return;
    if (!is_bounded(array, extent)) {
      schedule.unbounded = first_access(array).site;
      return;
    }
    const Bounds bytes = bytes_of(array, extent);
    const auto add_from = [&](Value root, Value start) {
      const Value source = source_of(root);
      if (!source) schedule.unbounded = first_access(array).site;
      if (source)
        add_transfer(array,
                     {first_access(array).site,
                      graph_.convert(ir::kLong, source),
                      -1,
                      {add(start, bytes.least), add(start, bytes.greatest)}},
                     schedule);
    };
    if (array.table < 0) return add_from(array.root, number(0));
    const Table& table = found.tables[array.table];
    if (table.ring.empty()) add_transfer(array, {first_access(array).site, number(0), array.table, bytes}, schedule);
    for (std::size_t k = 0; k < table.ring.size(); ++k) add_from(table.roots[k], table.ring[k]);
  }

  void add_transfer(const Array& array, const ir::Transfer& made, ir::Schedule& schedule) {
    auto transfer = std::ranges::find_if(schedule.transfers, [&](const ir::Transfer& other) {
      return other.root == made.root && other.table == made.table;
    });
    if (transfer == schedule.transfers.end()) {
      transfer = schedule.transfers.insert(transfer, made);
    } else {
      transfer->bytes = {graph_.binary(Op::kMin, transfer->bytes.least, made.bytes.least),
                         graph_.binary(Op::kMax, transfer->bytes.greatest, made.bytes.greatest)};
    }
    for (const Reference& reference : array.references) {
      const ir::Access& access = nest_.accesses[reference.access];
      if (access.is_store)
        transfer->stored_bytes = std::gcd(transfer->stored_bytes, access.type.is_number() ? access.type.bytes : 1);
    }
  }

  std::optional<ir::Record> record_of(const Array& array, Extent extent) {
    const Reference& leader = array.references[0];
    const auto runs_through_lines = [&](Value variable) {
      const std::optional<long> step = leader.offset.coefficient(variable).as_constant();
      return variable->op == Op::kInnerIndex && step && std::abs(*step) <= 64;
    };
    if (!array.root || array.gathered || extent.subscripts.size() < array.strides.size() ||
        std::ranges::none_of(leader.offset.variables(), runs_through_lines))
      return std::nullopt;
    std::vector<Value> strides;
    for (const Axis& axis : space_.axes) {
      if (leader.offset.coefficient(axis.index).is_zero()) return std::nullopt;
      strides.push_back((leader.offset.coefficient(axis.index) * axis.step).value(graph_));
    }
    for (std::size_t d = 0; d < extent.subscripts.size(); ++d) {
      const std::vector<Value> variables = leader.subscripts[d].variables();
      if (std::ranges::count(variables, Op::kIndex, &ir::Node::op) == 0) continue;
      const Value first = space_.in_iterations(leader.subscripts[d]).invariant_part().value(graph_);
      extent.subscripts[d] = {first, first};
    }
    const Bounds bytes = bytes_of(array, extent);
    return ir::Record{{bytes.least, strides}, graph_.binary(Op::kSubtract, bytes.greatest, bytes.least)};
  }

  [[nodiscard]] bool differ_in_type(const Array& a, const Array& b) const {
    return std::ranges::all_of(a.references, [&](const Reference& x) {
      return std::ranges::all_of(b.references, [&](const Reference& y) {
        const int first = nest_.accesses[x.access].alias_class, second = nest_.accesses[y.access].alias_class;
        return first != 0 && second != 0 && first != second;
      });
    });
  }

  bool cannot_overlap(const Array& written, const Array& other, const Extent& other_extent) {
    const ir::Object a = object_of(written), b = object_of(other);
    const bool distinct = written.root != other.root || written.table != other.table;
    const auto is_redirected = [&](const Reference& reference) {
      return nest_.accesses[reference.access].is_redirected;
    };
    if (std::ranges::all_of(other.references, is_redirected)) return true;
    if (b.constant || (distinct && a.bytes > 0 && b.bytes > 0)) return true;
    // The language's word is taken only where the reach is unknown, or known only from the index's type.
    if (!other.gathered && !other_extent.subscripts.empty()) return false;
    if (distinct && ((a.restricted && b.restricted) || differ_in_type(written, other))) return true;
    if (other_extent.subscripts.empty() && (!other.gathered || b.bytes == 0))
      throw ir::Refusal{ir::Reason::kUnknownExtent, first_access(other).site, name_of(written)};
    return false;
  }

  ir::RowTable rows_in(const Array& pointers, const Extent& extent, long member) {
    if (extent.subscripts.empty()) throw ir::Refusal{ir::Reason::kUnknownAddress, first_access(pointers).site};
    // All between two entries that the nest reads is there. But it may never look at the corners of a box, or at the
    // bounds of a loop that is sometimes empty.
    const bool has_corners = pointers.table >= 0 || pointers.strides.size() > 2;
    ir::RowTable table{pointers.table,
                       add(start_of(pointers), (pointers.base + member).value(graph_)),
                       {},
                       has_corners || space_.row,
                       {}};
    const auto is_inner = [](Value variable) { return variable->op == Op::kInnerIndex; };
    for (const Reference& reference : pointers.references) {
      std::vector<Value> guards;
      for (const Reference& other : pointers.references) {
        if (other.offset == reference.offset && other.rows == reference.rows)
          guards.push_back(nest_.accesses[other.access].guard);
      }
      table.is_guarded =
          table.is_guarded || !exhaustive(guards) || std::ranges::any_of(reference.offset.variables(), is_inner);
    }
    for (std::size_t d = 0; d + 1 < pointers.strides.size(); ++d)
      table.dimensions.push_back({pointers.strides[d].value(graph_), extent.subscripts[d]});
    return table;
  }

  const ir::Nest& nest_;
  const Space& space_;
  Polyhedra& polyhedra_;
  ir::Graph& graph_;
};

}  // namespace

void check_memory(const ir::Nest& nest, const Space& space, const Arrays& found, Polyhedra& polyhedra,
                  ir::Schedule& schedule) {
  Checker(nest, space, polyhedra).run(found, schedule);
}

std::vector<ir::Check> contest_checks(const ir::Nest& nest, const std::vector<ir::Role>& roles) {
  ir::Graph& graph = *nest.graph;
  std::vector<ir::Check> checks;
  for (std::size_t k = 0; k < roles.size(); ++k) {
    if (!roles[k].takes_ties) continue;
    const bool is_maximum = roles[k].fold == ir::Fold::kMax;
    const Value best = nest.scalars[k].passages[0].entry, worst = graph.limit(best->type, !is_maximum);
    checks.push_back({ir::Check::kAboveLimit,
                      graph.binary(Op::kLess, is_maximum ? worst : best, is_maximum ? best : worst),
                      nest.scalars[k].site.text,
                      {}});
  }
  return checks;
}

std::vector<ir::Check> exponent_checks(const ir::Nest& nest) {
  ir::Graph& graph = *nest.graph;
  std::vector<ir::Check> checks;
  for (const auto& [exponent, site] : nest.exponents) {
    Value special = graph.truth(false);
    for (const double number : {2.0, -1.0, 0.5})
      special = graph.either(special, graph.binary(Op::kEqual, exponent, graph.real(exponent->type, number)));
    const Value known = graph.nonzero(graph.call({ir::Type::kSigned, 4}, "__builtin_constant_p", {exponent}));
    checks.push_back({ir::Check::kExponent, graph.opposite(graph.both(known, special)), site.text, {}});
  }
  return checks;
}

}  // namespace swell::passes
