#include "driver/prefilter.hpp"

#include <algorithm>
#include <set>
#include <utility>

#include "driver/files.hpp"

namespace swell::driver {
namespace {

bool is_default_system_folder(const std::string& folder) {
  const std::string bare = folder.substr(0, folder.find_last_not_of('/') + 1);
  return bare == "/usr/include" || bare == "/usr/local/include";
}

Words include_folders(const CommandLine& line) {
  Words folders;
  for (const char* flag : {"-iquote", "-I", "-isystem", "-idirafter"}) append(folders, values_of(line, flag));
  for (const char* variable : {"CPATH", "C_INCLUDE_PATH", "CPLUS_INCLUDE_PATH"}) {
    append(folders, folders_in_variable(variable));
  }
  std::erase_if(folders, is_default_system_folder);
  return folders;
}

/// The state of one walk over the include graph. It follows a name into every folder that has it, and so needs to
/// know neither the host's search order nor #include_next.
struct Walk {
  std::string swell_include;
  Words folders;
  Findings findings = {};
  std::set<std::string> names_searched = {};
  std::set<FileIdentity> files_seen = {};
  Words pending = {};
};

void enqueue(Walk& walk, const std::string& path) {
  const auto identity = regular_file(path);
  if (identity && walk.files_seen.insert(*identity).second) walk.pending.push_back(path);
}

void follow(Walk& walk, const Include& include, const std::string& includer_folder) {
  if (include.name.starts_with('/')) return enqueue(walk, include.name);
  // The user may have a folder called swell too.
  if (include.name.starts_with("swell/") && regular_file(walk.swell_include + '/' + include.name)) {
    walk.findings.uses_library = true;
    return;
  }
  if (include.quoted) enqueue(walk, includer_folder + include.name);
  if (!walk.names_searched.insert(include.name).second) return;
  for (const std::string& folder : walk.folders) enqueue(walk, folder + '/' + include.name);
}

void visit(Walk& walk, std::string text, const std::string& folder) {
  const TextScan scan = scan_text(std::move(text));
  walk.findings.evidence = std::max(walk.findings.evidence, scan.evidence);
  for (const Include& include : scan.includes) follow(walk, include, folder);
}

}  // namespace

Findings prefilter(const std::string& path, const std::string& folder, const CommandLine& line,
                   const std::string& swell_include) {
  const auto identity = regular_file(path);
  if (!identity) return {};
  Walk walk{swell_include, include_folders(line)};
  walk.files_seen.insert(*identity);
  visit(walk, read_file(path).value_or(""), folder);
  for (const std::string& definition : values_of(line, "-D")) visit(walk, definition, "");
  for (const char* flag : {"-include", "-imacros"}) {
    for (const std::string& name : values_of(line, flag)) follow(walk, {name, true}, "");
  }
  while (!walk.pending.empty()) {
    const std::string header = std::move(walk.pending.back());
    walk.pending.pop_back();
    visit(walk, read_file(header).value_or(""), folder_of(header));
  }
  return walk.findings;
}

Findings scan_preprocessed(std::string text, const std::string& swell_include) {
  Findings findings;
  findings.uses_library = text.find('"' + swell_include + "/swell/") != std::string::npos;  // In a line marker.
  if (scan_text(std::move(text)).evidence == Evidence::directive) findings.evidence = Evidence::directive;
  return findings;
}

}  // namespace swell::driver
