/// A translation unit: the user's files, and the directives in them.
#pragma once

#include <set>
#include <string>
#include <variant>
#include <vector>

#include "ir/nest.hpp"

namespace swell::ir {

/// An `#include` line that names one of the user's own headers.
struct Include {
  std::size_t begin = 0, end = 0;
  int file = -1;  ///< -1 if its guard kept the header out.
  Site after;     ///< Of `end`.
};

/// One inclusion of a file. The directives that the host compiler must not see are already blank in its text.
struct File {
  std::string name, text;
  std::vector<Include> includes;
};

struct Annotation {
  int file = 0;
  std::size_t begin = 0, end = 0;  ///< From where the directive ended to the end of the nest.
  Site at_begin, at_end;
  std::variant<Nest, Refusal> nest;
  Site site;  ///< Of the directive.
};

struct Unit {
  bool is_cxx = false, has_exceptions = false;
  std::vector<File> files;  ///< The first is the source.
  /// The user's headers must be copied into the output: one of them changed, or would be found differently from there.
  bool inline_headers = false;
  std::vector<std::string> command_line_macros;
  std::set<std::string> host_macros;
  /// Macros that the user has named like a word of an OpenMP directive.
  std::vector<std::string> clashing_macros;
  std::vector<Annotation> annotations;
  std::vector<Refusal> errors;
};

}  // namespace swell::ir
