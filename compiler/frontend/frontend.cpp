#include "frontend/frontend.hpp"

#include <clang/AST/ASTConsumer.h>
#include <clang/Frontend/CompilerInstance.h>
#include <clang/Frontend/FrontendAction.h>
#include <clang/Frontend/Utils.h>
#include <clang/Lex/PreprocessorOptions.h>

#include <algorithm>
#include <filesystem>

#include "frontend/annotations.hpp"
#include "frontend/host_macros.hpp"
#include "frontend/recorder.hpp"
#include "frontend/sites.hpp"

namespace swell::frontend {
namespace {

// Warnings are the host compiler's business.
class FirstError : public clang::DiagnosticConsumer {
 public:
  void HandleDiagnostic(clang::DiagnosticsEngine::Level level, const clang::Diagnostic& diagnostic) override {
    if (level < clang::DiagnosticsEngine::Error || refusal) return;
    llvm::SmallString<128> message;
    diagnostic.FormatDiagnostic(message);
    refusal = ir::Refusal{ir::Reason::kCannotParse, {}, message.str().str()};
    if (diagnostic.getLocation().isValid())
      refusal->site = site_at(diagnostic.getSourceManager(), diagnostic.getLocation());
  }

  std::optional<ir::Refusal> refusal;
};

class Instantiations : public clang::ASTConsumer {
 public:
  explicit Instantiations(std::vector<const clang::FunctionDecl*>& functions) : functions_(functions) {}

  // Clang passes each function here as it instantiates the body.
  bool HandleTopLevelDecl(clang::DeclGroupRef declarations) override {
    for (const clang::Decl* declaration : declarations) {
      const auto* function = llvm::dyn_cast<clang::FunctionDecl>(declaration);
      if (function && function->isTemplateInstantiation() && function->getBody()) functions_.push_back(function);
    }
    return true;
  }

 private:
  std::vector<const clang::FunctionDecl*>& functions_;
};

class Reader : public clang::ASTFrontendAction {
 public:
  Reader(const Request& request, Recording& recording, const FirstError& error)
      : request_(request), recording_(recording), error_(error) {}

 private:
  std::unique_ptr<clang::ASTConsumer> CreateASTConsumer(clang::CompilerInstance& compiler,
                                                        llvm::StringRef /*file*/) override {
    recording_.unit.host_macros = adopt_host_macros(compiler.getPreprocessor(), request_.host_macros);
    record(compiler.getPreprocessor(), recording_, llvm::is_contained(request_.flags, "-fopenacc"));
    return std::make_unique<Instantiations>(instantiations_);
  }

  void EndSourceFileAction() override {
    if (error_.refusal || !recording_.unit.errors.empty()) return;
    clang::CompilerInstance& compiler = getCompilerInstance();
    const auto last = std::ranges::find_if(request_.flags.rbegin(), request_.flags.rend(),
                                           [](const std::string& flag) { return flag.ends_with("strict-aliasing"); });
    const bool strict_aliasing = last == request_.flags.rend() || *last == "-fstrict-aliasing";
    for (const char* word : {"parallel", "num_threads", "private", "firstprivate", "schedule", "static"}) {
      if (compiler.getPreprocessor().getIdentifierInfo(word)->hadMacroDefinition())
        recording_.unit.clashing_macros.emplace_back(word);
    }
    const Compilation compilation{compiler.getASTContext(), compiler.getPreprocessor(), strict_aliasing,
                                  instantiations_};
    request_.wants_candidates ? read_candidates(compilation, recording_) : read_annotations(compilation, recording_);
  }

  const Request& request_;
  Recording& recording_;
  const FirstError& error_;
  std::vector<const clang::FunctionDecl*> instantiations_;
};

// Clang's own OpenACC would swallow the directive, and the others change no meaning but make Clang read or write files.
bool is_for_host_only(const std::string& flag) {
  return std::ranges::any_of(std::array{"-fopenacc", "-fplugin", "-fprofile", "-fauto-profile", "-fmodule", "-ftime-",
                                        "-foffload", "-fopenmp-targets", "-fmax-errors", "-fsyntax-only"},
                             [&](const char* prefix) { return flag.starts_with(prefix); });
}

std::shared_ptr<clang::CompilerInvocation> invocation_for(const Request& request) {
  // GCC 12 only warns of these, and old code is full of them.
  std::vector<const char*> arguments = {request.is_cxx ? "clang++" : "clang",
                                        "-fsyntax-only",
                                        "-resource-dir",
                                        SWELL_CLANG_RESOURCE_DIR,
                                        "-Wno-everything",
                                        "-ferror-limit=0",
                                        "-fbracket-depth=1024"};
  for (const std::string& flag : request.flags) {
    if (!is_for_host_only(flag)) arguments.push_back(flag.c_str());
  }
  arguments.insert(arguments.end(), {"-x", request.is_cxx ? "c++" : "c", request.source.c_str()});
  // Flags that Clang does not know are errors here, which are dropped along with the flags.
  clang::CreateInvocationOptions options;
  options.Diags =
      clang::CompilerInstance::createDiagnostics(new clang::DiagnosticOptions, new clang::IgnoringDiagConsumer);
  options.RecoverOnError = true;
  return clang::createInvocation(arguments, options);
}

}  // namespace

std::variant<ir::Unit, ir::Refusal> read_unit(const Request& request) {
  const std::shared_ptr<clang::CompilerInvocation> invocation = invocation_for(request);
  if (!invocation) return ir::Refusal{ir::Reason::kCannotParse, {request.source, 1, 1, {}, {}}, "unusable flags"};
  invocation->getDiagnosticOpts().ShowCarets = false;  // Or Clang would print its count of errors.

  FirstError error;
  Recording recording;
  clang::CompilerInstance compiler;
  compiler.setInvocation(invocation);
  compiler.createDiagnostics(&error, /*ShouldOwnClient=*/false);
  recording.unit.is_cxx = request.is_cxx;
  recording.wants_programs = request.wants_programs;
  recording.obeys_openacc_data = request.obeys_openacc_data;
  for (const auto& [definition, undefines] : invocation->getPreprocessorOpts().Macros) {
    recording.unit.command_line_macros.push_back(definition.substr(0, definition.find_first_of("=(")));
  }
  Reader reader(request, recording, error);
  compiler.ExecuteAction(reader);
  if (error.refusal && recording.unit.errors.empty()) return *error.refusal;
  std::string identity = std::filesystem::absolute(request.source);
  for (const std::string& flag : request.flags) identity += flag;
  for (const ir::File& file : recording.unit.files) identity += file.text;
  recording.unit.fingerprint = std::hash<std::string>()(identity);
  return std::move(recording.unit);
}

}  // namespace swell::frontend
