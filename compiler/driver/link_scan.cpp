#include "driver/link_scan.hpp"

#include <fcntl.h>
#include <sys/mman.h>
#include <unistd.h>

#include <algorithm>
#include <cstring>

#include "driver/files.hpp"
#include "driver/response_file.hpp"

namespace swell::driver {
namespace {

bool mentions_swell(std::string_view bytes) {
  if (bytes.starts_with("!<thin>\n")) return true;  // Its members are elsewhere.
  constexpr std::string_view name = "swell";
  // memmem is several times faster than string_view::find, and archives can be huge.
  while (const void* found = memmem(bytes.data(), bytes.size(), name.data(), name.size())) {
    const std::size_t at = static_cast<const char*>(found) - bytes.data();
    const bool mangled = at > 0 && bytes[at - 1] == '5';
    bytes.remove_prefix(at + name.size());
    if (mangled || bytes.starts_with('_')) return true;
  }
  return false;
}

bool file_mentions_swell(const std::string& path) {
  // A shared library brings its own copy of the runtime.
  if (path.ends_with(".so") || name_of(path).find(".so.") != std::string::npos || !regular_file(path)) return false;
  const int descriptor = open(path.c_str(), O_RDONLY | O_CLOEXEC);
  if (descriptor < 0) return false;
  const off_t size = lseek(descriptor, 0, SEEK_END);
  void* bytes = mmap(nullptr, size, PROT_READ, MAP_PRIVATE, descriptor, 0);
  close(descriptor);
  if (bytes == MAP_FAILED) return size != 0;
  const bool found = mentions_swell({static_cast<const char*>(bytes), static_cast<std::size_t>(size)});
  munmap(bytes, size);
  return found;
}

struct LinkInputs {
  Words files;
  Words libraries;
  Words folders;
};

void collect(const CommandLine& line, LinkInputs& inputs) {
  for (const Argument& argument : line.arguments) {
    if (argument.role == Role::input && !is_source(argument)) inputs.files.push_back(argument.value);
  }
  append(inputs.libraries, values_of(line, "-l"));
  append(inputs.folders, values_of(line, "-L"));
}

/// What reaches the linker through -Wl, and -Xlinker. It spells files, -l and -L as the compiler does.
CommandLine linker_command_line(const CommandLine& line) {
  Words words = values_of(line, "-Xlinker");
  for (const std::string& list : values_of(line, "-Wl,")) append(words, split(list, ','));
  words = expand_response_files(words);
  std::erase_if(words, [](const std::string& word) {
    return word.starts_with('-') && !word.starts_with("-l") && !word.starts_with("-L");
  });
  return parse_command_line(words, line.wrapper);
}

}  // namespace

bool link_inputs_may_need_runtime(const CommandLine& line) {
  LinkInputs inputs;
  collect(line, inputs);
  collect(linker_command_line(line), inputs);
  append(inputs.folders, folders_in_variable("LIBRARY_PATH"));
  inputs.folders.emplace_back("/usr/local/lib");
  for (const std::string& library : inputs.libraries) {
    const std::string name = library.starts_with(':') ? '/' + library.substr(1) : "/lib" + library + ".a";
    const auto folder =
        std::ranges::find_if(inputs.folders, [&](const std::string& f) { return regular_file(f + name).has_value(); });
    if (folder != inputs.folders.end()) inputs.files.push_back(*folder + name);
  }
  return std::ranges::any_of(inputs.files, file_mentions_swell);
}

}  // namespace swell::driver
