#pragma once

#include <filesystem>
#include <string_view>

namespace swell::io {

/// A file that appears whole or not at all: it is written under a temporary name beside its own, and then renamed.
class OutputFile {
 public:
  /// Throws InputError if no file can be made there.
  explicit OutputFile(std::filesystem::path path);
  OutputFile(const OutputFile&) = delete;
  OutputFile& operator=(const OutputFile&) = delete;
  ~OutputFile();

  [[nodiscard]] const std::filesystem::path& temporary() const { return temporary_; }
  /// Throws unless the disk has the first so many bytes free, and the file may become as long as the second.
  void require_room(long free_bytes, long length);
  void seek(long offset);
  void write(std::string_view bytes);
  void commit();

 private:
  [[noreturn]] void fail() const;

  std::filesystem::path path_, temporary_;
  int descriptor_ = -1;
};

/// For a program that has no handlers of its own: a signal that ends it leaves no temporary file.
void remove_temporaries_on_signals();

}  // namespace swell::io
