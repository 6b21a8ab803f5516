#pragma once

#include <fmt/format.h>

#include <optional>
#include <string>

#include "ir/refusal.hpp"

namespace swell::emit {

/// Writes indented lines, and the `#line` directives that say where each comes from.
class Printer {
 public:
  /// With a name, generated lines count as lines of the output, which will be kept under that name. Without one they
  /// count as the line that they were generated from, so that a debugger stays in the user's source.
  explicit Printer(std::optional<std::string> kept_as) : kept_as_(std::move(kept_as)) {}

  /// The source of the lines that follow.
  void origin(const ir::Site& site) { origin_ = site; }

  template <class... Args>
  void line(fmt::format_string<Args...> format, Args&&... args) {
    write(fmt::format(format, std::forward<Args>(args)...));
  }

  /// A line that ends in a brace; the text may be empty.
  template <class... Args>
  void open(fmt::format_string<Args...> format, Args&&... args) {
    const std::string text = fmt::format(format, std::forward<Args>(args)...);
    write(text.empty() ? "{" : text + " {");
    ++depth_;
  }
  /// Closes a block, and opens another if `after` ends in a brace.
  void close(const std::string& after = {});

  /// The user's own text, at its own line and column.
  void verbatim(const ir::Site& site, std::string_view text);

  [[nodiscard]] const std::string& text() const { return text_; }

 private:
  void write(const std::string& line);
  void append(std::string_view text);
  void move_to(const std::string& file, long line);

  std::optional<std::string> kept_as_;
  ir::Site origin_;
  std::string text_;
  int depth_ = 0;
  long lines_ = 0;
  std::string next_file_;  // What the host compiler will take the next line to be; empty if unknown.
  long next_line_ = 0;
};

/// A C string literal. It is also safe within a comment.
std::string quoted(std::string_view text);

}  // namespace swell::emit
