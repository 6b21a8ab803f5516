#pragma once

#include <optional>
#include <string>
#include <string_view>
#include <utility>

namespace swell::driver {

// Paths are plain strings here: the user's spelling ends up in __FILE__, diagnostics and dependency files.

/// "a/b.c" gives "a/", and "b.c" gives "".
std::string folder_of(const std::string& path);
/// "a/b.c" gives "b.c".
std::string name_of(const std::string& path);
/// "a/b.c" gives "b".
std::string stem_of(const std::string& path);
/// "a/b.c" gives ".c".
std::string extension_of(const std::string& path);

/// Device and inode.
using FileIdentity = std::pair<unsigned long long, unsigned long long>;

/// Empty unless `path` is a regular file. Looking into a pipe would take its contents from the host compiler.
std::optional<FileIdentity> regular_file(const std::string& path);
bool same_file(const std::string& a, const std::string& b);
/// Whether `path` exists but is no regular file: /dev/null, a pipe, a folder.
bool is_special_file(const std::string& path);

std::optional<std::string> read_file(const std::string& path);
std::string read_standard_input();
void write_file(const std::string& path, std::string_view text);
/// Writes through a temporary file and a rename, so that nobody sees half a file.
void replace_file(const std::string& path, std::string_view text);

}  // namespace swell::driver
