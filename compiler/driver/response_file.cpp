#include "driver/response_file.hpp"

#include "driver/errors.hpp"
#include "driver/files.hpp"

namespace swell::driver {
namespace {

constexpr int deepest_nesting = 64;

void expand(const Words& words, int depth, Words& expanded) {
  for (const std::string& word : words) {
    const auto text = word.starts_with('@') ? read_file(word.substr(1)) : std::nullopt;
    if (!text) {
      expanded.push_back(word);
    } else if (depth == deepest_nesting) {
      throw UsageError("response file '" + word.substr(1) + "' includes itself");
    } else {
      expand(unquote(*text), depth + 1, expanded);
    }
  }
}

}  // namespace

Words expand_response_files(const Words& words) {
  Words expanded;
  expand(words, 0, expanded);
  return expanded;
}

}  // namespace swell::driver
