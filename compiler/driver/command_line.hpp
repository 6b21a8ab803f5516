#pragma once

#include <initializer_list>
#include <string>
#include <string_view>
#include <vector>

#include "driver/host_flags.hpp"
#include "driver/language.hpp"
#include "driver/options.hpp"
#include "driver/words.hpp"

namespace swell::driver {

/// Where the host stops. Of several, the earliest wins.
enum class Stage { query, preprocess, check_syntax, assembly, object, link };

/// An input, or a flag with its value.
struct Argument {
  Role role = Role::other;
  std::string name;   ///< "-I" for each of `-Ix`, `-I x`, `-Wp,-Ix` and `--include-directory=x`.
  std::string value;  ///< "x" for those; the path of an input.
  Words words;        ///< As the user spelled it.
  Language language = Language::none;
  std::string forced_language = {};  ///< The -x in force at an input, or empty.
};

struct CommandLine {
  Wrapper wrapper = Wrapper::cc;
  Options options;
  Words host_words;  ///< All but the --swell-* flags, untouched.
  std::vector<Argument> arguments;
  Stage stage = Stage::link;
};

/// `words` has neither the program's name nor response files. Throws UsageError for a bad --swell-* flag; judging the
/// rest is the host's business.
CommandLine parse_command_line(const Words& words, Wrapper wrapper);

inline bool is_source(const Argument& argument) { return argument.language != Language::none; }
inline bool is_standard_input(const Argument& input) { return input.value == "-" || input.value == "/dev/stdin"; }

bool has_flag(const CommandLine& line, std::string_view name);
Words values_of(const CommandLine& line, std::string_view name);
/// The words of the arguments with one of these roles, in order.
Words words_with_role(const CommandLine& line, std::initializer_list<Role> roles);
/// The value of -o, or empty.
std::string output_of(const CommandLine& line);
bool user_enabled_openmp(const CommandLine& line);

}  // namespace swell::driver
