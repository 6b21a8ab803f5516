#include "emit/printer.hpp"

#include <algorithm>

namespace swell::emit {

void Printer::append(std::string_view text) {
  text_ += text;
  lines_ += std::ranges::count(text, '\n');
}

void Printer::move_to(const std::string& file, long line) {
  if (file != next_file_) {
    append(fmt::format("#line {} {}\n", line, quoted(file)));
  } else if (line != next_line_) {
    append(fmt::format("#line {}\n", line));
  }
  next_file_ = file;
  next_line_ = line;
}

void Printer::write(const std::string& line) {
  if (!kept_as_) {
    move_to(origin_.file, std::max(origin_.line, 1));
  } else if (next_file_ != *kept_as_) {
    move_to(*kept_as_, lines_ + 2);
  }
  append(std::string(line.empty() || line.starts_with('#') ? 0 : 2 * depth_, ' ') + line + '\n');
  ++next_line_;
}

void Printer::close(const std::string& after) {
  --depth_;
  write("}" + after);
  depth_ += after.ends_with('{');
}

void Printer::verbatim(const ir::Site& site, std::string_view text) {
  if (text.empty()) return;
  next_file_.clear();
  move_to(site.file, site.line);
  append(std::string(std::max(site.column - 1, 0), ' '));
  append(text);
  // Two line ends, in case the text ends in a backslash.
  append(text.ends_with('\n') ? "\n" : "\n\n");
  next_file_.clear();
}

std::string quoted(std::string_view text) {
  std::string literal = "\"";
  for (const char c : text) {
    const auto code = static_cast<unsigned char>(c);
    // Neither a trigraph nor the start or end of a comment may form.
    const bool pairs = (c == '?' && literal.ends_with('?')) || (c == '/' && literal.ends_with('*')) ||
                       (c == '*' && literal.ends_with('/'));
    if (code < ' ' || code == 0x7f || pairs) {
      literal += fmt::format("\\{:03o}", code);
    } else {
      literal += c == '"' || c == '\\' ? std::string{'\\', c} : std::string(1, c);
    }
  }
  return literal + '"';
}

}  // namespace swell::emit
