#include "driver/files.hpp"

#include <fcntl.h>
#include <sys/stat.h>
#include <unistd.h>

#include <array>
#include <cerrno>
#include <cstdio>
#include <filesystem>
#include <system_error>

namespace swell::driver {
namespace {

std::optional<std::string> read_all(int descriptor) {
  std::string text;
  std::array<char, 1 << 16> block;
  while (true) {
    const ssize_t count = read(descriptor, block.data(), block.size());
    if (count == 0) return text;
    if (count > 0) {
      text.append(block.data(), count);
    } else if (errno != EINTR) {
      return std::nullopt;
    }
  }
}

bool try_write(const std::string& path, std::string_view text) {
  std::FILE* file = std::fopen(path.c_str(), "wb");
  if (file == nullptr) return false;
  const bool complete = std::fwrite(text.data(), 1, text.size(), file) == text.size();
  return std::fclose(file) == 0 && complete;
}

std::system_error write_error(int code, const std::string& path) {
  return {code, std::generic_category(), "cannot write '" + path + "'"};
}

}  // namespace

std::string folder_of(const std::string& path) { return path.substr(0, path.rfind('/') + 1); }

std::string name_of(const std::string& path) { return path.substr(path.rfind('/') + 1); }

std::string stem_of(const std::string& path) {
  const std::string name = name_of(path);
  return name.substr(0, name.rfind('.'));
}

std::string extension_of(const std::string& path) { return name_of(path).substr(stem_of(path).size()); }

std::optional<FileIdentity> regular_file(const std::string& path) {
  struct stat status{};
  if (stat(path.c_str(), &status) != 0 || !S_ISREG(status.st_mode)) return std::nullopt;
  return FileIdentity{status.st_dev, status.st_ino};
}

bool same_file(const std::string& a, const std::string& b) {
  const auto identity = regular_file(a);
  return identity && identity == regular_file(b);
}

bool is_special_file(const std::string& path) { return access(path.c_str(), F_OK) == 0 && !regular_file(path); }

std::optional<std::string> read_file(const std::string& path) {
  const int descriptor = open(path.c_str(), O_RDONLY | O_CLOEXEC);
  if (descriptor < 0) return std::nullopt;
  auto text = read_all(descriptor);
  close(descriptor);
  return text;
}

std::string read_standard_input() {
  auto text = read_all(STDIN_FILENO);
  if (!text) throw std::system_error(errno, std::generic_category(), "cannot read standard input");
  return *std::move(text);
}

void write_file(const std::string& path, std::string_view text) {
  if (!try_write(path, text)) throw write_error(errno, path);
}

void replace_file(const std::string& path, std::string_view text) {
  // A rename would replace a device or a symbolic link instead of writing to it.
  if (is_special_file(path)) return write_file(path, text);
  const std::string target = std::filesystem::weakly_canonical(path);
  const std::string draft = target + ".tmp" + std::to_string(getpid());
  if (try_write(draft, text) && std::rename(draft.c_str(), target.c_str()) == 0) return;
  const int code = errno;
  unlink(draft.c_str());
  throw write_error(code, path);
}

}  // namespace swell::driver
