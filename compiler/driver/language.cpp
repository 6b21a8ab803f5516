#include "driver/language.hpp"

#include <algorithm>
#include <initializer_list>
#include <string_view>

#include "driver/files.hpp"

namespace swell::driver {
namespace {

bool is_one_of(std::string_view word, std::initializer_list<std::string_view> choices) {
  return std::ranges::find(choices, word) != choices.end();
}

Language language_named(const std::string& name) {
  if (name == "c") return Language::c;
  if (name == "c++") return Language::cxx;
  if (is_one_of(name, {"cpp-output", "c++-cpp-output"})) return Language::preprocessed;
  return name.ends_with("-header") ? Language::header : Language::foreign;
}

}  // namespace

Language language_of(const std::string& path, const std::string& forced, Wrapper wrapper) {
  if (!forced.empty()) return language_named(forced);
  if (path == "-") return Language::c;  // The host allows this with -E alone.
  const std::string extension = extension_of(path);
  if (extension == ".c") return wrapper == Wrapper::cxx ? Language::cxx : Language::c;
  if (is_one_of(extension, {".cc", ".cp", ".cxx", ".cpp", ".CPP", ".c++", ".C"})) return Language::cxx;
  if (is_one_of(extension, {".i", ".ii"})) return Language::preprocessed;
  if (is_one_of(extension, {".h", ".hh", ".H", ".hp", ".hxx", ".hpp", ".HPP", ".h++", ".tcc"})) return Language::header;
  if (is_one_of(extension, {".s", ".S", ".sx", ".m", ".mm", ".M", ".cu", ".cppm", ".ll"}) ||
      is_one_of(extension, {".f", ".F", ".for", ".f90", ".F90", ".f95", ".F95", ".f03", ".F03", ".f08", ".F08"})) {
    return Language::foreign;
  }
  return Language::none;
}

}  // namespace swell::driver
