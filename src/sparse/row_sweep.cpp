#include "swell/sparse/row_sweep.hpp"

#include <algorithm>
#include <numeric>
#include <utility>

#include "sparse/slices.hpp"
#include "swell/plan/plan.hpp"

namespace swell {
namespace {

using sparse::kHeader;
using sparse::kWidest;

// Whether a row reads a column.
struct Read {
  int row;
  bool lower, upper;

  Read(Rows rows, int at) : row(at), lower(rows != Rows::kUpper), upper(rows != Rows::kLower) {}
  bool operator()(int column) const { return (lower & (column < row)) | (upper & (column > row)); }
};

[[noreturn]] void refuse_pattern() {
  throw std::invalid_argument("swell: the matrix has another pattern than was analysed");
}

void check_diagonal(const Csr& matrix) {
  if (matrix.values.size() < matrix.pattern.columns.size())
    throw std::invalid_argument("swell: the matrix has too few values");
  for (int row = 0; row < matrix.pattern.rows(); ++row) {
    double diagonal = 0;
    bool exists = false;
    for (int k = matrix.pattern.starts[row]; k < matrix.pattern.starts[row + 1]; ++k) {
      if (matrix.pattern.columns[k] == row) diagonal += matrix.values[k], exists = true;
    }
    if (diagonal == 0) throw BadPivot(row, exists ? "has a zero on the diagonal" : "has no entry on the diagonal");
  }
}

// Calls `visit(rows, width)` for the slices of a task. Long rows hide their own latency, and so gain more from
// less padding than from wider slices.
void for_each_slice(const GraphPlan& plan, std::span<const int> lengths, int task, const auto& visit) {
  for (int front = plan.tasks[task].first_front; front < plan.tasks[task + 1].first_front; ++front) {
    for (int first = plan.fronts[front], count = 0; first < plan.fronts[front + 1]; first += count) {
      const int* const rows = &plan.names[first];
      count = std::min(plan.fronts[front + 1] - first, kWidest);
      const int longest = lengths[rows[0]];
      const auto padding = [&](int width) { return longest - (count < width ? 0 : lengths[rows[width - 1]]); };
      if (count > 4 && (count == 5 || padding(8) > 8 + longest / 8)) count = 4;
      if (count > 2 && count <= 4 && padding(4) > 8 + longest / 8) count = 2;
      visit(std::span(rows, count), count > 4 ? 8 : count > 2 ? 4 : 2);
    }
  }
}

// Writes a task's part of the streams. If the indices are there already, they must not change.
template <bool kHasIndices>
struct Packer {
  Csr matrix;
  Rows reads;
  const int* lengths;
  int* indices;
  double* values;

  void add_row(int row) {
    put(indices++, lengths[row]);
    copy(row, indices, values, 1, lengths[row], lengths[row]);
    indices += lengths[row], values += lengths[row] + 1;
  }

  void add_slice(std::span<const int> rows, int width) {
    const int longest = lengths[rows.front()], common = lengths[rows.back()];
    put(indices++, (longest - common) << sparse::kWidthBits | width), put(indices++, common);
    for (int lane = 0; lane < width; ++lane) {
      const int row = rows[std::min<std::size_t>(lane, rows.size() - 1)];
      put(indices + lane, row);
      copy(row, indices + width + lane, values + lane, width, common, longest);
    }
    indices += (1L + common) * width, values += (1L + longest) * width;
    for (int entry = common, count = static_cast<int>(rows.size()); entry < longest; ++entry, indices += 1 + width) {
      while (lengths[rows[count - 1]] <= entry) --count;
      put(indices, count);
    }
  }

  static void put(int* place, int index) {
    if (kHasIndices && *place != index) refuse_pattern();
    if (!kHasIndices) *place = index;
  }

  void copy(int row, int* index, double* value, long width, int common, int longest) const {
    const Read read(reads, row);
    const int *const columns = matrix.pattern.columns.data(), length = lengths[row];
    double diagonal = 0;
    int entry = 0;
    const auto add = [&](int column, double number) {
      put(index += entry++ >= common, column), *value = number;
      index += width, value += width;
    };
    for (int k = matrix.pattern.starts[row], end = matrix.pattern.starts[row + 1]; k < end; ++k) {
      if (columns[k] == row) diagonal += matrix.values[k];
      if (!read(columns[k])) continue;
      if (kHasIndices && entry == length) refuse_pattern();
      add(columns[k], matrix.values[k]);
    }
    if (entry < length) refuse_pattern();
    for (long left = longest - entry; left > 0; --left) add(row, 0);
    *value = diagonal;
  }
};

}  // namespace

BadPivot::BadPivot(int at, const char* what_is_wrong)
    : invalid_argument(
          std::string("swell: the row with index ").append(std::to_string(at)).append(" ").append(what_is_wrong)),
      row(at),
      cause(what_is_wrong) {}

GraphPlan RowSweep::two_jobs(const Csr& matrix) {
  const auto cycles = 10 * static_cast<double>(matrix.pattern.columns.size());
  return {.workers = cycles < kLeastSharedWork ? 1 : 2,
          .cycles = cycles,
          .names = {},
          .fronts = {0},
          .tasks = {{0, 0, 0}, {1, 0, 0}, {0, 0, 0}},
          .waits = {}};
}

void RowSweep::analyse(const Graph& graph) { plan_ = make_plan(graph, {.workers = cpu_.threads}); }

void RowSweep::measure_rows(const Csr& matrix) {
  constexpr int kLongestRow = 1 << (30 - sparse::kWidthBits);
  check_diagonal(matrix);
  lengths_.reserve(matrix.pattern.rows());
  for (int row = 0; row < matrix.pattern.rows(); ++row) {
    const Read read(rows_, row);
    lengths_.push_back(static_cast<int>(std::ranges::count_if(matrix.pattern.row(row), read)));
    if (lengths_.back() > kLongestRow) throw std::invalid_argument("swell: a row has more than 2^26 entries");
  }
}

void RowSweep::prepare_tasks() {
  unordered_ = {
      .workers = plan_.workers, .cycles = plan_.cycles, .names = {}, .fronts = {0}, .tasks = plan_.tasks, .waits = {}};
  tasks_.resize(std::max<std::size_t>(plan_.tasks.size(), 2));
  std::vector<int> last_of(plan_.workers, -1);
  for (GraphPlan::Task& task : unordered_.tasks) task.first_wait = 0;
  for (int task = 0; task < plan_.task_count(); ++task) {
    if (const int last = std::exchange(last_of[plan_.tasks[task].worker], task); last >= 0) tasks_[last].next = task;
  }
}

// Leaves the task's sizes in the place of its offsets.
void RowSweep::lay_out(int task) {
  constexpr int kLineRows = 8, kRemembered = 1024;
  Task own{.next = tasks_[task].next};
  if (plan_.is_serial()) {
    tasks_[0].indices = tasks_[0].values = std::reduce(lengths_.begin(), lengths_.end(), std::ssize(lengths_));
    return;
  }
  const auto is_longer = [&](int a, int b) { return lengths_[a] > lengths_[b]; };
  for (int front = plan_.tasks[task].first_front; front < plan_.tasks[task + 1].first_front; ++front) {
    const std::span names(&plan_.names[plan_.fronts[front]], plan_.fronts[front + 1] - plan_.fronts[front]);
    if (!std::ranges::is_sorted(names, is_longer)) std::ranges::sort(names, is_longer);
  }
  for_each_slice(plan_, lengths_, task, [&](std::span<const int> rows, int width) {
    const long longest = lengths_[rows.front()];
    own.indices += kHeader + (longest + 1) * width + longest - lengths_[rows.back()];
    own.values += (longest + 1) * width;
    ++own.slices;
  });
  std::array<int, kRemembered> recent;
  recent.fill(-1);
  for (const int row : plan_.names_of(task)) {
    if (std::exchange(recent[row / kLineRows % (kRemembered - 3)], row / kLineRows) != row / kLineRows)
      own.lines.push_back(row / kLineRows * kLineRows);
  }
  tasks_[task] = std::move(own);
}

void RowSweep::allocate() {
  long indices = 0, values = 0;
  for (Task& task : tasks_)
    indices += std::exchange(task.indices, indices), values += std::exchange(task.values, values);
  indices_ = Buffer(size_product({indices, sizeof(int)})), values_ = Buffer(size_product({values, sizeof(double)}));
}

void RowSweep::check_again(const Csr& matrix) const {
  if (matrix.pattern.rows() != std::ssize(plan_.names)) refuse_pattern();
  matrix.pattern.check();
  check_diagonal(matrix);
}

void RowSweep::pack(const Csr& matrix, int task) {
  const auto run = [&](auto packer) {
    if (plan_.is_serial()) return std::ranges::for_each(plan_.names, [&](int row) { packer.add_row(row); }), void();
    for_each_slice(plan_, lengths_, task, [&](std::span<const int> rows, int width) { packer.add_slice(rows, width); });
  };
  int* const indices = reinterpret_cast<int*>(indices_.data()) + tasks_[task].indices;
  double* const values = reinterpret_cast<double*>(values_.data()) + tasks_[task].values;
  has_indices_ ? run(Packer<true>{matrix, rows_, lengths_.data(), indices, values})
               : run(Packer<false>{matrix, rows_, lengths_.data(), indices, values});
}

void RowSweep::check_vectors(std::span<const double> b, std::span<const double> x) const {
  if (!has_values_) throw std::logic_error("swell: the sweep has no values, since set_values failed");
  if (b.size() != plan_.names.size() || x.size() != b.size())
    throw std::invalid_argument("swell: a vector has another size than the matrix");
  if (b.data() != x.data() && std::less()(b.data(), x.data() + x.size()) && std::less()(x.data(), b.data() + b.size()))
    throw std::invalid_argument("swell: the vectors overlap");
}

void RowSweep::run_task(int task, const double* b, double* x, const Variant& variant) const {
  const int* const indices = reinterpret_cast<const int*>(indices_.data());
  const double* const values = reinterpret_cast<const double*>(values_.data()) + tasks_[task].values;
  if (plan_.is_serial()) return sparse::run_rows(plan_.names, indices, values, b, x, variant);
  const Task& own = tasks_[task];
  const std::span<const int> lines = own.next < 0 ? std::span<const int>() : tasks_[own.next].lines;
  sparse::run_slices({indices + own.indices, indices + tasks_[task + 1].indices, values, lines,
                      divide_up(std::ssize(lines), own.slices)},
                     b, x, variant);
}

}  // namespace swell
