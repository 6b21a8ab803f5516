#pragma once

#include <string>
#include <string_view>
#include <vector>

namespace swell::driver {

/// A command, or part of one. It is never joined and given to a shell, so no word needs quoting.
using Words = std::vector<std::string>;

void append(Words& words, const Words& more);

/// Cuts `text` at each `separator`, keeping empty pieces.
Words split(std::string_view text, char separator);

/// Cuts `text` at white space, honouring quotes and backslashes as GCC does in a response file.
Words unquote(std::string_view text);

/// The inverse of `unquote`.
std::string quote(const Words& words);

/// The folders in a variable such as CPATH, where an empty entry means the current folder.
Words folders_in_variable(const char* name);

}  // namespace swell::driver
