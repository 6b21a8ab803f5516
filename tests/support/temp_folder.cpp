#include "support/temp_folder.hpp"

#include <algorithm>
#include <cerrno>
#include <cstdlib>
#include <fstream>
#include <sstream>
#include <stdexcept>

namespace swell::test {

namespace fs = std::filesystem;

TempFolder::TempFolder() {
  std::string pattern = fs::temp_directory_path() / "wavefront-test-XXXXXX";
  if (mkdtemp(pattern.data()) == nullptr) throw std::system_error(errno, std::generic_category(), "mkdtemp");
  path_ = fs::canonical(pattern);
}

TempFolder::~TempFolder() {
  std::error_code ignored;
  fs::remove_all(path_, ignored);
}

void TempFolder::write(const std::string& name, std::string_view text) const {
  fs::create_directories((path_ / name).parent_path());
  std::ofstream file(path_ / name, std::ios::binary);
  if (!(file << text << std::flush)) throw std::runtime_error("cannot write " + name);
}

void TempFolder::write_script(const std::string& name, const std::string& body) const {
  write(name, "#!/bin/sh\n" + body + '\n');
  fs::permissions(path_ / name, fs::perms::owner_all);
}

std::string TempFolder::read(const std::string& name) const {
  const std::ifstream file(path_ / name, std::ios::binary);
  if (!file) throw std::runtime_error("cannot read " + name);
  std::ostringstream text;
  text << file.rdbuf();
  return text.str();
}

bool TempFolder::exists(const std::string& name) const { return fs::exists(path_ / name); }

std::vector<std::string> TempFolder::files() const {
  std::vector<std::string> names;
  for (const auto& entry : fs::recursive_directory_iterator(path_)) {
    if (!entry.is_directory()) names.push_back(entry.path().lexically_relative(path_));
  }
  std::ranges::sort(names);
  return names;
}

Result TempFolder::run(const Command& command, const Environment& environment, const std::string& input) const {
  return test::run(command, {path_, environment, input});
}

}  // namespace swell::test
