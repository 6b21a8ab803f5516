#pragma once

#include <string>

namespace swell::driver {

/// Which of the two programs is running.
enum class Wrapper { cc, cxx };

/// What the host makes of an input.
enum class Language {
  c,
  cxx,
  preprocessed,  ///< C or C++ that has been through -E.
  header,        ///< To be precompiled.
  foreign,       ///< A source that Swell has no interest in: assembly, Fortran, ...
  none,          ///< Not a source: the linker gets it.
};

/// `forced` is the -x in force, or empty.
Language language_of(const std::string& path, const std::string& forced, Wrapper wrapper);

inline bool is_translatable(Language language) { return language == Language::c || language == Language::cxx; }

}  // namespace swell::driver
