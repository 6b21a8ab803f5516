// The extension under the Python package, which converts and checks the users' values.
#include <pybind11/numpy.h>
#include <pybind11/stl.h>

#include <mutex>
#include <shared_mutex>

#include "align/lanes.hpp"
#include "swell/swell.h"

namespace py = pybind11;
namespace align = swell::align;

namespace {

template <class T>
using Vector = py::array_t<T, py::array::c_style>;

void require_size(const py::array& vector, py::ssize_t size) {
  if (vector.size() != size) throw py::value_error("an array has the wrong size");
}

struct BadPivotError : std::runtime_error {
  using runtime_error::runtime_error;
};

void without_gil(const auto& call) {
  const int status = (py::gil_scoped_release(), call());
  if (status == SWELL_NO_MEMORY) throw std::bad_alloc();
  if (status == SWELL_BAD_PIVOT) throw BadPivotError(swell_error());
  if (status != SWELL_OK) throw py::value_error(swell_error());
}

class Solver {
 public:
  Solver(int kind, const Vector<int>& starts, const Vector<int>& columns, const Vector<double>& values)
      : rows_(starts.size() - 1), entries_(starts.at(rows_)) {
    require_size(columns, entries_), require_size(values, entries_);
    swell_solver* made = nullptr;
    without_gil(
        [&] { return swell_solver_create(&made, kind, rows_, starts.data(), columns.data(), values.data(), 0); });
    solver_.reset(made, swell_solver_destroy);
  }

  void set_values(const Vector<double>& values) {
    require_size(values, entries_);
    without_gil([&] {
      const std::lock_guard guard(lock_);
      return swell_solver_set_values(solver_.get(), values.data());
    });
  }

  void apply(const Vector<double>& b, Vector<double>& x, std::optional<double> omega) {
    require_size(b, rows_), require_size(x, rows_);
    without_gil([&, result = x.mutable_data()] {
      const std::shared_lock guard(lock_);
      return omega ? swell_solver_relax(solver_.get(), b.data(), result, *omega)
                   : swell_solver_apply(solver_.get(), b.data(), result);
    });
  }

 private:
  py::ssize_t rows_, entries_;
  std::shared_ptr<swell_solver> solver_;
  std::shared_mutex lock_;
};

// A tuple keeps its strings alive, and neither it nor they can change while other threads run.
std::vector<std::string_view> letters_of(const py::tuple& sequences) {
  std::vector<std::string_view> all;
  all.reserve(sequences.size());
  for (const py::handle sequence : sequences) {
    const bool is_text = PyUnicode_Check(sequence.ptr());
    if (!is_text && !PyBytes_Check(sequence.ptr())) throw py::type_error("a sequence must be str or bytes");
    if (is_text && !PyUnicode_IS_ASCII(sequence.ptr()))
      throw py::value_error("a sequence has a letter that is not ASCII");
    all.push_back(sequence.cast<std::string_view>());
  }
  return all;
}

std::vector<align::Alignment> align_all(const py::tuple& queries, const py::tuple& targets, bool is_paired,
                                        const align::Options& options) {
  const std::vector<std::string_view> rows = letters_of(queries), columns = letters_of(targets);
  if (is_paired && rows.size() != columns.size()) throw py::value_error("the queries and the targets differ in number");
  const py::gil_scoped_release released;
  std::vector<align::Pair> pairs;
  pairs.reserve(rows.size() * (is_paired ? 1 : columns.size()));
  for (std::size_t k = 0; k < rows.size(); ++k) {
    for (const std::string_view target : std::span(columns).subspan(is_paired ? k : 0, is_paired ? 1 : columns.size()))
      pairs.push_back({rows[k], target});
  }
  // About a second's work at a time, so that Ctrl-C is seen.
  constexpr double kShareCells = 1e11;
  std::vector<align::Alignment> all;
  for (std::span<const align::Pair> rest = pairs; !rest.empty();) {
    std::size_t count = 0;
    for (double cells = 0; count < rest.size() && cells < kShareCells; ++count)
      cells += static_cast<double>(rest[count].query.size()) * static_cast<double>(rest[count].target.size());
    std::ranges::move(align::align_here(rest.first(count), options), std::back_inserter(all));
    rest = rest.subspan(count);
    const py::gil_scoped_acquire held;
    if (PyErr_CheckSignals() != 0) throw py::error_already_set();
  }
  return all;
}

Vector<long> scores(const py::tuple& queries, const py::tuple& targets, bool is_paired, const align::Options& options) {
  const std::vector<align::Alignment> found = align_all(queries, targets, is_paired, options);
  Vector<long> all(std::ssize(found));
  std::ranges::transform(found, all.mutable_data(), &align::Alignment::score);
  return all;
}

py::list trace(const py::tuple& queries, const py::tuple& targets, align::Options options) {
  options.traces = true;
  py::list all;
  for (const align::Alignment& found : align_all(queries, targets, true, options)) {
    std::string cigar;
    for (const align::Run& run : found.cigar) cigar.append(std::to_string(run.length)).push_back(run.operation);
    all.append(
        py::make_tuple(found.score, found.query_begin, found.query_end, found.target_begin, found.target_end, cigar));
  }
  return all;
}

align::Options options_of(int mode, long match, long mismatch, const std::optional<std::string>& matrix, long open,
                          long extend, std::optional<long> band) {
  const std::optional<align::Letters> letters =
      matrix ? align::Letters::named(*matrix) : align::Letters(match, mismatch);
  if (!letters) throw py::value_error("the matrices are blosum45, 50, 62, 80 and 90, and pam30, 70, 120 and 250");
  return {.scoring = {*letters, open, extend}, .mode = static_cast<align::Mode>(mode), .band = band};
}

}  // namespace

PYBIND11_MODULE(_core, module) {
  module.attr("version") = SWELL_VERSION;
  py::register_exception<BadPivotError>(module, "BadPivot", py::module_::import("numpy.linalg").attr("LinAlgError"));
  py::class_<Solver>(module, "Solver")
      .def(py::init<int, const Vector<int>&, const Vector<int>&, const Vector<double>&>())
      .def("set_values", &Solver::set_values)
      .def("apply", &Solver::apply, py::arg("b"), py::arg("x").noconvert(), py::arg("omega"));
  py::class_<align::Options>(module, "Options").def(py::init(&options_of));
  module.def("scores", scores).def("trace", trace);
}
