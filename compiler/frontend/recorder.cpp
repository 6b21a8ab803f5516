#include "frontend/recorder.hpp"

#include <clang/Lex/Lexer.h>
#include <clang/Lex/PPCallbacks.h>
#include <llvm/Support/FileSystem.h>
#include <llvm/Support/Path.h>

#include "frontend/directive.hpp"
#include "frontend/sites.hpp"

namespace swell::frontend {
namespace {

using clang::SourceLocation;

constexpr std::size_t kMostWords = 2000;

class Recorder : public clang::PPCallbacks {
 public:
  Recorder(clang::Preprocessor& preprocessor, Recording& recording)
      : preprocessor_(preprocessor), sources_(preprocessor.getSourceManager()), recording_(recording) {}

  void FileChanged(SourceLocation location, FileChangeReason reason, clang::SrcMgr::CharacteristicKind /*kind*/,
                   clang::FileID /*previous*/) override {
    if (reason != EnterFile) return;
    const clang::FileID file = sources_.getFileID(location);
    const std::optional<int> includer = std::exchange(pending_includer_, std::nullopt);
    if (file != sources_.getMainFileID() && !includer) return;
    std::vector<ir::File>& files = recording_.unit.files;
    if (includer) files[*includer].includes.back().file = static_cast<int>(files.size());
    recording_.file_of[file] = static_cast<int>(files.size());
    files.push_back({sources_.getPresumedLoc(location).getFilename(), sources_.getBufferData(file).str(), {}});
  }

  void FileSkipped(const clang::FileEntryRef& /*file*/, const clang::Token& /*name*/,
                   clang::SrcMgr::CharacteristicKind /*kind*/) override {
    pending_includer_.reset();
  }

  void InclusionDirective(SourceLocation hash, const clang::Token& /*keyword*/, llvm::StringRef name, bool angled,
                          clang::CharSourceRange /*name_range*/, clang::OptionalFileEntryRef file,
                          llvm::StringRef /*search_path*/, llvm::StringRef /*relative_path*/,
                          const clang::Module* /*module*/, bool /*imported*/,
                          clang::SrcMgr::CharacteristicKind kind) override {
    const auto includer = recording_.file_of.find(sources_.getFileID(hash));
    if (!file || includer == recording_.file_of.end()) return;
    // The output is compiled with the source's folder on the search path, where a header must not find a namesake.
    if (!angled && includer->second != 0) {
      llvm::SmallString<256> namesake = llvm::sys::path::parent_path(recording_.unit.files[0].name);
      llvm::sys::path::append(namesake, name);
      if (llvm::sys::fs::exists(namesake) && !llvm::sys::fs::equivalent(namesake, file->getName())) {
        recording_.unit.inline_headers = true;
      }
    }
    if (clang::SrcMgr::isSystem(kind)) return;
    const SourceLocation end = rest_of_line(hash).back().getLocation();
    recording_.unit.files[includer->second].includes.push_back(
        {sources_.getFileOffset(hash), sources_.getFileOffset(end), -1, site_at(sources_, end)});
    pending_includer_ = includer->second;
  }

  // Clang 19 has a handler of its own for `acc`, so the words are read here, ahead of it.
  void PragmaDirective(SourceLocation location, clang::PragmaIntroducerKind introducer) override {
    auto* const lexer = static_cast<clang::Lexer*>(preprocessor_.getCurrentLexer());
    if (!lexer) return;
    const std::vector<clang::Token> tokens = rest_of_line(sources_.getSpellingLoc(lexer->getSourceLocation()));
    const auto word = [&](std::size_t k) { return k < tokens.size() ? spelling(tokens[k]) : ""; };
    const bool is_line = introducer == clang::PIK_HashPragma;
    const clang::CharSourceRange range =
        is_line ? clang::CharSourceRange::getCharRange(location, tokens.back().getLocation())
                : operator_range(location, *lexer);
    const bool is_acc = llvm::StringRef(word(0)).equals_insensitive("acc");
    if (word(0) == "swell" || (is_acc && llvm::StringRef(word(1)).equals_insensitive("wavefront"))) {
      return read_directive(location, range, is_line, tokens);
    }
    if (word(0) == "omp" && !preprocessor_.getLangOpts().OpenMP) return put_to_sleep(location, range, is_line);
    if (word(0) == "once" && is_line) blank(range);
    if (word(1) == "ivdep" || word(0) == "ivdep") after_loop_pragma_ = true;
  }

  void watch(const clang::Token& token) {
    if (token.isAnnotation()) return;
    last_token_ = token.getLocation();
    after_loop_pragma_ = false;
    for (; waiting_ < recording_.pragmas.size(); ++waiting_) {
      Pragma& pragma = recording_.pragmas[waiting_];
      pragma.next_token = last_token_;
      if (!operator_) continue;
      // A macro that holds nothing but the directive can be dropped whole.
      if (sources_.isBeforeInTranslationUnit(sources_.getExpansionLoc(last_token_), pragma.end)) {
        pragma.obstacle = ir::Reason::kInMacro;
      } else if (!pragma.obstacle) {
        blank(*operator_);
      }
    }
    operator_.reset();
  }

 private:
  /// The tokens from `start` on, with the end of the line as the last.
  std::vector<clang::Token> rest_of_line(SourceLocation start) const {
    const auto [file, offset] = sources_.getDecomposedLoc(start);
    const llvm::StringRef text = sources_.getBufferData(file);
    clang::Lexer lexer(sources_.getLocForStartOfFile(file), preprocessor_.getLangOpts(), text.begin(),
                       text.begin() + offset, text.end());
    lexer.setParsingPreprocessorDirective(true);
    std::vector<clang::Token> tokens;
    do {
      lexer.LexFromRawLexer(tokens.emplace_back());
    } while (!tokens.back().isOneOf(clang::tok::eod, clang::tok::eof));
    return tokens;
  }

  /// The `_Pragma(...)`, or the outermost macro call that produced it.
  clang::CharSourceRange operator_range(SourceLocation location, clang::Lexer& lexer) const {
    const clang::SourceRange whole(location, lexer.getSourceLocation());
    return clang::Lexer::getAsCharRange(sources_.getExpansionRange(whole), sources_, preprocessor_.getLangOpts());
  }

  [[nodiscard]] std::string spelling(const clang::Token& token) const {
    return token.isOneOf(clang::tok::eod, clang::tok::eof) ? "" : preprocessor_.getSpelling(token);
  }

  // OpenACC has macros expanded in a directive.
  void expand(const std::string& text, const ir::Site& site, std::vector<ir::Site>& words, int depth) const {
    const clang::MacroInfo* macro = preprocessor_.getMacroInfo(preprocessor_.getIdentifierInfo(text));
    if (macro && macro->isObjectLike() && depth < 16 && words.size() < kMostWords) {
      for (const clang::Token& token : macro->tokens()) expand(spelling(token), site, words, depth + 1);
    } else {
      words.emplace_back(site).text = text;
    }
  }

  void read_directive(SourceLocation location, clang::CharSourceRange range, bool is_line,
                      const std::vector<clang::Token>& tokens) {
    const ir::Site site = site_at(sources_, location);
    std::vector<ir::Site> words;
    for (std::size_t k = 1; k < tokens.size(); ++k) {
      const bool cut = words.size() >= kMostWords;
      if (cut && k + 1 < tokens.size()) continue;
      expand(spelling(tokens[k]), is_line ? site_at(sources_, tokens[k].getLocation()) : site, words, 0);
    }
    Pragma pragma{{}, range.getEnd(), {}, std::nullopt};
    try {
      if (spelling(tokens[0]) != "acc" && spelling(tokens[0]) != "swell") {
        throw ir::Refusal{ir::Reason::kUnknownDirective, site_at(sources_, location, spelling(tokens[0]))};
      }
      pragma.directive = parse_directive(site, words);
    } catch (const ir::Refusal& error) {
      recording_.unit.errors.push_back(error);
      return;
    }
    if (after_loop_pragma_) pragma.obstacle = ir::Reason::kOtherPragma;
    if (is_line) {
      blank(range);
    } else if (last_token_.isValid() && sources_.getExpansionLoc(last_token_) == range.getBegin()) {
      pragma.obstacle = ir::Reason::kInMacro;
    } else {
      operator_ = range;
    }
    if (sources_.getFileID(range.getBegin()) != sources_.getMainFileID()) recording_.unit.inline_headers = true;
    recording_.pragmas.push_back(std::move(pragma));
  }

  // The output is compiled with OpenMP, which the user did not ask for.
  void put_to_sleep(SourceLocation location, clang::CharSourceRange range, bool is_line) {
    if (is_line && blank(range)) {
      if (sources_.getFileID(location) != sources_.getMainFileID()) recording_.unit.inline_headers = true;
    } else if (!recording_.dormant_openmp) {
      recording_.dormant_openmp = site_at(sources_, location);
    }
  }

  /// Keeps every line and column where it is. False if the text is not the user's to edit.
  bool blank(clang::CharSourceRange range) {
    const auto file = recording_.file_of.find(sources_.getFileID(range.getBegin()));
    if (file == recording_.file_of.end()) return false;
    std::string& text = recording_.unit.files[file->second].text;
    for (unsigned at = sources_.getFileOffset(range.getBegin()); at < sources_.getFileOffset(range.getEnd()); ++at) {
      if (text[at] != '\n' && text[at] != '\r') text[at] = ' ';
    }
    return true;
  }

  clang::Preprocessor& preprocessor_;
  const clang::SourceManager& sources_;
  Recording& recording_;
  std::optional<int> pending_includer_;
  std::size_t waiting_ = 0;  // The first pragma that no token has followed yet.
  SourceLocation last_token_;
  std::optional<clang::CharSourceRange> operator_;
  bool after_loop_pragma_ = false;
};

}  // namespace

void record(clang::Preprocessor& preprocessor, Recording& recording) {
  auto recorder = std::make_unique<Recorder>(preprocessor, recording);
  preprocessor.setTokenWatcher([watcher = recorder.get()](const clang::Token& token) { watcher->watch(token); });
  preprocessor.addPPCallbacks(std::move(recorder));
}

}  // namespace swell::frontend
