#include "frontend/sites.hpp"

#include <clang/AST/Stmt.h>
#include <clang/Lex/Lexer.h>

namespace swell::frontend {

ir::Site site_at(const clang::SourceManager& sources, clang::SourceLocation location, std::string text) {
  ir::Site site;
  site.text = std::move(text);
  location = sources.getFileLoc(location);
  const clang::PresumedLoc presumed = sources.getPresumedLoc(location);
  if (presumed.isInvalid()) return site;
  site.file = presumed.getFilename();
  site.line = static_cast<int>(presumed.getLine());
  site.column = static_cast<int>(presumed.getColumn());
  constexpr std::size_t kLongestShown = 400;
  const auto [file, offset] = sources.getDecomposedLoc(location);
  llvm::StringRef line = sources.getBufferData(file).substr(offset - (site.column - 1), kLongestShown);
  if (line.consume_front("\xEF\xBB\xBF")) site.column -= 3;
  site.line_text = line.take_until([](char c) { return c == '\n' || c == '\r'; });
  return site;
}

ir::Site site_of(const clang::ASTContext& context, const clang::Stmt* statement) {
  const clang::SourceManager& sources = context.getSourceManager();
  auto range = clang::CharSourceRange::getTokenRange(statement->getSourceRange());
  llvm::StringRef written = clang::Lexer::getSourceText(range, sources, context.getLangOpts());
  if (written.empty())
    written = clang::Lexer::getSourceText(sources.getExpansionRange(range), sources, context.getLangOpts());
  constexpr std::size_t kLongestQuoted = 60;
  const llvm::StringRef quoted =
      written.take_front(kLongestQuoted).take_until([](char c) { return c == '\n' || c == '\r'; });
  return site_at(sources, statement->getBeginLoc(), quoted.str() + (quoted.size() < written.size() ? "..." : ""));
}

}  // namespace swell::frontend
