#include "swell/io/toml.hpp"

// The parser is compiled in, under a name that cannot meet a program's own copy.
#define toml swell_toml
#include <toml++/toml.h>

#include <algorithm>
#include <cmath>
#include <cstring>
#include <fstream>
#include <ranges>

#include "swell/io/error.hpp"

namespace swell::io {
namespace {

auto is_word(std::string_view word) {
  return [word](std::string_view other) {
    return word.size() == other.size() && strncasecmp(word.data(), other.data(), word.size()) == 0;
  };
}

std::string joined(const Words& words, const char* between) {
  std::string text;
  for (const std::string_view word : words) text.append(text.empty() ? "" : between).append(word);
  return text;
}

const toml::node* parsed(const void* node) { return static_cast<const toml::node*>(node); }

// The parser limits the nesting of values, but recurses without limit over the parts of a dotted key.
void refuse_deep_keys(const std::string& path, const std::string& text) {
  constexpr long kMostParts = 256;
  long line = 1, dots = 0;
  bool in_key = true;
  char quote = 0;
  for (std::size_t k = 0; k < text.size(); ++k) {
    const char c = text[k];
    if (c == '\n') {
      ++line, dots = 0, quote = 0, in_key = true;
    } else if (quote) {
      k += quote == '"' && c == '\\' && text[k + 1] != '\n';
      if (c == quote) quote = 0;
    } else if (c == '"' || c == '\'') {
      quote = c;
    } else if (c == '#') {
      in_key = false;
    } else if (c == ',' || c == '=') {
      dots = 0;
    } else if (c == '.' && in_key && ++dots == kMostParts) {
      throw InputError(path, line, text_of("a key has more than ", kMostParts, " parts"));
    }
  }
}

std::string read_text(const std::string& path) {
  constexpr std::size_t kMostBytes = 256 << 20;
  std::ifstream file(path, std::ios::binary);
  std::string text;
  for (char chunk[1 << 16]; file.read(chunk, sizeof chunk), file.gcount() > 0;) {
    if (text.append(chunk, file.gcount()).size() > kMostBytes) throw InputError(path, 0, "larger than 256 MiB");
  }
  if (!file.eof()) throw InputError(path, 0, text_of("cannot read: ", std::strerror(errno)));
  return text;
}

}  // namespace

void TomlValue::fail(const std::string& cause) const {
  throw InputError(*file_, name_.empty() ? 0 : line(), name_.empty() ? cause : name_ + ": " + cause);
}

long TomlValue::line() const { return parsed(node_)->source().begin.line; }
bool TomlValue::is_table() const { return parsed(node_)->is_table(); }
bool TomlValue::is_array() const { return parsed(node_)->is_array(); }

bool TomlValue::boolean() const {
  if (!parsed(node_)->is_boolean()) fail("must be true or false");
  return parsed(node_)->as_boolean()->get();
}

std::string TomlValue::text() const {
  if (!parsed(node_)->is_string()) fail("must be text in quotes");
  return parsed(node_)->as_string()->get();
}

int TomlValue::choice(const Words& words) const {
  const std::string word = parsed(node_)->value_or(std::string());
  const auto found = std::ranges::find_if(words, is_word(word));
  if (found == words.end()) fail(text_of("must be one of \"", joined(words, "\", \""), '"'));
  return static_cast<int>(found - words.begin());
}

long TomlValue::integer(long least, long most) const {
  const double value = parsed(node_)->is_number() ? number() : NAN;
  if (!(value == std::floor(value) && value >= static_cast<double>(least) && value <= static_cast<double>(most))) {
    fail(text_of("must be a whole number from ", least, " to ", most));
  }
  return static_cast<long>(value);
}

double TomlValue::number() const {
  if (parsed(node_)->is_integer()) return static_cast<double>(parsed(node_)->as_integer()->get());
  if (!parsed(node_)->is_floating_point() || !std::isfinite(parsed(node_)->as_floating_point()->get()))
    fail("must be a finite number");
  return parsed(node_)->as_floating_point()->get();
}

std::vector<TomlValue> TomlValue::items() const {
  if (!is_array()) return {*this};
  std::vector<TomlValue> all;
  for (const toml::node& item : *parsed(node_)->as_array()) all.push_back({&item, *file_, name_});
  return all;
}

std::vector<std::pair<std::string, TomlValue>> TomlValue::entries() const {
  if (!is_table()) fail("must be a table");
  std::vector<std::pair<std::string, TomlValue>> all;
  for (const auto& [key, value] : *parsed(node_)->as_table()) {
    all.emplace_back(key, TomlValue(&value, *file_, text_of(name_, name_.empty() ? "" : ".", key.str())));
  }
  std::ranges::sort(all, {}, [](const auto& entry) {
    return std::pair(entry.second.line(), parsed(entry.second.node_)->source().begin.column);
  });
  return all;
}

const TomlValue& TomlValue::allow(const Words& keys) const {
  std::vector<bool> seen(keys.size());
  for (const auto& [key, value] : entries()) {
    const auto found = std::ranges::find_if(keys, is_word(key));
    if (found == keys.end()) value.fail("unknown key; the keys here are " + joined(keys, ", "));
    if (seen[found - keys.begin()]) value.fail("the key is given twice");
    seen[found - keys.begin()] = true;
  }
  return *this;
}

std::optional<TomlValue> TomlValue::find(std::string_view key) const {
  for (const auto& [name, value] : entries()) {
    if (is_word(key)(name)) return value;
  }
  return std::nullopt;
}

TomlValue TomlValue::at(std::string_view key) const {
  const std::optional<TomlValue> value = find(key);
  if (!value) fail(text_of('"', key, "\" is missing"));
  return *value;
}

TomlFile::TomlFile(std::string path) : path_(std::move(path)) {
  const std::string text = read_text(path_);
  refuse_deep_keys(path_, text);
  try {
    table_ = std::shared_ptr<const toml::node>(std::make_shared<toml::table>(toml::parse(text)));
  } catch (const toml::parse_error& error) {
    throw InputError(path_, error.source().begin.line, std::string(error.description()));
  }
}

std::string toml_string(const std::string& text) {
  const toml::value<std::string> value(text);
  std::ostringstream quoted;
  quoted << toml::toml_formatter(value, toml::format_flags::allow_unicode_strings);
  return quoted.str();
}

}  // namespace swell::io
