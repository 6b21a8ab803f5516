#include "io/text.hpp"

#include <zlib.h>

#include <algorithm>
#include <charconv>
#include <cmath>
#include <cstring>

#include <fmt/core.h>
#include "swell/io/error.hpp"

namespace swell::io {

Text::Text(std::string path) : path_(std::move(path)) {
  const std::unique_ptr<gzFile_s, int (*)(gzFile)> file(gzopen(path_.c_str(), "rbe"), gzclose);
  if (!file) throw InputError(path_, 0, fmt::format("cannot read: {}", std::strerror(errno)));
  gzbuffer(file.get(), 1 << 17);
  std::size_t size = 0;
  for (std::size_t room = 1 << 20, got = 1; got > 0; size += got, room = std::max(room, size / 2)) {
    char* const larger = static_cast<char*>(std::realloc(storage_.get(), size + room));
    if (!larger) throw std::bad_alloc();
    std::ignore = storage_.release(), storage_.reset(larger);
    got = gzfread(larger + size, 1, room, file.get());
  }
  int status = Z_OK;
  gzerror(file.get(), &status);
  if (status != Z_OK) {
    throw InputError(path_, 0,
                     fmt::format("cannot read: {}",
                                 status == Z_ERRNO ? std::strerror(errno) : "the gzip data is cut short or damaged"));
  }
  bytes_ = {storage_.get(), size};
  if (bytes_.starts_with("\xEF\xBB\xBF")) bytes_.remove_prefix(3);
  if (bytes_.starts_with("\xFF\xFE") || bytes_.starts_with("\xFE\xFF"))
    throw InputError(path_, 0, "this is UTF-16; save it as UTF-8");
}

void Text::fail(const char* place, const std::string& cause) const {
  // The end of the file counts as its last line.
  const std::string_view before(bytes_.data(), place - (place == bytes_.data() + bytes_.size() && !bytes_.empty()));
  throw InputError(path_, 1 + std::ranges::count(before, bytes_.find('\n') == std::string_view::npos ? '\r' : '\n'),
                   cause);
}

std::string shown(std::string_view word) {
  constexpr std::size_t kLongest = 40;
  std::string text(word.substr(0, kLongest));
  std::ranges::replace_if(text, [](unsigned char c) { return c < ' ' || c == 0x7f; }, '?');
  return fmt::format("\"{}{}\"", text, word.size() > kLongest ? "..." : "");
}

bool Scanner::find_word(char comment) {
  while (!has_word() || *next_ == comment) {
    rest_of_line();
    if (next_ == end_) return false;
    ++next_;
  }
  return true;
}

std::string_view Scanner::word() {
  has_word();
  const char* const first = next_;
  while (!ends_word(next_)) ++next_;
  return {first, next_};
}

std::string_view Scanner::rest_of_line() {
  const char* const first = next_;
  while (next_ != end_ && !ends_line(*next_)) ++next_;
  return {first, next_};
}

void Scanner::fail_on_word(const char* what, const char* wanted) {
  const std::string_view found = word();
  fail(found.empty() ? fmt::format("{} is missing", what)
                     : fmt::format("{} must be {}, not {}", what, wanted, shown(found)));
}

long Scanner::integer(const char* what, long least, long most) {
  long value = 0;
  const auto [stop, error] = std::from_chars(has_word() && *next_ == '+' ? next_ + 1 : next_, end_, value);
  if (error != std::errc() || !ends_word(stop)) fail_on_word(what, "a whole number");
  if (value < least || value > most) fail(fmt::format("{} is {}, and must be from {} to {}", what, value, least, most));
  next_ = stop;
  return value;
}

double Scanner::real(const char* what) {
  double value = 0;
  const auto [stop, error] = std::from_chars(has_word() ? next_ : end_, end_, value);
  if (error == std::errc() && ends_word(stop) && std::isfinite(value)) return next_ = stop, value;
  // Also a plus sign, and a number too small to hold.
  std::string copy(Scanner(*this).word());
  std::ranges::replace_if(copy, [](char c) { return c == 'd' || c == 'D'; }, 'e');
  char* end = nullptr;
  value = std::strtod(copy.c_str(), &end);
  if (copy.empty() || end != copy.data() + copy.size() || !std::isfinite(value) ||
      copy.find_first_of("xX") != std::string::npos)
    fail_on_word(what, "a finite number");
  next_ += copy.size();
  return value;
}

void Scanner::require_line_end() {
  if (has_word()) fail(fmt::format("the line goes on with {}, where it should end", shown(Scanner(*this).word())));
}

}  // namespace swell::io
