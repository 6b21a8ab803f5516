#include <algorithm>
#include <variant>

#include "c/status.hpp"
#include "swell/sparse/preconditioner.hpp"

using swell::c::require;
using swell::c::status_of;

struct swell_solver {
  int kind, base;
  std::vector<int> starts, columns;
  std::variant<swell::RowSweep, swell::Preconditioner> method{};

  [[nodiscard]] std::size_t rows() const { return starts.size() - 1; }
  [[nodiscard]] swell::Csr matrix(const double* values) const {
    require(values || columns.empty(), "a pointer is null");
    return {{starts, columns}, {values, columns.size()}};
  }
};

namespace {

// An index below the base stays below 0, where the check of the pattern finds it.
std::vector<int> from_zero(const int* indices, long count, int base) {
  require(indices || count == 0, "a pointer is null");
  std::vector<int> moved(count);
  std::transform(indices, indices + count, moved.begin(), [base](int index) { return std::max(index, -1) - base; });
  return moved;
}

void require_vectors(const swell_solver* solver, const double* b, const double* x) {
  require(solver && ((b && x) || solver->rows() == 0), "a pointer is null");
}

}  // namespace

int swell_solver_create(swell_solver** made, int kind, int rows, const int* starts, const int* columns,
                        const double* values, int base) {
  const auto create = [&] {
    using namespace swell;
    require(made, "a pointer is null");
    *made = nullptr;
    require(kind >= SWELL_LOWER && kind <= SWELL_ILU0, "there is no such kind of solver");
    require(rows >= 0 && (base == 0 || base == 1), "the rows are fewer than 0, or the base is neither 0 nor 1");
    auto solver = std::make_unique<swell_solver>(swell_solver{kind, base, from_zero(starts, rows + 1L, base), {}});
    require(solver->starts[0] == 0 && std::ranges::is_sorted(solver->starts),
            "the rows' starts must ascend from the base");
    solver->columns = from_zero(columns, solver->starts.back(), base);
    constexpr Rows kRows[] = {Rows::kLower, Rows::kUpper, Rows::kForward, Rows::kBackward};
    constexpr Factors kFactors[] = {Factors::kGaussSeidel, Factors::kCholesky, Factors::kLu};
    if (kind < SWELL_SGS) {
      solver->method.emplace<RowSweep>(solver->matrix(values), kRows[kind]);
    } else {
      solver->method.emplace<Preconditioner>(solver->matrix(values), kFactors[kind - SWELL_SGS]);
    }
    *made = solver.release();
  };
  return status_of(create, base);
}

int swell_solver_set_values(swell_solver* solver, const double* values) {
  const auto set = [&] {
    require(solver, "a pointer is null");
    std::visit([&](auto& method) { method.set_values(solver->matrix(values)); }, solver->method);
  };
  return status_of(set, solver ? solver->base : 0);
}

int swell_solver_apply(const swell_solver* solver, const double* b, double* x) {
  return status_of([&] {
    require_vectors(solver, b, x);
    std::visit([&](const auto& method) { method({b, solver->rows()}, {x, solver->rows()}); }, solver->method);
  });
}

int swell_solver_relax(const swell_solver* solver, const double* b, double* x, double omega) {
  return status_of([&] {
    require_vectors(solver, b, x);
    require(solver->kind == SWELL_FORWARD || solver->kind == SWELL_BACKWARD, "only a Gauss-Seidel pass can relax");
    std::get<swell::RowSweep>(solver->method).relax({b, solver->rows()}, {x, solver->rows()}, omega);
  });
}

void swell_solver_destroy(swell_solver* solver) { delete solver; }
