#pragma once

#include <string>
#include <vector>

namespace swell::driver {

/// How strongly some text suggests a directive. The order matters: evidence combines by taking the greatest.
enum class Evidence {
  none,
  behind_macro,  ///< Only preprocessing can tell: `#include MACRO`, or `DIRECTIVE(acc wavefront(2))`.
  directive,
};

struct Include {
  std::string name;
  bool quoted = false;
  bool operator==(const Include&) const = default;
};

struct TextScan {
  Evidence evidence = Evidence::none;
  std::vector<Include> includes;
};

/// Looks for directives and #include lines. It errs towards finding them: text in comments, strings and `#if 0`
/// counts, because a false alarm costs one run of the translator and a miss leaves a nest serial without a word.
TextScan scan_text(std::string text);

}  // namespace swell::driver
