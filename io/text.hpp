/// A whole file in memory, plain or gzipped, and the words and numbers in it.
#pragma once

#include <cstdlib>
#include <memory>
#include <string>
#include <string_view>

namespace swell::io {

class Text {
 public:
  /// Throws InputError.
  explicit Text(std::string path);

  /// Without a byte order mark.
  [[nodiscard]] std::string_view bytes() const { return bytes_; }
  /// Throws InputError, with the line of a place in the text.
  [[noreturn]] void fail(const char* place, const std::string& cause) const;

 private:
  struct Free {
    void operator()(char* bytes) const { std::free(bytes); }
  };

  std::string path_;
  std::unique_ptr<char, Free> storage_;
  std::string_view bytes_;
};

/// Reads a part of a text. Spaces, tabs, commas and semicolons separate words; a line ends in any of the usual ways.
class Scanner {
 public:
  Scanner(const Text& text, std::string_view part)
      : text_(&text), next_(part.data()), end_(part.data() + part.size()) {}

  static bool ends_line(char c) { return c == '\n' || c == '\r'; }

  [[nodiscard]] std::string_view rest() const { return {next_, end_}; }
  /// Moves to the next word of this line. False if there is none.
  bool has_word() {
    while (next_ != end_ && is_separator(*next_)) ++next_;
    return next_ != end_ && !ends_line(*next_);
  }
  /// Moves to the next word of any line that does not begin with `comment`. False at the end.
  bool find_word(char comment = '\n');
  /// Empty at the end of the line.
  std::string_view word();
  std::string_view rest_of_line();
  void skip(std::size_t bytes) { next_ += bytes; }

  /// These throw InputError, which calls the number `what`.
  long integer(const char* what, long least, long most);
  /// A finite one. The exponent may be marked with D, as Fortran does.
  double real(const char* what);
  void require_line_end();
  [[noreturn]] void fail(const std::string& cause) const { text_->fail(next_, cause); }

 private:
  static bool is_separator(char c) { return c == ' ' || c == '\t' || c == ',' || c == ';'; }
  [[nodiscard]] bool ends_word(const char* place) const {
    return place == end_ || is_separator(*place) || ends_line(*place);
  }
  [[noreturn]] void fail_on_word(const char* what, const char* wanted);

  const Text* text_;
  const char *next_, *end_;
};

/// Users' text for a message: short, and without control characters.
std::string shown(std::string_view word);

}  // namespace swell::io
