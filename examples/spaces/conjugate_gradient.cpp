// Small tasks, composed. Their vectors stay where they are; only the one that the matrix multiplies is passed around.
#include "programs.hpp"

using namespace swell::spaces;
using Vector = Array<double, 1>;

struct SetUp {
  long n;
  SWELL_ANYWHERE void operator()(long i, auto values, auto columns, auto r, auto p, auto norm) const {
    for (long k = 0; k < kRowEntries; ++k) values(i, k) = value_of(i, columns(i, k) = column_of(n, i, k), k);
    p(i) = r(i) = noise(5, i, 0);
    norm.add(r(i) * r(i));
  }
};

struct Multiply {
  SWELL_ANYWHERE void operator()(long i, auto q, auto values, auto columns, auto p) const {
    double total = 0;
    for (long k = 0; k < kRowEntries; ++k) total += values(i, k) * p(columns(i, k));
    q(i) = total;
  }
};

struct Dot {
  SWELL_ANYWHERE void operator()(long i, auto u, auto v, auto total) const { total.add(u(i) * v(i)); }
};

struct Combine {
  SWELL_ANYWHERE void operator()(long i, auto u, auto v, double a, double b) const { u(i) = a * u(i) + b * v(i); }
};

Outcome conjugate_gradient(const swell::Communicator& ranks, long n) {
  const Array<double, 2> values({n, kRowEntries});
  const Array<int, 2> columns({n, kRowEntries});
  const Vector x({n}), r({n}), p({n}), q({n});
  const Space rows = Task("cg", ranks).space("rows");
  rows.cut(values, block_size(kVectorBlock), replicated).cut(columns, block_size(kVectorBlock), replicated);
  for (const Vector& vector : {x, r, p, q}) rows.cut(vector, block_size(kVectorBlock));

  const auto dot = [&](const Vector& u, const Vector& v, double& total) {
    return steps(host([&total] { total = 0; }),
                 stage<"i">(rows, Dot{}, reads(u, "i"), reads(v, "i"), swell::sum(total)));
  };
  const auto combine = [&](const Vector& u, const double& a, const Vector& v, const double& b) {
    return stage<"i">(rows, Combine{}, writes(u, "i"), reads(v, "i"), current(a), current(b));
  };
  const double one = 1;
  double norm = 0, last = 0, curvature = 0, alpha = 0, back = 0, beta = 0, length = 0;
  run(stage<"i">(rows, SetUp{n}, writes(values, "i."), writes(columns, "i."), writes(r, "i"), writes(p, "i"),
                 swell::sum(norm)));
  const Timer timer;
  run(repeat_while([&, enough = 1e-28 * norm] { return norm > enough; },
                   steps(stage<"i">(rows, Multiply{}, writes(q, "i"), reads(values, "i."), reads(columns, "i."),
                                    reads(p).fixed(0, {0, n})),
                         dot(p, q, curvature), host([&] { alpha = norm / curvature, back = -alpha, last = norm; }),
                         combine(x, one, p, alpha), combine(r, one, q, back), dot(r, r, norm),
                         host([&] { beta = norm / last; }), combine(p, beta, r, one))),
      dot(x, x, length));
  return {length, timer.seconds()};
}
