/// Swell reads the source with Clang, but the host compiler builds it. So that both take the same side of
/// `#ifdef __clang__` or `#if __GNUC__ >= 9`, the user's files are read with the host's predefined macros, and only
/// system headers with Clang's.
#pragma once

#include <clang/Lex/Preprocessor.h>

#include <set>
#include <string>

namespace swell::frontend {

/// `definitions` are the host's `#define` lines. Returns the names that they define.
std::set<std::string> adopt_host_macros(clang::Preprocessor& preprocessor, const std::string& definitions);

}  // namespace swell::frontend
