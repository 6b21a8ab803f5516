#include "driver/scratch.hpp"

#include <cerrno>
#include <cstdlib>
#include <filesystem>
#include <system_error>

#include "driver/process.hpp"

namespace swell::driver {
namespace {

std::string make_private_folder() {
  for (const char* parent : {static_cast<const char*>(std::getenv("TMPDIR")), "/tmp", "/var/tmp"}) {
    if (parent == nullptr || *parent == '\0') continue;
    std::string path = (std::filesystem::absolute(parent) / "swell-XXXXXX").lexically_normal();
    // -ffile-prefix-map cannot hide a path that holds '='.
    if (path.find('=') == std::string::npos && mkdtemp(path.data()) != nullptr) return path;
  }
  throw std::system_error(errno, std::generic_category(), "cannot make a temporary folder");
}

}  // namespace

Scratch::~Scratch() {
  std::error_code ignored;
  if (in_use()) std::filesystem::remove_all(root_, ignored);
}

std::string Scratch::path_for(const std::string& name) {
  if (!in_use()) {
    defer_interrupts();
    root_ = make_private_folder();
  }
  const std::string folder = root_ + '/' + std::to_string(folders_++);
  std::filesystem::create_directory(folder);
  return folder + '/' + name;
}

}  // namespace swell::driver
