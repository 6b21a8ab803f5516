#include "io/matrix_market.hpp"

#include <fmt/compile.h>
#include <fmt/format.h>

#include <algorithm>
#include <boost/algorithm/string/predicate.hpp>
#include <climits>

#include "io/text.hpp"
#include "swell/io/error.hpp"

namespace swell::io {
namespace {

using Entry = MarketMatrix::Entry;

long choice_of(Scanner& line, const char* what, std::initializer_list<std::string_view> words) {
  const std::string_view word = line.word();
  const auto* const found =
      std::ranges::find_if(words, [&](std::string_view one) { return boost::iequals(word, one); });
  if (found == words.end())
    line.fail(fmt::format("the header's {} is {}, and must be one of {}", what, shown(word), fmt::join(words, ", ")));
  return found - words.begin();
}

class MarketReader {
 public:
  explicit MarketReader(const std::string& path) : text_(path), scanner_(text_, text_.bytes()) {}

  MarketMatrix read() {
    read_header();
    const std::vector<std::string_view> parts = split(scanner_.rest());
    matrix_.runs.resize(parts.size());
    std::vector<std::exception_ptr> failures(parts.size());
    std::size_t first_failure = parts.size();
#pragma omp parallel for schedule(dynamic) reduction(min : first_failure) if (parts.size() > 1)
    for (std::size_t k = 0; k < parts.size(); ++k) {
      try {
        if (k < first_failure)
          for_each_entry(parts[k], [&](const Entry& entry, const Scanner&) { matrix_.runs[k].push_back(entry); });
      } catch (...) {
        failures[k] = std::current_exception(), first_failure = k;
      }
    }
    if (first_failure < parts.size()) std::rethrow_exception(failures[first_failure]);
    check_count();
    is_array_ ? place_array() : refuse_both_images();
    return std::move(matrix_);
  }

 private:
  void read_header() {
    constexpr long kMost = INT_MAX - 1;
    scanner_.find_word();
    const std::string_view banner = scanner_.word();
    if (!boost::iequals(banner, "%%MatrixMarket") && !boost::iequals(banner, "%MatrixMarket"))
      scanner_.fail("this is not a Matrix Market file, which begins with %%MatrixMarket");
    choice_of(scanner_, "object", {"matrix"});
    is_array_ = choice_of(scanner_, "format", {"coordinate", "array"}) == 1;
    is_pattern_ = choice_of(scanner_, "field", {"pattern", "real", "integer", "double"}) == 0;
    constexpr int kMirrors[] = {0, 1, -1, 1};
    matrix_.mirror = kMirrors[choice_of(scanner_, "symmetry", {"general", "symmetric", "skew-symmetric", "hermitian"})];
    if (is_array_ && is_pattern_) scanner_.fail("an array cannot be a pattern");
    scanner_.rest_of_line();
    scanner_.find_word('%');
    const long rows = scanner_.integer("the number of rows", 0, kMost),
               columns = scanner_.integer("the number of columns", 0, kMost);
    if (matrix_.mirror != 0 && rows != columns) scanner_.fail("a symmetric matrix must be square");
    promised_ = !is_array_            ? scanner_.integer("the number of entries", 0, LONG_MAX)
                : matrix_.mirror == 0 ? rows * columns
                                      : rows * (rows + matrix_.mirror) / 2;
    matrix_.rows = static_cast<int>(rows), matrix_.columns = static_cast<int>(columns);
    end_line(scanner_);
  }

  static std::vector<std::string_view> split(std::string_view text) {
    constexpr std::size_t kPart = 1 << 20;
    std::vector<std::string_view> parts;
    for (; !text.empty(); text.remove_prefix(parts.back().size()))
      parts.push_back(text.substr(0, text.find_first_of("\r\n", kPart)));
    return parts;
  }

  static void end_line(Scanner& line) {
    if (line.has_word() && line.rest().front() != '%') line.require_line_end();
  }

  // An array's entries have no places yet.
  void for_each_entry(std::string_view part, const auto& visit) const {
    for (Scanner line(text_, part); line.find_word('%');) {
      Entry entry{};
      if (!is_array_) {
        entry.row = static_cast<int>(line.integer("the row", 1, matrix_.rows)) - 1;
        entry.column = static_cast<int>(line.integer("the column", 1, matrix_.columns)) - 1;
      }
      entry.value = is_pattern_ ? 1 : line.real("the value");
      if (!is_array_ && matrix_.mirror < 0 && entry.row == entry.column && entry.value != 0)
        line.fail("a skew-symmetric matrix has zeros on its diagonal");
      if (!is_array_) end_line(line);
      visit(entry, line);
    }
  }

  void check_count() const {
    long count = 0;
    for (const std::vector<Entry>& run : matrix_.runs) count += std::ssize(run);
    if (count < promised_) {
      text_.fail(scanner_.rest().data() + scanner_.rest().size(),
                 fmt::format("the file ends after {} of the {} entries that its header promises", count, promised_));
    }
    if (count == promised_) return;
    count = 0;
    for_each_entry(scanner_.rest(), [&](const Entry&, const Scanner& line) {
      if (++count > promised_)
        line.fail(fmt::format("there are more entries than the {} that the header promises", promised_));
    });
  }

  void place_array() {
    const auto first_row = [&](int column) { return matrix_.mirror == 0 ? 0 : column + (matrix_.mirror < 0); };
    int column = 0, row = first_row(0);
    for (std::vector<Entry>& run : matrix_.runs) {
      for (Entry& entry : run) {
        entry.row = row, entry.column = column;
        if (++row == matrix_.rows) row = first_row(++column);
      }
    }
  }

  // Either triangle may be listed. An entry in both could mean a sum, or a mislabelled general matrix.
  void refuse_both_images() const {
    if (matrix_.mirror == 0) return;
    std::vector<std::pair<int, int>> upper;
    for (const std::vector<Entry>& run : matrix_.runs) {
      for (const Entry& entry : run) {
        if (entry.row < entry.column) upper.emplace_back(entry.column, entry.row);
      }
    }
    std::ranges::sort(upper);
    const auto is_twice = [&](const Entry& entry) {
      return entry.row > entry.column && std::ranges::binary_search(upper, std::pair(entry.row, entry.column));
    };
    if (upper.empty() ||
        std::ranges::none_of(matrix_.runs, [&](const auto& run) { return std::ranges::any_of(run, is_twice); }))
      return;
    for_each_entry(scanner_.rest(), [&](const Entry& entry, const Scanner& line) {
      if (is_twice(entry))
        line.fail("this entry is also listed above the diagonal; a file with both triangles is \"general\"");
    });
  }

  Text text_;
  Scanner scanner_;
  MarketMatrix matrix_;
  bool is_array_ = false, is_pattern_ = false;
  long promised_ = 0;
};

}  // namespace

MarketMatrix read_matrix_market(const std::string& path) { return MarketReader(path).read(); }

void write_matrix_market(OutputFile& file, std::span<const double> vector) {
  fmt::memory_buffer text;
  const auto flush = [&] { file.write({text.data(), text.size()}), text.clear(); };
  fmt::format_to(fmt::appender(text), "%%MatrixMarket matrix array real general\n{} 1\n", vector.size());
  for (const double value : vector) {
    fmt::format_to(fmt::appender(text), FMT_COMPILE("{}\n"), value);
    if (text.size() > 1 << 20) flush();
  }
  flush();
}

}  // namespace swell::io
