#include "driver/words.hpp"

#include <cctype>
#include <cstdlib>
#include <utility>

namespace swell::driver {

void append(Words& words, const Words& more) { words.insert(words.end(), more.begin(), more.end()); }

Words split(std::string_view text, char separator) {
  Words pieces(1);
  for (const char c : text) {
    if (c == separator) {
      pieces.emplace_back();
    } else {
      pieces.back() += c;
    }
  }
  return pieces;
}

Words unquote(std::string_view text) {
  Words words;
  bool in_word = false;
  char open_quote = 0;
  for (std::size_t at = 0; at < text.size(); ++at) {
    const char c = text[at];
    if (open_quote == 0 && std::isspace(static_cast<unsigned char>(c)) != 0) {
      in_word = false;
      continue;
    }
    if (!std::exchange(in_word, true)) words.emplace_back();
    if (c == '\\' && at + 1 < text.size()) {
      words.back() += text[++at];
    } else if (c == open_quote) {
      open_quote = 0;
    } else if (open_quote == 0 && (c == '"' || c == '\'')) {
      open_quote = c;
    } else {
      words.back() += c;
    }
  }
  return words;
}

std::string quote(const Words& words) {
  std::string text;
  for (const std::string& word : words) {
    text += '"';
    for (const char c : word) {
      if (c == '"' || c == '\\') text += '\\';
      text += c;
    }
    text += "\"\n";
  }
  return text;
}

Words folders_in_variable(const char* name) {
  const char* value = std::getenv(name);
  if (value == nullptr || *value == '\0') return {};
  Words folders = split(value, ':');
  for (std::string& folder : folders) {
    if (folder.empty()) folder += '.';
  }
  return folders;
}

}  // namespace swell::driver
