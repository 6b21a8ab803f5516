#include "swell/io/output_file.hpp"

#include <fcntl.h>
#include <unistd.h>

#include <array>
#include <atomic>
#include <csignal>
#include <cstring>
#include <random>

#include "swell/io/error.hpp"

namespace swell::io {
namespace {

// For a signal's handler. A slot orders the making of its path before that.
std::array<std::atomic<const char*>, 32> unfinished;

void replace_unfinished(const char* from, const char* to) {
  for (std::atomic<const char*>& slot : unfinished) {
    if (const char* expected = from; slot.compare_exchange_strong(expected, to)) return;
  }
}

void remove_and_end(int signal) {
  for (const std::atomic<const char*>& slot : unfinished) {
    if (const char* const path = slot) unlink(path);
  }
  std::signal(signal, SIG_DFL);
  std::raise(signal);
}

}  // namespace

void remove_temporaries_on_signals() {
  for (const int signal : {SIGHUP, SIGINT, SIGPIPE, SIGTERM, SIGXFSZ}) {
    if (std::signal(signal, remove_and_end) == SIG_IGN) std::signal(signal, SIG_IGN);
  }
}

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
  temporary_ = path_.parent_path() / text_of(".swell-", std::hex, std::random_device()(), ".part");
  descriptor_ = open(temporary_.c_str(), O_WRONLY | O_CREAT | O_EXCL | O_CLOEXEC, 0666);
  if (descriptor_ < 0) throw InputError(path_, 0, text_of("cannot write: ", std::strerror(errno)));
  replace_unfinished(nullptr, temporary_.c_str());
}

OutputFile::~OutputFile() {
  close(descriptor_);
  if (!temporary_.empty()) unlink(temporary_.c_str()), replace_unfinished(temporary_.c_str(), nullptr);
}

void OutputFile::fail() const {
  throw std::runtime_error(text_of(path_.string(), ": cannot write: ", std::strerror(errno)));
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
  replace_unfinished(temporary_.c_str(), nullptr);
  temporary_.clear();
}

}  // namespace swell::io
