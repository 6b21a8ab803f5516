// The edit distance of two strings, with the library's cell form.
#include <cstdio>
#include <string>
#include <swell/swell.hpp>
#include <vector>

int edit_distance(const std::string& a, const std::string& b) {
  const long m = std::ssize(a), n = std::ssize(b);
  std::vector<int> cells((m + 1) * (n + 1));
  const swell::View<int, 2> table(cells.data(), {m + 1, n + 1});
  for (int i = 0; i <= m; ++i) table(i, 0) = i;
  for (int j = 0; j <= n; ++j) table(0, j) = j;

  const auto cell = [](auto d, auto x, auto y) {
    const auto replace = d(-1, -1) + swell::select(x(-1) == y(-1), 0, 1);
    d.set(swell::min(replace, swell::min(d(-1, 0), d(0, -1)) + 1));
  };
  swell::sweep(swell::Space{swell::Axis{1, m + 1}, swell::Axis{1, n + 1}}, cell, table, swell::along<0>(a.data(), m),
               swell::along<1>(b.data(), n));
  return table(m, n);
}

int main() {
  std::string a, b;
  for (int k = 0; k < 500; ++k) {
    a += "kitten ";
    b += "sitting ";
  }
  std::printf("distance %d\n", edit_distance(a, b));
}
