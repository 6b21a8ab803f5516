#include "frontend/host_macros.hpp"

#include <clang/Lex/PPCallbacks.h>
#include <clang/Lex/PreprocessorOptions.h>
#include <llvm/ADT/StringExtras.h>

#include <map>

namespace swell::frontend {
namespace {

constexpr llvm::StringLiteral kPrefix = "__swell_host_";

std::map<std::string, std::string> read_definitions(llvm::StringRef text) {
  std::map<std::string, std::string> definitions;
  for (llvm::StringRef line : llvm::split(text, '\n')) {
    if (!line.consume_front("#define ")) continue;
    const auto [name, value] = line.split(' ');
    if (!name.contains('(')) definitions[name.str()] = value;
  }
  return definitions;
}

// What conditions test. Types, real constants and Clang's own helpers stay Clang's, as system macros expand to them.
bool is_integer(llvm::StringRef value) {
  std::uint64_t number = 0;
  return !value.rtrim("LU").getAsInteger(0, number);
}

class Swapper : public clang::PPCallbacks {
 public:
  Swapper(clang::Preprocessor& preprocessor, const std::vector<std::string>& names) : preprocessor_(preprocessor) {
    for (const std::string& name : names) macros_.push_back({preprocessor.getIdentifierInfo(name), nullptr});
  }

  void FileChanged(clang::SourceLocation location, FileChangeReason /*reason*/, clang::SrcMgr::CharacteristicKind kind,
                   clang::FileID /*previous*/) override {
    const clang::SourceManager& sources = preprocessor_.getSourceManager();
    const clang::FileID file = sources.getFileID(location);
    if (file == preprocessor_.getPredefinesFileID()) started_ = true;
    const bool wanted = started_ && file != preprocessor_.getPredefinesFileID() && !clang::SrcMgr::isSystem(kind);
    if (wanted == host_view_) return;
    for (Macro& macro : macros_) {
      if (!swapped_once_) {
        macro.other =
            preprocessor_.getMacroInfo(preprocessor_.getIdentifierInfo((kPrefix + macro.name->getName()).str()));
      }
      clang::MacroInfo* const current = preprocessor_.getMacroInfo(macro.name);
      if (macro.other) {
        preprocessor_.appendDefMacroDirective(macro.name, macro.other, location);
      } else if (current) {
        auto* const undefine = new (preprocessor_.getPreprocessorAllocator()) clang::UndefMacroDirective(location);
        preprocessor_.appendMacroDirective(macro.name, undefine);
      }
      macro.other = current;
    }
    swapped_once_ = true;
    host_view_ = wanted;
  }

 private:
  struct Macro {
    clang::IdentifierInfo* name;
    clang::MacroInfo* other;  // The definition that is not in force; null for none.
  };

  clang::Preprocessor& preprocessor_;
  std::vector<Macro> macros_;
  bool started_ = false, swapped_once_ = false, host_view_ = false;
};

}  // namespace

std::set<std::string> adopt_host_macros(clang::Preprocessor& preprocessor, const std::string& definitions) {
  const std::map<std::string, std::string> host = read_definitions(definitions);
  const std::map<std::string, std::string> own = read_definitions(preprocessor.getPredefines());
  std::set<std::string> untouched, host_names;
  for (const auto& [definition, undefines] : preprocessor.getPreprocessorOpts().Macros) {
    untouched.insert(definition.substr(0, definition.find_first_of("=(")));
  }
  std::vector<std::string> differing;
  std::string prelude;
  for (const auto& [name, value] : host) {
    host_names.insert(name);
    const auto found = own.find(name);
    // The host reads <stdc-predef.h> unasked; here it arrives with the first system header.
    if (untouched.contains(name) || name == "_STDC_PREDEF_H" || !is_integer(value)) continue;
    if (found != own.end() && (found->second == value || !is_integer(found->second))) continue;
    differing.push_back(name);
    prelude += (llvm::Twine("#define ") + kPrefix + name + " " + value + "\n").str();
  }
  for (const auto& [name, value] : own) {
    const bool helper = name.starts_with("__CLANG_") || name.ends_with("_WIDTH__") || name.starts_with("__FPCLASS_");
    if (!host.empty() && !host.contains(name) && !untouched.contains(name) && is_integer(value) && !helper) {
      differing.push_back(name);
    }
  }
  preprocessor.setPredefines(prelude + preprocessor.getPredefines());
  preprocessor.addPPCallbacks(std::make_unique<Swapper>(preprocessor, differing));
  return host_names;
}

}  // namespace swell::frontend
