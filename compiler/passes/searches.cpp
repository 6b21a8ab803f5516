#include "passes/searches.hpp"

#include <algorithm>

#include "passes/guards.hpp"
#include "passes/updates.hpp"

namespace swell::passes {
namespace {

using ir::Fold;
using ir::Op;
using ir::Search;
using ir::Value;

struct Unsuitable {};

void require(bool holds) {
  if (!holds) throw Unsuitable{};
}

class SearchFinder {
 public:
  SearchFinder(const ir::Nest& nest, const Space& space, const Arrays& found, const ir::InnerLoop& loop)
      : nest_(nest), graph_(*nest.graph), found_(found), column_(space.axes.back()), loop_(loop) {}

  Search run() {
    Search search{.loop = loop_,
                  .fold = Fold::kNone,
                  .name = {},
                  .before = nullptr,
                  .after = nullptr,
                  .begin = nullptr,
                  .end = nullptr};
    find_gatherer(search);
    const Updates updates(search.before, search.after, false);
    require(updates.folds.size() == 1 && updates.assigned.empty() && !updates.irregular && !updates.unseen &&
            !updates.reorders);
    search.fold = *updates.folds.begin();
    require(search.before->type.is_number() && search.before->type.bytes > 1 &&
            (search.fold == Fold::kMin || search.fold == Fold::kMax || search.fold == Fold::kSum));
    find_range(search);
    const auto is_leaf = [&](Value part) { return part->invariant || part == search.before || part == loop_.counter; };
    for (const Value part : ir::reachable({search.after, search.address ? search.address : search.after}, is_leaf)) {
      if (is_leaf(part)) continue;
      require(part->op != Op::kOpaque && part->op != Op::kCarried && part->op != Op::kInnerIndex &&
              part->op != Op::kLocal);
      if (part->op == Op::kLoad) avoid_stores(part, search);
    }
    return search;
  }

 private:
  [[nodiscard]] bool mentions(Value value, Value part) const {
    const auto is_leaf = [&](Value other) {
      return other == loop_.counter || (other->op == Op::kOpaque && other->args.size() == 2);
    };
    return std::ranges::count(ir::reachable({value}, is_leaf), part) > 0;
  }

  // The guard within an iteration.
  [[nodiscard]] Value own_guard(const ir::Access& access) const {
    const std::vector<Value> given = conjuncts(loop_.guard);
    Value guard = graph_.truth(true);
    for (const Value part : conjuncts(access.guard)) {
      if (std::ranges::count(given, part) == 0) guard = graph_.both(guard, part);
    }
    return guard;
  }

  // One variable or one element. Any other variable must be scratch, which the last iteration leaves as it should be.
  void find_gatherer(Search& search) {
    for (const ir::InnerLoop::Variable& variable : loop_.variables) {
      if (!mentions(variable.end, variable.head)) continue;
      require(!search.before);
      search.name = variable.name;
      search.before = variable.head;
      search.after = variable.end;
    }
    for (std::size_t k = loop_.first_access; k < loop_.end_access; ++k) {
      const ir::Access& store = nest_.accesses[k];
      if (!store.is_store) continue;
      require(!search.before && k + 1 == loop_.end_access && !mentions(store.address, loop_.counter));
      search.address = store.address;
      for (std::size_t other = loop_.first_access; other < k; ++other) {
        const ir::Access& load = nest_.accesses[other];
        if (load.address != store.address) continue;
        require(!search.before && load.type == store.type && ir::is_true(own_guard(load)));
        search.before = load.value;
      }
      require(search.before != nullptr);
      search.after = graph_.select(own_guard(store), store.value, search.before);
    }
    require(search.before != nullptr);
    for (const ir::InnerLoop::Variable& variable : loop_.variables) {
      for (const ir::InnerLoop::Variable& other : loop_.variables)
        require(other.head == search.before || !mentions(variable.end, other.head));
    }
  }

  Polynomial exact(Value value) {
    Algebra algebra(nest_);
    Polynomial read = algebra.exact(value);
    for (const Value variable : read.variables()) require(variable->op == Op::kIndex || variable == loop_.counter);
    require(
        std::ranges::all_of(algebra.take_assumptions(), [](const Assumption& a) { return a.polynomial.invariant(); }));
    return read;
  }

  // Over the cells of a group.
  [[nodiscard]] std::pair<Polynomial, Polynomial> extremes(const Polynomial& polynomial) const {
    const std::optional<long> factor = polynomial.coefficient(column_.index).as_constant();
    require(factor.has_value());
    const long growth = *factor * column_.step * (Search::kGroup - 1);
    return {polynomial + std::min(growth, 0L), polynomial + std::max(growth, 0L)};
  }

  void find_range(Search& search) {
    const Value test = loop_.condition;
    require((test->op == Op::kLess || test->op == Op::kLessEqual) && test->args[0]->type.is_integer());
    const Polynomial slack = exact(test->args[1]) - exact(test->args[0]) - (test->op == Op::kLess);
    require(slack.coefficient(loop_.counter) == -1);
    search.begin = extremes(exact(loop_.first)).second.value(graph_);
    search.end = extremes(slack.with(loop_.counter, 0)).first.value(graph_);
  }

  static std::vector<Polynomial> all_subscripts(const Reference& reference) {
    std::vector<Polynomial> subscripts = reference.rows;
    subscripts.insert(subscripts.end(), reference.subscripts.begin(), reference.subscripts.end() - 1);
    return subscripts;
  }

  // Narrows the range to one side of the counters at which a cell of the group loads what one stores.
  void avoid(const Reference& load, const Reference& store, Search& search) {
    const auto order = [&](Op op, Value a, Value b) { return graph_.binary(op, a, b); };
    Value low = search.begin, high = search.end, meets = graph_.truth(true);
    const std::vector<Polynomial> loaded = all_subscripts(load), stored = all_subscripts(store);
    for (std::size_t d = 0; d < loaded.size(); ++d) {
      const std::optional<long> factor = loaded[d].coefficient(loop_.counter).as_constant();
      require(factor && std::abs(*factor) <= 1 && only_indices(stored[d]) &&
              only_indices(loaded[d].with(loop_.counter, 0)));
      const auto [least_loaded, greatest_loaded] = extremes(loaded[d].with(loop_.counter, 0));
      const auto [least_stored, greatest_stored] = extremes(stored[d]);
      // They meet where factor * counter lies from here to there.
      const Polynomial here = least_stored - greatest_loaded, there = greatest_stored - least_loaded;
      if (*factor == 0) {
        meets =
            graph_.both(meets, order(Op::kLessEqual, order(Op::kMax, here.value(graph_), (there * -1).value(graph_)),
                                     graph_.constant(ir::kLong, 0)));
      } else {
        low = order(Op::kMax, low, (*factor > 0 ? here : there * -1).value(graph_));
        high = order(Op::kMin, high, ((*factor > 0 ? there : here * -1) + 1).value(graph_));
      }
    }
    meets = graph_.both(meets, order(Op::kLess, low, high));
    const Value keeps_front =
        order(Op::kLess, order(Op::kSubtract, search.end, high), order(Op::kSubtract, low, search.begin));
    search.begin = graph_.select(graph_.both(meets, graph_.opposite(keeps_front)), high, search.begin);
    search.end = graph_.select(graph_.both(meets, keeps_front), low, search.end);
  }

  // Lanes along the row pay only if each load is one element for all of them, or neighbouring elements.
  void avoid_stores(Value loaded, Search& search) {
    for (const Array& array : found_.arrays) {
      for (const Reference& load : array.references) {
        const ir::Access& access = nest_.accesses[load.access];
        if (access.value != loaded || access.is_store) continue;
        const std::optional<long> stride = (load.offset.coefficient(column_.index) * column_.step).as_constant();
        require(access.part == ir::Part::kCell || !array.written);
        require(ir::is_true(own_guard(access)) && !array.gathered && stride &&
                (*stride == 0 || *stride == access.type.bytes));
        require(array.table < 0 || found_.tables[array.table].ring.empty());
        for (const Polynomial& row : load.rows) require(row.coefficient(column_.index).is_zero());
        for (const Reference& store : array.references) {
          if (nest_.accesses[store.access].is_store && nest_.accesses[store.access].part == ir::Part::kCell)
            avoid(load, store, search);
        }
        return;
      }
    }
    throw Unsuitable{};
  }

  const ir::Nest& nest_;
  ir::Graph& graph_;
  const Arrays& found_;
  const Axis& column_;
  const ir::InnerLoop& loop_;
};

}  // namespace

std::vector<Search> find_searches(const ir::Nest& nest, const Space& space, const Arrays& found) {
  std::vector<Search> searches;
  for (const ir::InnerLoop& loop : nest.inner_loops) {
    try {
      if (nest.rank() > 1 && !nest.assertion) searches.push_back(SearchFinder(nest, space, found, loop).run());
    } catch (const Unsuitable&) {  // NOLINT(bugprone-empty-catch): each cell runs the whole loop.
    }
  }
  return searches;
}

}  // namespace swell::passes
