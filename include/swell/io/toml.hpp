/// TOML input whose every mistake is reported with its file and line.
#pragma once

#include <memory>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

namespace swell::io {

using Words = std::vector<std::string_view>;

/// A value in a file. Each accessor throws InputError if the value is of another kind. Keys and choices may be in any
/// letter case.
class TomlValue {
 public:
  [[noreturn]] void fail(const std::string& cause) const;
  [[nodiscard]] long line() const;

  [[nodiscard]] bool is_table() const;
  [[nodiscard]] bool is_array() const;
  [[nodiscard]] bool is_text() const;

  [[nodiscard]] bool boolean() const;
  [[nodiscard]] std::string text() const;
  /// The value's place among the words.
  [[nodiscard]] int choice(const Words& words) const;
  [[nodiscard]] long integer(long least, long most) const;
  /// Finite.
  [[nodiscard]] double number() const;
  /// A value that is not an array counts as an array of one.
  [[nodiscard]] std::vector<TomlValue> items() const;

  /// The value must be a table with no keys but these.
  const TomlValue& allow(const Words& keys) const;  // NOLINT(modernize-use-nodiscard)
  [[nodiscard]] std::optional<TomlValue> find(std::string_view key) const;
  [[nodiscard]] TomlValue at(std::string_view key) const;
  /// In the file's order.
  [[nodiscard]] std::vector<std::pair<std::string, TomlValue>> entries() const;

 private:
  friend class TomlFile;
  TomlValue(const void* node, const std::string& file, std::string name)
      : node_(node), file_(&file), name_(std::move(name)) {}

  const void* node_;  ///< The parser's, which no header names.
  const std::string* file_;
  std::string name_;
};

class TomlFile {
 public:
  explicit TomlFile(std::string path);
  TomlFile(const TomlFile&) = delete;
  TomlFile& operator=(const TomlFile&) = delete;

  [[nodiscard]] TomlValue root() const { return {table_.get(), path_, ""}; }

 private:
  std::string path_;
  std::shared_ptr<const void> table_;
};

/// In quotes, and escaped.
std::string toml_string(const std::string& text);

}  // namespace swell::io
