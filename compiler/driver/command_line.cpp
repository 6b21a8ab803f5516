#include "driver/command_line.hpp"

#include <algorithm>

#include "driver/errors.hpp"

namespace swell::driver {
namespace {

/// Reads the argument at `words[at]` and steps past it.
Argument read_argument(const Words& words, std::size_t& at) {
  const std::string& word = words[at++];
  if (word == "-" || !word.starts_with('-')) return {Role::input, "", word, {word}};
  const HostFlag* flag = find_host_flag(word);
  if (flag == nullptr) return {Role::other, word, "", {word}};

  Argument argument{flag->role, std::string(flag->alias_of.empty() ? flag->spelling : flag->alias_of), "", {word}};
  if (word != flag->spelling) {
    argument.value = word.substr(flag->spelling.size() + (flag->form == Form::equals ? 1 : 0));
  } else if (flag->form != Form::bare && flag->form != Form::joined) {
    if (at == words.size()) {
      argument.role = Role::query;  // The host words the complaint about the missing value.
    } else {
      argument.value = words[at++];
      argument.words.push_back(argument.value);
    }
  }
  return argument;
}

/// One -Wp, can mix flags with different roles, so each gets a -Wp, of its own.
void read_preprocessor_list(const std::string& word, std::vector<Argument>& arguments) {
  const Words pieces = split(word, ',');
  for (std::size_t at = 1; at < pieces.size();) {
    Argument argument = read_argument(pieces, at);
    const bool names_a_file = argument.name == "-MD" || argument.name == "-MMD";
    if (names_a_file && at < pieces.size()) argument.words.push_back(pieces[at++]);
    if (argument.role != Role::preprocessor && argument.role != Role::dependency) {
      argument.role = Role::compiler;
      argument.name = "-Wp,";
    }
    std::string list = "-Wp";
    for (const std::string& piece : argument.words) list += ',' + piece;
    argument.words = {list};
    arguments.push_back(std::move(argument));
  }
}

/// A build system puts its launcher in front of the whole command, whose compiler may be several words: `ccache gcc`.
void read_launched_host(const Words& words, std::size_t& at, Words& host) {
  const std::size_t first = ++at;
  while (at < words.size() && !words[at].starts_with('-')) host.push_back(words[at++]);
  if (at == first && host.empty()) throw UsageError("--swell-launcher must be followed by the host compiler");
}

Stage stage_of(const Argument& argument) {
  if (argument.role == Role::query) return Stage::query;
  if (argument.role != Role::stage) return Stage::link;
  if (argument.name == "-c") return Stage::object;
  if (argument.name == "-S") return Stage::assembly;
  return argument.name == "-fsyntax-only" ? Stage::check_syntax : Stage::preprocess;
}

}  // namespace

CommandLine parse_command_line(const Words& words, Wrapper wrapper) {
  CommandLine line;
  line.wrapper = wrapper;
  std::string forced_language;
  for (std::size_t at = 0; at < words.size();) {
    if (words[at] == "--swell-launcher") {
      read_launched_host(words, at, line.options.host);
      continue;
    }
    if (words[at].starts_with("--swell-")) {
      apply_option(words[at++], line.options);
      continue;
    }
    Argument argument = read_argument(words, at);
    append(line.host_words, argument.words);
    line.stage = std::min(line.stage, stage_of(argument));
    if (argument.role == Role::language) forced_language = argument.value == "none" ? "" : argument.value;
    if (argument.role == Role::input) {
      argument.forced_language = forced_language;
      argument.language = language_of(argument.value, forced_language, wrapper);
    }
    if (argument.name.starts_with("-Wp,")) {
      read_preprocessor_list(argument.name, line.arguments);
    } else {
      line.arguments.push_back(std::move(argument));
    }
  }
  return line;
}

bool has_flag(const CommandLine& line, std::string_view name) { return !values_of(line, name).empty(); }

Words values_of(const CommandLine& line, std::string_view name) {
  Words values;
  for (const Argument& argument : line.arguments) {
    if (argument.name == name) values.push_back(argument.value);
  }
  return values;
}

Words words_with_role(const CommandLine& line, std::initializer_list<Role> roles) {
  Words words;
  for (const Argument& argument : line.arguments) {
    if (std::ranges::find(roles, argument.role) != roles.end()) append(words, argument.words);
  }
  return words;
}

std::string output_of(const CommandLine& line) {
  const Words outputs = values_of(line, "-o");
  return outputs.empty() ? "" : outputs.back();
}

bool user_enabled_openmp(const CommandLine& line) {
  bool enabled = false;
  for (const std::string& feature : values_of(line, "-f")) {
    if (feature == "openmp" || feature.starts_with("openmp=")) enabled = true;
    if (feature == "no-openmp") enabled = false;
  }
  return enabled;
}

}  // namespace swell::driver
