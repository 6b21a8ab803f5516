#include "io/output_file.hpp"

#include <fcntl.h>
#include <fmt/core.h>
#include <unistd.h>

#include <cstring>
#include <random>

#include "io/error.hpp"

namespace swell::io {

OutputFile::OutputFile(std::filesystem::path path) : path_(std::move(path)) {
  std::error_code ignored;
  if (exists(path_, ignored)) {
    // Renaming would replace a link, a device or a pipe, and not write to it.
    if (!is_regular_file(path_)) throw InputError(path_, 0, "cannot write: not a plain file");
    for (const char* const stream : {"/dev/stdout", "/dev/stderr"}) {
      if (equivalent(path_, stream, ignored))
        throw InputError(path_, 0, "cannot write: the command already prints to it");
    }
    path_ = canonical(path_);
  }
  temporary_ = path_.parent_path() / fmt::format(".swell-{:08x}.part", std::random_device()());
  descriptor_ = open(temporary_.c_str(), O_WRONLY | O_CREAT | O_EXCL | O_CLOEXEC, 0666);
  if (descriptor_ < 0) throw InputError(path_, 0, fmt::format("cannot write: {}", std::strerror(errno)));
}

OutputFile::~OutputFile() {
  close(descriptor_);
  if (!temporary_.empty()) unlink(temporary_.c_str());
}

void OutputFile::fail() const {
  throw std::runtime_error(fmt::format("{}: cannot write: {}", path_.string(), std::strerror(errno)));
}

void OutputFile::require_room(long free_bytes, long length) {
  errno = posix_fallocate(descriptor_, 0, free_bytes);
  if (errno != 0 || ftruncate(descriptor_, length) != 0 || ftruncate(descriptor_, 0) != 0) fail();
}

void OutputFile::seek(long offset) {
  if (lseek(descriptor_, offset, SEEK_SET) < 0) fail();
}

void OutputFile::write(std::string_view bytes) {
  while (!bytes.empty()) {
    const ssize_t written = ::write(descriptor_, bytes.data(), bytes.size());
    if (written < 0) fail();
    bytes.remove_prefix(written);
  }
}

void OutputFile::commit() {
  if (fsync(descriptor_) != 0 || rename(temporary_.c_str(), path_.c_str()) != 0) fail();
  temporary_.clear();
}

}  // namespace swell::io
