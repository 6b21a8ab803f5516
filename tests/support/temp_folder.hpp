#pragma once

#include <filesystem>
#include <string>
#include <string_view>
#include <vector>

#include "support/process.hpp"

namespace swell::test {

/// A folder for one test, removed afterwards. Names are relative to it.
class TempFolder {
 public:
  TempFolder();
  TempFolder(const TempFolder&) = delete;
  TempFolder& operator=(const TempFolder&) = delete;
  ~TempFolder();

  const std::filesystem::path& path() const { return path_; }
  std::string path(const std::string& name) const { return path_ / name; }

  /// Makes the folders on the way.
  void write(const std::string& name, std::string_view text) const;
  /// Writes an executable shell script.
  void write_script(const std::string& name, const std::string& body) const;
  /// Throws if there is no such file.
  std::string read(const std::string& name) const;
  bool exists(const std::string& name) const;
  /// Every file at any depth, sorted.
  std::vector<std::string> files() const;

  /// Runs a program with this as its current folder.
  Result run(const Command& command, const Environment& environment = {}, const std::string& input = {}) const;

 private:
  std::filesystem::path path_;
};

}  // namespace swell::test
