/// Triangular solves and relaxation on a sparse matrix.
#pragma once

#include "swell/core/buffer.hpp"
#include "swell/cpu/graph.hpp"

namespace swell {

/// A square matrix in compressed rows, which it does not own. Entries at one place add up.
struct Csr {
  Pattern pattern;
  std::span<const double> values;
};

/// A row that cannot be divided by its diagonal.
class BadPivot : public std::invalid_argument {
 public:
  BadPivot(int at, const char* what_is_wrong);

  int row;  ///< From 0.
  const char* cause;
};

/// The loop
///
///     for each row i:  s = b[i];  for each entry (j, a) off the diagonal:  s -= a * x[j];  x[i] = s / diagonal;
///
/// with the same bits on any number of threads. It keeps its own copy of the entries, in the order in which they run.
/// `b` and `x` may be the same vector, and must otherwise not overlap.
class RowSweep {
 public:
  RowSweep() = default;
  /// Throws BadPivot for a diagonal that is missing or zero. With kLower or kUpper, the other triangle is ignored.
  RowSweep(const Csr& matrix, Rows rows, const Cpu& cpu = {}) : cpu_(cpu), rows_(rows) {
    const Graph graph(matrix.pattern, rows);
    detail::run_tasks(cpu, two_jobs(matrix), [&](int job) { job == 0 ? analyse(graph) : measure_rows(matrix); });
    prepare_tasks();
    for_each_task([&](int task) { lay_out(task); }, false);
    allocate();
    fill(matrix);
  }

  /// Takes new values without a new analysis. Throws std::invalid_argument if the pattern is another; the sweep then
  /// cannot run until a call has succeeded.
  void set_values(const Csr& matrix) {
    has_values_ = false;
    check_again(matrix);
    fill(matrix);
  }

  void operator()(std::span<const double> b, std::span<double> x) const { run(b, x, {}); }
  /// Successive over-relaxation: `x[i] = (1 - omega) * x[i] + omega * (s / diagonal)`.
  void relax(std::span<const double> b, std::span<double> x, double omega) const {
    run(b, x, {.omega = omega, .blends = omega != 1});
  }
  /// With `diagonal * b[i]` in place of `b[i]`.
  void solve_scaled(std::span<const double> b, std::span<double> x) const { run(b, x, {.scales = true}); }

  [[nodiscard]] const GraphPlan& plan() const { return plan_; }

  struct Variant {
    double omega = 1;
    bool blends = false, scales = false;
  };

 private:
  struct Task {
    long indices = 0, values = 0;  ///< Where it begins in each stream.
    int slices = 0;
    int next = -1;             ///< The task that its worker runs next.
    std::vector<int> lines{};  ///< A row in each of its cache lines of a vector.
  };

  [[nodiscard]] static GraphPlan two_jobs(const Csr& matrix);
  void analyse(const Graph& graph);
  void measure_rows(const Csr& matrix);
  void prepare_tasks();
  void lay_out(int task);
  void allocate();
  void check_again(const Csr& matrix) const;
  void pack(const Csr& matrix, int task);
  void check_vectors(std::span<const double> b, std::span<const double> x) const;
  void run_task(int task, const double* b, double* x, const Variant& variant) const;

  void for_each_task(const auto& work, bool in_order) const {
    if (plan_.is_serial()) return work(0);
    detail::run_tasks(cpu_, in_order ? plan_ : unordered_, work);
  }

  void fill(const Csr& matrix) {
    for_each_task([&](int task) { pack(matrix, task); }, false);
    has_indices_ = has_values_ = true;
  }

  void run(std::span<const double> b, std::span<double> x, const Variant& variant) const {
    check_vectors(b, x);
    for_each_task([&](int task) { run_task(task, b.data(), x.data(), variant); }, true);
  }

  Cpu cpu_;
  Rows rows_ = Rows::kLower;
  GraphPlan plan_, unordered_;  ///< The second has the same tasks, without their waits.
  std::vector<int> lengths_;    ///< Of the rows.
  std::vector<Task> tasks_{2};  ///< Then the ends.
  Buffer indices_, values_;
  bool has_indices_ = false, has_values_ = true;
};

}  // namespace swell
