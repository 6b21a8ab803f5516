// A P = L U with exchanges of columns, where U has a unit diagonal. Panels of rows go to the workers in rotation.
#include "programs.hpp"

using namespace swell::spaces;
using swell::Span;

struct FindPivot {
  SWELL_ANYWHERE void operator()(long i, long j, auto a, auto best) const { best.add({fabs(a(i, j)), j}); }
};

// For each of some columns k, in order: with column `pivots[k % kBlock]`.
struct Exchange {
  Span columns;
  long pivots[kBlock];
  SWELL_ANYWHERE void operator()(long i, auto a) const {
    for (long k = columns.begin; k < columns.end; ++k) {
      const double kept = a(i, k);
      a(i, k) = a(i, pivots[k % kBlock]), a(i, pivots[k % kBlock]) = kept;
    }
  }
};

struct Divide {
  SWELL_ANYWHERE void operator()(long k, long j, auto a, auto pivot) const { a(k, j) /= pivot(k, k); }
};

struct Eliminate {
  SWELL_ANYWHERE void operator()(long i, long k, long j, auto a, auto l, auto u) const { a(i, j) -= l(i, k) * u(k, j); }
};

struct SolveRow {
  Span panel;
  SWELL_ANYWHERE void operator()(long i, long k, auto l, auto u) const {
    for (long j = k + 1; j < panel.end; ++j) l(i, j) -= l(i, k) * u(k, j);
  }
};

Outcome block_lu(const swell::Communicator& ranks, long n) {
  const Array<double, 2> a({n, n});
  const Space panels = Task("lu", ranks).space("panels"), tiles = panels.divide("tiles");
  panels.cut(a, block_stride(kBlock), replicated);
  tiles.cut(a, replicated, block_size(kWideBlock));
  const auto eliminate = [&](const Space& space, Span rows, Span terms) {
    const Span columns{terms.end, n};
    return stage<"iKj">(space, Eliminate{}, writes(a, "ij").within(0, rows).within(1, columns),
                        reads(a, "iK").within(0, rows).fixed(1, terms),
                        reads(a, "Kj").fixed(0, terms).within(1, columns));
  };

  run(stage<"ij">(panels, Fill{1}, writes(a, "ij")));
  const Timer timer;
  for (long first = 0; first < n; first += kBlock) {
    const Span panel{first, std::min(first + kBlock, n)}, below{panel.end, n};
    Exchange exchange{};
    const auto exchange_in = [&](Span rows) { return stage<"i">(panels, exchange, writes(a, "i.").within(0, rows)); };
    for (long k = first; k < panel.end; ++k) {
      const Span one{k, k + 1};
      Located pivot;
      run(stage<"ij">(panels, FindPivot{}, reads(a, "ij").within(0, one).within(1, {k, n}), largest(pivot)));
      exchange.columns = one, exchange.pivots[k % kBlock] = pivot.index;
      run(exchange_in(panel),
          stage<"kj">(panels, Divide{}, writes(a, "kj").within(0, one).within(1, {k + 1, n}),
                      reads(a).within(0, one).within(1, one)),
          eliminate(panels, {k + 1, panel.end}, one));
    }
    exchange.columns = panel;
    run(exchange_in({0, first}), exchange_in(below),
        stage<"iK">(panels, SolveRow{panel}, writes(a, "iK").within(0, below).within(1, panel),
                    reads(a).fixed(0, panel).within(1, panel)),
        eliminate(tiles, below, panel));
  }
  return {checksum(panels, a), timer.seconds()};
}
