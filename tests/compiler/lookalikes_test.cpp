// Nests that differ in one detail from those that Swell takes. However it runs them, the answer must be the serial one.
#include "nests.hpp"

namespace swell::test {
namespace {

const char* const kDefinitions = R"(
#include <algorithm>
#include <functional>
#include <vector>
#define ROWS for (int i = 1; i < m; i++)
#define COLUMNS for (int j = 1; j < n; j++)
#define CELL AT(u, 0, 0) += AT(u, -1, 0) * 3 + AT(u, 0, -1)
static unsigned* const w = u_data + 100000;
static void helper(std::vector<unsigned>& p, std::vector<unsigned>& q, std::vector<unsigned>& z, int m, int
n) {
#pragma acc wavefront(2)
ROWS { COLUMNS CELL + p[j] + z[j] * 5; p.swap(q); } }
template <class X, int K> struct S { template <bool B> static void f(X* p, int m, int n) {
#pragma acc wavefront(2)
ROWS COLUMNS { if constexpr (B) AT(p, 0, 0) = AT(p, -1, 0) / 2 + AT(p, 0, -1) / K; else AT(p, 0, 0) = AT(p,
-1, 1) / 3 + AT(p, 0, -1) / K; } } };
template <class X> struct S<X*, 2> { static void g(X* p, int m, int n) {
#pragma acc wavefront(2)
ROWS COLUMNS AT(p, 0, 0) += AT(p, 0, -1) / 2 + AT(p, -1, 0) / 4; } };
template <class... A> void pack(int m, int n, A... k) {
#pragma acc wavefront(2)
ROWS COLUMNS CELL + (k + ...); }
template <class A> void onepack(int m, int n, A k) {
#pragma acc wavefront(2)
ROWS { auto z = k + 1; const auto& y = w[i]; COLUMNS CELL + z + y; } }
)";

const std::vector<Nest> lookalikes = {
    {"bound_changed_in_epilogue", "", R"(int e = n;
      #pragma acc wavefront(2)
      ROWS { for (int j = 1; j < e; j++) CELL; e--; } keep(e);)"},
    {"bound_changed_in_cell", "", R"(
      #pragma acc wavefront(2)
      ROWS { int e = n; for (int j = 1; j < e; j++) { CELL; if (AT(u, 0, 0) % 50 == 0) e--; } })"},
    {"outer_bound_changed", "", R"(int e = m;
      #pragma acc wavefront(2)
      for (int i = 1; i < e; i++) { COLUMNS CELL; e--; } keep(e);)"},
    {"index_after_loop", "", R"(int j = 0;
      #pragma acc wavefront(2)
      ROWS { for (j = 1; j < n; j++) CELL; w[i] = j; })"},
    {"index_before_loop", "", R"(int j = 0;
      #pragma acc wavefront(2)
      ROWS { w[i] = j; for (j = 1; j < n - i % 3; j++) CELL; })"},
    {"restored_after_each_row", "", R"(short t = 5; unsigned k = 9;
      #pragma acc wavefront(2)
      ROWS { const short saved = t; k += 1; const unsigned first = k; COLUMNS { t = t / 2 + j; k = k * 3 + t; CELL + k; } t = saved; k = first - 1; })"},
    {"initialiser_reads_scratch", "", R"(unsigned t = 5, first; int i;
      #pragma acc wavefront(2)
      for (i = 1, first = t; i < m; i++) { w[i] = first; COLUMNS { t = j; CELL + t + first; } })"},
    {"private_set_for_a_row", "", R"(unsigned t[40];
      #pragma acc wavefront(2) private(t)
      ROWS { for (int k = 0; k < 40; k++) t[k] = i + k; COLUMNS CELL + t[j % 40]; })"},
    {"object_that_points_into_itself", "", R"(struct Own { unsigned v; unsigned* p; Own() : v(1), p(&v) {} };
      #pragma acc wavefront(2)
      GRID { Own own; own.v = j; CELL + *own.p; })"},
    {"member_from_another", "", R"(struct Pair { int x; int y = x + 1; };
      #pragma acc wavefront(2)
      GRID { const Pair pair{j}; CELL + pair.y; })"},
    {"static_in_prologue", "", R"(
      #pragma acc wavefront(2)
      ROWS { static const int k[2] = {1, 2}; COLUMNS CELL* k[j & 1]; })"},
    {"ref_to_scalar", "", R"(unsigned s = 0;
      #pragma acc wavefront(2)
      ROWS { unsigned& r = s; r = i; COLUMNS { r += AT(u, 0, 0); CELL + r; } } keep(s);)"},
    {"ptr_to_rowvar", "", R"(
      #pragma acc wavefront(2)
      ROWS { unsigned s = i; unsigned* p = &s; COLUMNS { *p += AT(u, 0, 0); CELL + s; } })"},
    {"addr_in_cell", "", R"(
      #pragma acc wavefront(2)
      ROWS { unsigned s = i; COLUMNS { unsigned* p = &s; *p += AT(u, 0, 0); CELL + s; } w[i] = s; })"},
    {"ref_elem", "", R"(
      #pragma acc wavefront(2)
      ROWS { unsigned& r = w[i]; COLUMNS { r += AT(u, 0, 0); CELL + r; } })"},
    {"shadow", "", R"(unsigned s = 5;
      #pragma acc wavefront(2)
      ROWS { unsigned t = s; { COLUMNS { unsigned s = t + j; CELL + s; } } })"},
    {"shadow2", "", R"(unsigned s = 5;
      #pragma acc wavefront(2)
      ROWS { w[i] = s; unsigned s = i; COLUMNS CELL + s; })"},
    {"struct_carried", "", R"(struct P { unsigned x, y; };
      #pragma acc wavefront(2)
      ROWS { P p{1u, (unsigned)i}; COLUMNS { p.x += AT(u, 0, 0); CELL + p.x + p.y; } })"},
    {"struct_outer_carried", "", R"(struct P { unsigned x; } p{1};
      #pragma acc wavefront(2)
      ROWS { p.x = i; COLUMNS { p.x += AT(u, 0, 0); CELL + p.x; } } keep(p.x);)"},
    {"two_spellings", "", R"(struct P { unsigned x; } p{1}; P* q = &p;
      #pragma acc wavefront(2)
      ROWS COLUMNS { p.x += CELL; q->x ^= j; } keep(p.x);)"},
    {"standin_in_lambda", "", R"(unsigned* t = w; auto f = [&] { return *t; };
      #pragma acc wavefront(2)
      ROWS COLUMNS { *t += 1; CELL + f(); })"},
    {"standin_read_first", "", R"(unsigned* t = w;
      #pragma acc wavefront(2)
      ROWS COLUMNS { CELL + *t; *t = j; })"},
    {"standin_bound", "", R"(int* e = h; *e = n;
      #pragma acc wavefront(2)
      ROWS for (int j = 1; j < *e; j++) { CELL; if (i == 9 && j == 9) *e = n / 2; })"},
    {"standin_last", "", R"(unsigned* t = w;
      #pragma acc wavefront(2)
      ROWS COLUMNS* t = CELL;)"},
    {"copy_capture_stale", "", R"(unsigned k = 3; auto f = [=](unsigned x) { return x * k; }; k = 7;
      #pragma acc wavefront(2)
      ROWS COLUMNS AT(u, 0, 0) += f(AT(u, 0, -1)) + AT(u, -1, 0) + k;)"},
    {"mutable_lambda", "", R"(auto f = [k = 1u]() mutable { return k++; };
      #pragma acc wavefront(2)
      ROWS COLUMNS CELL + f();)"},
    {"ref_capture_assigned", "", R"(unsigned k = 0; auto f = [&] { return k; };
      #pragma acc wavefront(2)
      ROWS COLUMNS { k = j; CELL + f(); })"},
    {"cell_lambda_assign", "", R"(unsigned s = 0;
      #pragma acc wavefront(2)
      ROWS COLUMNS { auto f = [&] { s += j; }; f(); CELL; } keep(s);)"},
    {"cell_copy_capture", "", R"(
      #pragma acc wavefront(2)
      ROWS COLUMNS { unsigned k = j; auto f = [=] { return k + i; }; k = 0; CELL + f() + k; })"},
    {"std_function", "", R"(std::function<unsigned(int)> f = [](int j) { return j; };
      #pragma acc wavefront(2)
      ROWS COLUMNS CELL + f(j);)"},
    {"swap_alias", "", R"(std::vector<unsigned> p(n + 1, 1), q(n + 1, 2); auto& z = p;
      #pragma acc wavefront(2)
      ROWS { COLUMNS q[j] = q[j - 1] * 3 + p[j] + z[j - 1]; p.swap(q); } keep(p[n / 2]); keep(q[n / 3]);)"},
    {"swap_sizes", "", R"(std::vector<unsigned> p(n + 1, 1), q(n / 2 + 1, 2);
      #pragma acc wavefront(2)
      ROWS { for (size_t j = 1; j < q.size(); j++) q[j] = q[j - 1] * 3 + i; p.swap(q); } keep(p[n / 2]); keep(q[n
      / 3]); keep(p.size());)"},
    {"swap_readonly", "", R"(std::vector<unsigned> p(n + 1, 1), q(n + 1, 2); auto& z = p;
      #pragma acc wavefront(2)
      ROWS { COLUMNS CELL + p[j] + z[j] * 5; p.swap(q); } keep(p[0]);)"},
    {"swap_readonly_param", "",
     R"(std::vector<unsigned> p(n + 1, 1), q(n + 1, 2); helper(p, q, p, m, n); keep(p[0]);)"},
    {"swap_same", "", R"(std::vector<unsigned> p(n + 1, 1); helper(p, p, p, m, n);)"},
    {"epilogue_reads_next", "", R"(
      #pragma acc wavefront(2)
      ROWS { COLUMNS CELL; w[i] = u[(i + 1) * (n + 1) + n / 2]; })"},
    {"prologue_reads_prev_end", "", R"(
      #pragma acc wavefront(2)
      ROWS { unsigned s = u[(i - 1) * (n + 1) + n - 1]; COLUMNS CELL + s; })"},
    {"prologue_chain", "", R"(
      #pragma acc wavefront(2)
      ROWS { w[i] = w[i - 1] * 3 + 1; COLUMNS CELL + w[i]; })"},
    {"epilogue_to_prologue", "", R"(
      #pragma acc wavefront(2)
      ROWS { unsigned s = w[i - 1]; COLUMNS s += CELL; w[i] = s; })"},
    {"epilogue_scalar", "", R"(unsigned s = 1;
      #pragma acc wavefront(2)
      ROWS { COLUMNS CELL; s = u[i * (n + 1) + n - 1]; } keep(s);)"},
    {"epilogue_scalar_used", "", R"(unsigned s = 1;
      #pragma acc wavefront(2)
      ROWS { COLUMNS CELL + s; s = i * i; } keep(s);)"},
    {"cond_prologue", "", R"(unsigned s = 1;
      #pragma acc wavefront(2)
      ROWS { if (i % 3 == 0) s = i; COLUMNS CELL + s; } keep(s);)"},
    {"cond_increment", "", R"(unsigned* p = w;
      #pragma acc wavefront(2)
      ROWS COLUMNS { if (CELL, AT(u, 0, 0) & 1) *p++ = j; } keep(p - w);)"},
    {"continue_skips_inc", "", R"(unsigned* p = w;
      #pragma acc wavefront(2)
      ROWS COLUMNS { CELL; if (j % 3 == 0) continue; *p++ = j; } keep(p - w);)"},
    {"ragged_counter", "", R"(int k = 0;
      #pragma acc wavefront(2)
      ROWS for (int j = 1; j < std::min(i, n); j++) { CELL; w[k++] = j; } keep(k);)"},
    {"float_induction", "", R"(double x = 0;
      #pragma acc wavefront(2)
      ROWS { COLUMNS { CELL; AT(a, 0, 0) = x; } x += 0.1; } keep(x);)"},
    {"float_row_induction", "", R"(
      #pragma acc wavefront(2)
      ROWS { double x = 0.3; COLUMNS { CELL; AT(a, 0, 0) = x; x += 0.1; } })"},
    {"row_best", "", R"(unsigned best = 0; int bi = -1;
      #pragma acc wavefront(2)
      ROWS { unsigned rb = 0; int rj = 0; COLUMNS { CELL; if (AT(u, 0, 0) % 99 > rb) { rb = AT(u, 0, 0) % 99; rj =
      j; } } h[i] = rj; if (rb > best) { best = rb; bi = i; } } keep(best); keep(bi);)"},
    {"best_else", "", R"(int best = 0, bi = -1, c = 0;
      #pragma acc wavefront(2)
      ROWS COLUMNS { int v = (CELL) % 99; if (v > best) { best = v; bi = j; } else c++; } keep(best); keep(bi);
      keep(c);)"},
    {"best_old", "", R"(int best = 0, prev = -1;
      #pragma acc wavefront(2)
      ROWS COLUMNS { int v = (CELL) % 999; if (v > best) { prev = best; best = v; } } keep(best); keep(prev);)"},
    {"best_count", "", R"(int best = 0, c = 0;
      #pragma acc wavefront(2)
      ROWS COLUMNS { int v = (CELL) % 999; if (v > best) { c++; best = v; } } keep(best); keep(c);)"},
    {"best_nan", "", R"(double best = NAN; int bi = -1;
      #pragma acc wavefront(2)
      ROWS COLUMNS { double v = (CELL) % 999; if (v >= best) { best = v; bi = j; } } keep(best != best); keep(bi);)"},
    {"best_neg", "", R"(double best = 0; int bi = -1;
      #pragma acc wavefront(2)
      ROWS COLUMNS { double v = (CELL) % 99; if (v == 7) v = NAN; if (!(v <= best)) { best = v; bi = j; } }
      keep(best != best); keep(bi);)"},
    {"sum_read_in_epilogue", "", R"(double s = 0;
      #pragma acc wavefront(2)
      ROWS { COLUMNS s += (CELL) / 7.0; a[i] = s; } keep(s);)"},
    {"sum_both", "", R"(double s = 0;
      #pragma acc wavefront(2)
      ROWS { s += 0.1; COLUMNS s += (CELL) / 7.0; } keep(s);)"},
    {"float_sum_wide", "", R"(float s = 0;
      #pragma acc wavefront(2)
      ROWS COLUMNS s += (CELL) / 7.0; keep(s);)"},
    {"search_first", "", R"(
      #pragma acc wavefront(2)
      ROWS COLUMNS { int b = 0, at = 0; for (int k = 0; k < j; k++) if (h[i * (n + 1) + k] > b) { b = h[i * (n +
      1) + k]; at = k; } AT(h, 0, 0) = (b + at + AT(h, -1, 0)) % 1000; })"},
    {"search_mem", "", R"(
      #pragma acc wavefront(2)
      ROWS COLUMNS { AT(h, 0, 0) = 0; for (int k = 0; k <= j; k++) AT(h, 0, 0) = std::max(AT(h, 0, 0), (h[i * (n +
      1) + k] + h[(i - 1) * (n + 1) + k] + 1) % 977); })"},
    {"search_div", "", R"(
      #pragma acc wavefront(2)
      ROWS COLUMNS { int b = 0; for (int k = 0; k < j; k++) if (h[k]) b += 1000 / h[k]; AT(u, 0, 0) += b + AT(u,
      -1, 0); })"},
    {"search_rolling", "", R"(
      #pragma acc wavefront(2)
      ROWS COLUMNS { unsigned b = 0; for (int k = 0; k < n; k++) b += u[k]; u[j] = b / 3; })"},
    {"search_carried", "", R"(
      #pragma acc wavefront(2)
      ROWS { unsigned s = 1; COLUMNS { for (int k = 0; k < j; k++) s += u[(i - 1) * (n + 1) + k]; AT(u, 0, 0) = s;
      } })"},
    {"scan_inplace", "", R"(
      #pragma acc wavefront(2)
      ROWS { unsigned s = 1; COLUMNS { s += AT(u, 0, 0); AT(u, 0, 0) = s + AT(u, -1, 0); } })"},
    {"scan_continue", "", R"(
      #pragma acc wavefront(2)
      ROWS { unsigned s = 1; COLUMNS { if (j & 1) continue; s += AT(w, 0, 0); AT(u, 0, 0) = s + AT(u, -1, 0); } })"},
    {"empty_rows", "", R"(int j = -5; unsigned t = 0;
      #pragma acc wavefront(2)
      ROWS { w[i] = i; for (j = i + 20; j < n; j++) t = CELL; h[i] = i; } keep(j); keep(t);)"},
    {"unsigned_band", "", R"(
      #pragma acc wavefront(2)
      for (size_t i = 1; i < (size_t)m; i++) for (size_t j = std::max<size_t>(1, i - 10); j < std::min<size_t>(n,
      i + 10); j++) CELL;)"},
    {"char_index", "", R"(
      #pragma acc wavefront(2)
      for (unsigned char i = 1; i < m; i++) for (signed char j = i / 2 + 1; j < n && j < 120; j++) CELL;)"},
    {"comma_order", "", R"(int k = 0;
      #pragma acc wavefront(2)
      ROWS for (int j = 1; j < n; k = j, j++) CELL; keep(k);)"},
    {"step_two_runtime", "", R"(int s = m > 0 ? 2 : 1; volatile int vs = s; int d = vs;
      #pragma acc wavefront(2)
      for (int i = 2; i < m; i += d) for (int j = 2; j < n; j += d) AT(u, 0, 0) += AT(u, -d, 0) + AT(u, 0, -d) *
      3;)"},
    {"neg_mod", "", R"(
      #pragma acc wavefront(2)
      for (int i = -m; i < m; i++) COLUMNS u[(i % 2 + 1) * 200 + j] = u[((i + 1) % 2 + 1) * 200 + j] * 3 + u[(i %
      2 + 1) * 200 + j - 1];)"},
    {"templates", "",
     R"(S<unsigned, 2>::f<true>(u, m, n); S<unsigned, 3>::f<false>(u, m, n); S<double, -3>::f<true>(a, m, n);
      S<double*, 2>::g(a, m, n); S<unsigned*, 2>::g(w, m, n);)"},
    {"packs", "", R"(pack(m, n, 1u); pack(m, n, 1u, 2u);)"},
    {"autos", "", R"(onepack(m, n, 1u); onepack(m, n, (short)3);)"},
};

TEST(Lookalikes, GiveTheSerialAnswer) {
  expect_serial_answers(hosts()[0], lookalikes, "lookalikes.cpp", "cpu", kDefinitions);
}

}  // namespace
}  // namespace swell::test
