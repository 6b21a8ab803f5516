// Times a lower triangular solve: the plain loop, Swell, and MKL's inspector-executor if it was found. The matrices are
// three grids, and those of linear elements on the Gmsh meshes that the arguments name, as numbered and in RCM order.
#include <fmt/core.h>

#include <boost/graph/adjacency_list.hpp>
#include <boost/graph/cuthill_mckee_ordering.hpp>
#include <cmath>
#include <numeric>

#include "common/linear.hpp"
#include "common/stopwatch.hpp"
#include "io/gmsh.hpp"

#ifdef SWELL_HAS_MKL
#include <mkl_spblas.h>
#endif

namespace {

using swell::app::Matrix;
using Lists = std::vector<std::vector<int>>;

// The lower triangle of a diagonally dominant matrix.
void add_row(Matrix& matrix, std::span<const int> neighbours) {
  const auto row = static_cast<int>(matrix.starts.size()) - 1;
  for (const int column : neighbours) {
    if (column < row) matrix.columns.push_back(column), matrix.values.push_back(-1 + 0.01 * ((row + column) % 17));
  }
  matrix.columns.push_back(row), matrix.values.push_back(static_cast<double>(neighbours.size()) + 0.5);
  matrix.starts.push_back(static_cast<int>(matrix.columns.size()));
}

// Neighbours differ on at most `axes` axes.
Matrix grid(int nz, int side, int axes) {
  Matrix matrix;
  std::vector<int> row;
  for (int k = 0; k < nz * side * side; ++k, add_row(matrix, row)) {
    row.clear();
    for (int way = 0; way < 27; ++way) {
      const int dz = way / 9 - 1, dy = way / 3 % 3 - 1, dx = way % 3 - 1, z = k / side / side + dz,
                y = k / side % side + dy, x = k % side + dx;
      if (dz * dz + dy * dy + dx * dx <= axes && std::min({x, y, z}) >= 0 && std::max(x, y) < side && z < nz)
        row.push_back((z * side + y) * side + x);
    }
  }
  return matrix;
}

Matrix of_lists(Lists lists) {
  Matrix matrix;
  for (std::vector<int>& row : lists) {
    std::ranges::sort(row);
    add_row(matrix, {row.begin(), std::ranges::unique(row).begin()});
  }
  return matrix;
}

// With so many unknowns at each node.
Matrix finite_elements(const swell::io::GmshMesh& mesh, std::span<const int> places, int unknowns) {
  Lists lists(mesh.nodes.size() * unknowns);
  for (const auto& nodes : mesh.tetrahedra) {
    for (int a = 0; a < 4 * unknowns; ++a) {
      for (int b = 0; b < 4 * unknowns; ++b)
        lists[places[nodes[a % 4]] * unknowns + a / 4].push_back(places[nodes[b % 4]] * unknowns + b / 4);
    }
  }
  return of_lists(std::move(lists));
}

std::vector<int> rcm_places(const Matrix& matrix) {
  const swell::Pattern pattern = matrix.csr().pattern;
  boost::adjacency_list<boost::vecS, boost::vecS, boost::undirectedS> graph(pattern.rows());
  for (int row = 0; row < pattern.rows(); ++row) {
    for (const int column : pattern.row(row).first(pattern.row(row).size() - 1)) add_edge(row, column, graph);
  }
  std::vector<int> order(pattern.rows()), places(order.size());
  cuthill_mckee_ordering(graph, order.rbegin());
  for (int k = 0; k < pattern.rows(); ++k) places[order[k]] = k;
  return places;
}

[[gnu::noinline]] void plain_loop(int rows, const int* starts, const int* columns, const double* values,
                                  const double* b, double* x) {
  for (int i = 0; i < rows; ++i) {
    double sum = b[i];
    for (int k = starts[i]; k < starts[i + 1] - 1; ++k) sum -= values[k] * x[columns[k]];
    x[i] = sum / values[starts[i + 1] - 1];
  }
}

struct Contender {
  std::function<void(double*)> solve;
  double analysis = NAN, seconds = NAN;
};

Contender with_mkl([[maybe_unused]] Matrix& matrix, [[maybe_unused]] const double* b) {
#ifdef SWELL_HAS_MKL
  const auto rows = static_cast<int>(matrix.starts.size()) - 1;
  const matrix_descr lower{SPARSE_MATRIX_TYPE_TRIANGULAR, SPARSE_FILL_MODE_LOWER, SPARSE_DIAG_NON_UNIT};
  const swell::app::Stopwatch stopwatch;
  sparse_matrix_t made = nullptr;
  mkl_sparse_d_create_csr(&made, SPARSE_INDEX_BASE_ZERO, rows, rows, &matrix.starts[0], &matrix.starts[1],
                          matrix.columns.data(), matrix.values.data());
  mkl_sparse_set_sv_hint(made, SPARSE_OPERATION_NON_TRANSPOSE, lower, 1000);
  mkl_sparse_optimize(made);
  const std::shared_ptr<sparse_matrix> handle(made, mkl_sparse_destroy);
  return {[=](double* x) { mkl_sparse_d_trsv(SPARSE_OPERATION_NON_TRANSPOSE, 1, handle.get(), lower, b, x); },
          stopwatch.seconds()};
#else
  return {};
#endif
}

// Returns the speed-up over MKL.
double compare(const std::string& name, Matrix matrix) {
  const int rows = matrix.csr().pattern.rows();
  const swell::app::Vector b(rows), x(rows), expected(rows);
  swell::app::assign(b, [](long k) { return 1 + static_cast<double>(k % 7); });
  Contender serial{[&](double* out) {
    plain_loop(rows, matrix.starts.data(), matrix.columns.data(), matrix.values.data(), b.data(), out);
  }},
      own, mkl;
  swell::RowSweep sweep;
  for (int round = 0; round < 3; ++round) {
    const swell::app::Stopwatch stopwatch;
    sweep = swell::RowSweep(matrix.csr(), swell::Rows::kLower);
    own = {[&](double* out) { sweep(b, {out, b.size()}); }, std::fmin(own.analysis, stopwatch.seconds())};
    const double before = mkl.analysis;
    mkl = with_mkl(matrix, b.data());
    mkl.analysis = std::fmin(mkl.analysis, before);
  }
  serial.solve(expected.data());
  for (int round = 0; round < 5; ++round) {
    for (Contender* one : {&serial, &own, &mkl}) {
      if (!one->solve) continue;
      std::ranges::fill(x, 0.0);
      for (int repeat = 0; repeat < 5; ++repeat) {
        const swell::app::Stopwatch stopwatch;
        one->solve(x.data());
        one->seconds = std::fmin(one->seconds, stopwatch.seconds());
      }
      const auto agrees = [&](double a, double c) { return std::abs(a - c) <= (one == &mkl ? 1e-12 * c : 0); };
      if (!std::ranges::equal(x, expected, agrees)) throw std::runtime_error("a wrong answer on " + name);
    }
  }
  fmt::print("{:<22}{:>9}{:>8.2f}{:>8.2f}{:>8.2f}{:>9.2f}{:>9.2f}{:>10.0f}{:>8.0f}\n", name, rows, 1e3 * serial.seconds,
             1e3 * mkl.seconds, 1e3 * own.seconds, serial.seconds / own.seconds, mkl.seconds / own.seconds,
             1e3 * mkl.analysis, 1e3 * own.analysis);
  return mkl.seconds / own.seconds;
}

}  // namespace

int main(int argc, char** argv) {
  fmt::print("{:<22}{:>9}{:>8}{:>8}{:>8}{:>9}{:>9}{:>18}\n", "ms", "rows", "serial", "MKL", "Swell", "/serial", "/MKL",
             "analysis: MKL, own");
  std::vector<double> gains = {compare("7-point 160^3", grid(160, 160, 1)),
                               compare("27-point 104^3", grid(104, 104, 3)),
                               compare("5-point 2000^2", grid(1, 2000, 1))};
  for (int k = 1; k < argc; ++k) {
    const swell::io::GmshMesh mesh = swell::io::read_gmsh(argv[k]);
    std::vector<int> natural(mesh.nodes.size());
    std::iota(natural.begin(), natural.end(), 0);
    const std::vector<int> rcm = rcm_places(finite_elements(mesh, natural, 1));
    for (const int unknowns : {1, 3}) {
      gains.push_back(
          compare(fmt::format("mesh {} x {}, natural", k, unknowns), finite_elements(mesh, natural, unknowns)));
      gains.push_back(compare(fmt::format("mesh {} x {}, RCM", k, unknowns), finite_elements(mesh, rcm, unknowns)));
    }
  }
  double product = 1;
  for (const double gain : gains) product *= gain;
  fmt::print("Geometric mean over MKL: {:.2f}\n", std::pow(product, 1 / static_cast<double>(gains.size())));

  Matrix chain;
  for (int row = 0; row < 2'000'000; ++row) add_row(chain, row == 0 ? std::span<const int>() : std::array{row - 1});
  compare("chain", std::move(chain));
  compare("7-point 20^3", grid(20, 20, 1));
  compare("5-point 300^2", grid(1, 300, 1));
}
